package dev.tutti.examples.nas;

/// What a benchmark found. It is the same on every rank.
///
/// @param seconds the slowest rank's time for the timed part
/// @param tuttiShare the part of all ranks' time that they spent in Tutti's calls, waiting for each other included
/// @param result the computed figure, in words
/// @param verified whether everything computed agrees with the published values
public record Outcome(double seconds, double tuttiShare, String result, boolean verified) {}

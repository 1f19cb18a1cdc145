package dev.tutti.inspect;

/// One vertex among the schedules of all ranks.
///
/// @param process the rank; on an inter-communicator, its number among the processes of both groups
/// @param vertex its number in that process's schedule
public record VertexId(int process, int vertex) {}

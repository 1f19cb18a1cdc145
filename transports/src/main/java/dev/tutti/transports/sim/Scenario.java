package dev.tutti.transports.sim;

import dev.tutti.core.schedule.Hosts;
import dev.tutti.network.Network;
import java.util.List;

/// All that decides a simulated run, apart from its program.
///
/// @param maxDelay the most ticks by which the seed may hold up a frame
/// @param traced whether to keep a line for every frame, and not only their hash
public record Scenario(Hosts hosts, Network network, long seed, long maxDelay, List<Fault> faults, boolean traced) {}

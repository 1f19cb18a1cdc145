package dev.tutti.cli;

import dev.tutti.network.Link;
import dev.tutti.network.Network;
import dev.tutti.network.Platform;
import picocli.CommandLine.Option;

/// The options that say what messages cost on a platform.
final class NetworkOptions {
    @Option(
            names = "--eager-bytes",
            paramLabel = "B",
            description = "The size from which a message waits for its receive (default: ${DEFAULT-VALUE}).")
    long eagerBytes = 64 * 1024;

    @Option(
            names = "--header-bytes",
            paramLabel = "B",
            description = "The bytes added to each message (default: ${DEFAULT-VALUE}).")
    int headerBytes = 16;

    @Option(
            names = "--overhead",
            paramLabel = "SECONDS",
            description = "Processor time for each message, at each end (default: 0).")
    double overhead;

    @Option(names = "--copy-rate", paramLabel = "B/S", description = "The speed of local copies (default: no cost).")
    double copyRate = Double.POSITIVE_INFINITY;

    @Option(names = "--reduce-rate", paramLabel = "B/S", description = "The speed of reductions (default: no cost).")
    double reduceRate = Double.POSITIVE_INFINITY;

    @Option(
            names = "--within-host",
            paramLabel = "B/S,SECONDS",
            split = ",",
            hideParamSyntax = true,
            description = "Bandwidth and latency between ranks of one host (default: the platform's loopback).")
    double[] withinHost = {};

    Network on(Platform platform) {
        Network network = Network.of(platform)
                .withEagerBytes(eagerBytes)
                .withHeaderBytes(headerBytes)
                .withOverheadSeconds(overhead)
                .withCopyBytesPerSecond(copyRate)
                .withReduceBytesPerSecond(reduceRate);
        if (withinHost.length == 0) {
            return network;
        }
        if (withinHost.length != 2) {
            throw new IllegalArgumentException("--within-host takes a bandwidth and a latency, as in 10e9,3e-7");
        }
        return network.withLinkWithinHost(Link.of(withinHost[0], withinHost[1], Link.Sharing.FAT_PIPE));
    }
}

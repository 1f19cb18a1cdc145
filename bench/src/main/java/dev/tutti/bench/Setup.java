package dev.tutti.bench;

import java.util.Locale;

/// A way to run Tutti, and the network over which the peers are compared with it.
enum Setup {
    THREADS_ARRAYS("threads", "heap", "shm"),
    SHM_SHARED("shm", "shared", "shm"),
    SHM_ARRAYS("shm", "heap", "shm"),
    TCP_NATIVE("tcp", "native", "tcp");

    final String transport;
    final String memory;
    final String peerNetwork;

    Setup(String transport, String memory, String peerNetwork) {
        this.transport = transport;
        this.memory = memory;
        this.peerNetwork = peerNetwork;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

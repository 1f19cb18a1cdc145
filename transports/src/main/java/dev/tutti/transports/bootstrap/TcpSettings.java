package dev.tutti.transports.bootstrap;

/// How ranks use TCP.
///
/// @param networks where they listen for ranks of other machines
/// @param ports the ports on which they may listen
/// @param forced whether ranks of one host use TCP too, in place of shared memory
public record TcpSettings(Networks networks, Ports ports, boolean forced) {
    /// Any interface and port, and shared memory within a host.
    public static final TcpSettings DEFAULT = new TcpSettings(Networks.ANY, Ports.ANY, false);

    /// The same, with TCP between all ranks.
    public TcpSettings force() {
        return new TcpSettings(networks, ports, true);
    }
}

package dev.tutti.transports.bootstrap;

import dev.tutti.core.TuttiException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The interfaces and subnets on which a rank offers to be called, most wanted first; none stands for all.
public record Networks(List<String> choices) {
    /// Every interface that is up.
    public static final Networks ANY = new Networks(List.of());

    /// A card has room for this many addresses.
    static final int MOST_ADDRESSES = 8;

    private static final Pattern SUBNET = Pattern.compile(".*/.*|[0-9.]+|.*::.*|(.*:){7}.*");

    private record Offer(String device, Subnet subnet) {
        boolean matches(String choice) {
            return isSubnet(choice) ? Subnet.parse(choice).contains(subnet.address()) : choice.equalsIgnoreCase(device);
        }

        @Override
        public String toString() {
            return device + " " + subnet.address().getHostAddress();
        }
    }

    /// Refuses a subnet that is not well formed.
    public Networks {
        choices = List.copyOf(choices);
        for (String choice : choices) {
            if (isSubnet(choice)) {
                var _ = Subnet.parse(choice);
            }
        }
    }

    /// Reads a list such as `ib0,10.1.0.0/16`, or `any`.
    public static Networks parse(String text) {
        return text.strip().equalsIgnoreCase("any")
                ? ANY
                : new Networks(Pattern.compile(",")
                        .splitAsStream(text)
                        .map(String::strip)
                        .filter(choice -> !choice.isEmpty())
                        .toList());
    }

    private static boolean isSubnet(String choice) {
        return SUBNET.matcher(choice).matches();
    }

    /// This machine's addresses among the choices, each with its subnet. Loopback counts only if it was chosen.
    List<Subnet> addresses() {
        List<Offer> offers = offers();
        List<Offer> chosen = choices.isEmpty()
                ? offers.stream()
                        .filter(offer -> !offer.subnet.address().isLoopbackAddress())
                        .toList()
                : choices.stream()
                        .flatMap(choice -> offers.stream().filter(offer -> offer.matches(choice)))
                        .toList();
        if (chosen.isEmpty() && !choices.isEmpty()) {
            throw new TuttiException("no interface that is up matches " + this + "; there are "
                    + offers.stream().map(Offer::toString).collect(Collectors.joining(", ")));
        }
        return chosen.stream()
                .map(Offer::subnet)
                .distinct()
                .limit(MOST_ADDRESSES)
                .toList();
    }

    private static List<Offer> offers() {
        List<Offer> offers = new ArrayList<>();
        try {
            List<NetworkInterface> devices = Collections.list(NetworkInterface.getNetworkInterfaces());
            devices.sort(Comparator.comparingInt(NetworkInterface::getIndex));
            for (NetworkInterface device : devices) {
                for (InterfaceAddress bound :
                        device.isUp() ? device.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                    if (!bound.getAddress().isLinkLocalAddress()) {
                        Subnet subnet = new Subnet(withoutScope(bound.getAddress()), bound.getNetworkPrefixLength());
                        offers.add(new Offer(device.getName(), subnet));
                    }
                }
            }
        } catch (SocketException e) {
            throw new TuttiException("cannot list the network interfaces: " + e.getMessage(), e);
        }
        offers.sort(Comparator.comparing(offer -> !(offer.subnet.address() instanceof Inet4Address)));
        return offers;
    }

    /// The JDK adds the interface's name to an IPv6 address, and that means nothing on another machine.
    private static InetAddress withoutScope(InetAddress address) {
        return InetAddress.ofLiteral(address.getHostAddress().replaceFirst("%.*", ""));
    }

    @Override
    public String toString() {
        return choices.isEmpty() ? "any" : String.join(",", choices);
    }
}

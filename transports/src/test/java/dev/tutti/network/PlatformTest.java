package dev.tutti.network;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
    /// With a latency of 1, a route's latency counts its links.
    private static final Link HOP = Link.of(1e9, 1);

    private static final String CLUSTER = "<cluster id='c' prefix='h' suffix='' speed='1Gf' bw='1MBps' lat='1s' ";

    private static final String ZONES = """
            <zone id="world" routing="Full">
              <cluster id="east" prefix="e" suffix=".org" radical="1-2,7" speed="1Gf" bw="1GBps" lat="1s"
                       bb_bw="2GBps" bb_lat="10s"/>
              <zone id="west" routing="Floyd">
                <host id="w1" speed="1Gf"><prop id="colour" value="red"/></host>
                <host id="w2" speed="1Gf"/>
                <router id="gate"/>
                <link id="a" bandwidth="8Mbps" latency="100s"/>
                <link id="b" bandwidth="1MiBps" latency="1000s" sharing_policy="SPLITDUPLEX"/>
                <route src="w1" dst="gate"><link_ctn id="a"/></route>
                <route src="w2" dst="w1"><link_ctn id="b" direction="UP"/></route>
              </zone>
              <zone id="north" routing="Cluster">
                <cabinet id="rack" prefix="n" suffix="" radical="0-1" speed="1Gf" bw="1GBps" lat="2s"/>
                <backbone id="spine" bandwidth="3kBps" latency="5s"/>
              </zone>
              <link id="ocean" bandwidth="5GBps" latency="10000s" sharing_policy="FATPIPE"/>
              <zoneRoute src="east" dst="west" gw_src="eeast_router.org" gw_dst="gate"><link_ctn id="ocean"/></zoneRoute>
              <bypassRoute src="e7.org" dst="w1"><link_ctn id="ocean"/></bypassRoute>
            </zone>""";

    @TempDir
    @SuppressWarnings("NullAway.Init")
    Path folder;

    private static String document(String body) {
        return "<?xml version='1.0'?>\n<!DOCTYPE platform SYSTEM 'absent.dtd'>\n<platform version='4.1'>\n" + body
                + "\n</platform>\n";
    }

    private Platform read(String text) throws IOException {
        return Platform.read(Files.writeString(folder.resolve("platform.xml"), text));
    }

    private void assertRefused(String text, String words) {
        String message = String.valueOf(
                assertThrows(IllegalArgumentException.class, () -> read(text)).getMessage());
        assertTrue(message.contains(words), message);
    }

    /// The time for a megabyte from each even entry of `ends` to the next, all at once.
    private static double secondsFor(Platform platform, int... ends) {
        GlobalCall call = GlobalCall.of(Collective.BCAST, Hosts.blocked(platform.hosts(), 1));
        return Network.of(platform)
                .withHeaderBytes(0)
                .predict(call, (_, s) -> {
                    for (int i = 0; i < ends.length; i += 2) {
                        if (ends[i] == s.rank()) {
                            s.send(s.scratch(125_000), ends[i + 1]);
                        } else if (ends[i + 1] == s.rank()) {
                            s.recv(s.scratch(125_000), ends[i]);
                        }
                    }
                })
                .seconds();
    }

    @Test
    void aTorusTakesTheShorterWayInEachDimension() {
        Platform torus = Platform.torus(new int[] {5, 4}, HOP);
        for (int from = 0; from < 20; from++) {
            for (int to = 0; to < 20; to++) {
                int x = Math.abs(from % 5 - to % 5);
                int y = Math.abs(from / 5 - to / 5);
                assertEquals(Math.min(x, 5 - x) + Math.min(y, 4 - y), torus.latencySeconds(from, to));
            }
        }
    }

    @Test
    void aFatTreeClimbsOnlyAsFarAsItMust() {
        Platform tree = Platform.fatTree(new int[] {2, 3, 2}, new int[] {1, 2, 2}, new int[] {1, 1, 2}, HOP);
        assertEquals(12, tree.hosts());
        assertEquals(2, tree.latencySeconds(2, 3));
        assertEquals(4, tree.latencySeconds(1, 5));
        assertEquals(6, tree.latencySeconds(5, 6));
    }

    @Test
    void aFatTreeSpreadsDestinationsOverItsUplinks() {
        Platform tree = Platform.fatTree(new int[] {4, 2}, new int[] {1, 2}, new int[] {1, 1}, Link.of(1e6, 0));
        assertEquals(1, secondsFor(tree, 0, 4, 1, 5), 1e-9);
        assertEquals(2, secondsFor(tree, 0, 4, 1, 6), 1e-9);
    }

    @Test
    void aDragonflyCrossesOneGlobalLink() {
        Platform dragonfly = Platform.dragonfly(2, 2, 2, 2, HOP);
        assertEquals(2, dragonfly.latencySeconds(0, 1));
        assertEquals(3, dragonfly.latencySeconds(0, 2));
        assertEquals(3, dragonfly.latencySeconds(0, 4));
        assertEquals(3, dragonfly.latencySeconds(2, 8));
        assertEquals(7, dragonfly.latencySeconds(4, 14));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            radical='0-3'                                          | 3
            radical='0-3' sharing_policy='shared'                  | 4
            radical='0-3' limiter_link='500kBps'                   | 6
            radical='0-3' bb_bw='1MBps'                            | 5
            radical='0-3' bb_bw='1MBps' bb_sharing_policy='FATPIPE' | 3
            radical='0-3' topology='TORUS' topo_parameters='4'     | 2
            radical='0-3' topology='FAT_TREE' topo_parameters='1;4;1;1' | 3
            radical='0-3' topology='DRAGONFLY' topo_parameters='1,1;1,1;2,1;2' | 3
            """)
    void clustersShareTheirLinksAsDeclared(String attributes, double seconds) throws IOException {
        assertEquals(seconds, secondsFor(read(document(CLUSTER + attributes + "/>")), 0, 1, 1, 0, 2, 3), 1e-9);
    }

    @Test
    void routesLeadThroughZonesAndGateways() throws IOException {
        assertIsTheWorld(read(document(ZONES)));
    }

    private static void assertIsTheWorld(Platform world) {
        assertEquals(7, world.hosts());
        assertEquals("e7.org", world.hostName(2));
        assertEquals(12, world.latencySeconds(0, 1));
        assertEquals(11_111, world.latencySeconds(0, 4));
        assertEquals(11_111, world.latencySeconds(4, 0));
        assertEquals(1e6, world.bytesPerSecond(0, 4));
        assertEquals(1 << 20, world.bytesPerSecond(3, 4));
        assertEquals(10_000, world.latencySeconds(2, 3));
        assertEquals(10_111, world.latencySeconds(3, 2));
        assertEquals(9, world.latencySeconds(5, 6));
        assertEquals(3000, world.bytesPerSecond(5, 6));
        assertEquals(
                "zone 'world' has no route from 'east' to 'north'",
                assertThrows(IllegalArgumentException.class, () -> world.latencySeconds(0, 5))
                        .getMessage());
    }

    @Test
    void otherSpellingsOfAFileReadTheSame() throws IOException {
        String plain = document(ZONES);
        for (String variant : List.of(
                plain.replace("\n", "\r\n"),
                plain.replace("\n", "\r"),
                "\uFEFF" + plain,
                "\uFEFF\r\n  \n" + plain.replace("\n", "\n\n  "),
                plain.replace("=\"", " = \" ").replace("1-2,7", "1 - 2, 7").replace("GBps", " GBps"),
                plain.replace("Floyd", "DIJKSTRA").replace("zone", "AS").replace("FATPIPE", "FatPipe"))) {
            assertIsTheWorld(read(variant));
        }
        assertIsTheWorld(Platform.read(Files.writeString(folder.resolve("wide.xml"), plain, UTF_16)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            <peer id='p' speed='1Gf'/>                                  | line 4: <peer>: this element is not supported
            <zone id='z' routing='Vivaldi'/>                            | line 4: <zone>: routing=
            <link id='l' bandwidth='1MBps' sharing_policy='WIFI'/>      | <link>: sharing_policy=
            <link id='l' bandwidth='1MBps' state_file='f'/>             | <link>: state_file=
            <link id='l' bandwidth='fast'/>                             | 'fast' is not a bandwidth
            <link id='l' bandwidth='0Bps'/>                             | must be positive
            <link id='l' bandwidth='1Bps' latency='-1s'/>               | not negative
            <link id='l'/>                                              | needs the attribute 'bandwidth'
            <host id='h'/><host id='h'/>                                | 'h' is already taken
            <host id='h'/><route src='h' dst='x'/>                      | <route>: there is no host, router or zone 'x'
            <host id='h'/><route src='h' dst='h'><link_ctn id='l'/></route> | <link_ctn>: there is no link 'l'
            <cluster id='c' radical='0-99999999' bw='1' lat='0'/>       | at most 1048576 hosts
            <cluster id='c' radical='3-1' bw='1' lat='0'/>              | '3-1' is not a number or a range
            <cluster id='c' radical='0-4' bw='1' topology='TORUS' topo_parameters='2,2'/> | has 4 hosts, but its radical names 5
            <cluster id='c' radical='0-3' bw='1' topology='FAT_TREE' topo_parameters='2,2'/> | topo_parameters must read
            <zone id='z' routing='Full'/>                               | line 3: <platform>: it has no hosts
            <zone id='z'>                                               | line 5
            """)
    void whatCannotBeModelledIsRefusedWithItsElementAndLine(String body, String words) {
        assertRefused(document(body), words);
    }

    @Test
    void blankLinesInFrontCountInTheLineNumber() {
        assertRefused("\r\n\n" + document("<peer/>"), "line 6: <peer>");
    }

    @Test
    void noDtdOrEntityIsRead() throws IOException {
        Path dtd = Files.writeString(folder.resolve("broken.dtd"), "this is no DTD");
        String body = "<platform version='4.1'><host id='h'/>";
        assertEquals(
                1,
                read("<!DOCTYPE platform SYSTEM '" + dtd.toUri() + "'>" + body + "</platform>")
                        .hosts());
        Path more = Files.writeString(folder.resolve("more.xml"), "<host id='g'/>");
        assertRefused(
                "<!DOCTYPE platform [<!ENTITY more SYSTEM '" + more.toUri() + "'>]>" + body + "&more;</platform>",
                "the entity 'more' is not supported");
        assertRefused("<!DOCTYPE platform [<!ENTITY a 'b'>]>" + body + "</platform>", "the entity 'a'");
    }

    @Test
    void deepNestingAndEmptyFilesAreRefused() {
        assertRefused(document("<zone>".repeat(10_000)), "nested more than 32 deep");
        assertRefused("", "line 1");
    }
}

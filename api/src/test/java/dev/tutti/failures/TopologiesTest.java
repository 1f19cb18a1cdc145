package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tutti.Communicator;
import dev.tutti.core.Buf;
import dev.tutti.core.schedule.Collective;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Grids in which a rank is its own neighbour, or has one neighbour twice.
@Timeout(120)
class TopologiesTest {
    @ParameterizedTest
    @EnumSource
    void periodicDimensionsOfSizeOneOrTwo(Venue venue) {
        venue.run(2, world -> {
            exchange(world, true, new int[][] {{11, 10, 3, 2}, {1, 0, 13, 12}});
            exchange(world, false, new int[][] {{-1, 10, -1, -1}, {1, -1, -1, -1}});
        });
    }

    private static void exchange(Communicator world, boolean periodic, int[][] expected) {
        Communicator grid = world.cartesian(new int[] {2, 1}, new boolean[] {periodic, periodic});
        int base = 10 * grid.rank();
        Buf send = Buf.of(new int[] {base, base + 1, base + 2, base + 3});
        int[] ones = {1, 1, 1, 1};
        for (Collective collective :
                List.of(Collective.NEIGHBOR_ALLTOALL, Collective.NEIGHBOR_ALLTOALLV, Collective.NEIGHBOR_ALLTOALLW)) {
            Venue.sweep(grid, collective, Algorithms.namesOf(collective), (comm, form) -> {
                int[] got = Ints.filled(4, -1);
                if (collective.isUneven()) {
                    form.call(comm, collective, send.cut(ones), Buf.of(got).cut(ones));
                } else {
                    form.call(comm, collective, send, Buf.of(got));
                }
                assertArrayEquals(expected[comm.rank()], got);
            });
        }
    }
}

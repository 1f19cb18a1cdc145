package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import dev.tutti.core.AbortedException;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.RankFailedException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A group that fails while it makes an inter-communicator. The even ranks are one group and the odd ranks the other.
/// All stay in the job afterwards, so nobody is released by a rank that leaves.
@Timeout(60)
class BridgeTest {
    @Test
    void aDeathIsNamedInTheOtherGroupAndSparesTheBridge() {
        Tutti.simulate(Simulation.of(6).withDeathAt(4, Duration.ofSeconds(1)), world -> {
            int side = world.rank() % 2;
            Communicator group = world.split(side, 0);
            Communicator bridge = world.split(world.rank() / 2, 0);
            Communicator living = world.split(world.rank() == 4 ? 1 : 0, 0);
            Simulation.compute(world, Duration.ofSeconds(2));
            if (side == 0) {
                var death = assertThrows(RankFailedException.class, () -> group.interCommunicator(0, bridge, 1, 0));
                assertEquals(4, death.rank());
            } else {
                var news = assertThrows(AbortedException.class, () -> group.interCommunicator(0, bridge, 0, 0));
                assertTrue(news.getMessage().contains("because of rank 4 of the job"), news::getMessage);
            }
            living.barrier();

            Communicator inter = group.shrink().interCommunicator(0, bridge, 1 - side, 0);
            assertEquals(side == 0 ? 1 + 3 + 5 : 0 + 2, inter.allreduce(world.rank(), Op.SUM));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void abortsInEitherOrBothGroupsSpareTheBridge(int abortingGroups) {
        Tutti.simulate(4, 0, world -> {
            int side = world.rank() % 2;
            Communicator group = world.split(side, 0);
            if (group.rank() == 1 && side < abortingGroups) {
                group.abort("no");
            }
            assertThrows(AbortedException.class, () -> group.interCommunicator(0, world, 1 - side, 0));
            assertEquals(6, world.allreduce(world.rank(), Op.SUM));
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aGroupWithTwoLeadersOrNoneAbortsTheBridge(boolean eachLeads) {
        Tutti.simulate(4, 0, world -> {
            Communicator group = world.split(world.rank() % 2, 0);
            Communicator bridge = world.dup();
            if (world.rank() % 2 == 0) {
                int leader = eachLeads ? group.rank() : 1 - group.rank();
                assertThrows(MismatchException.class, () -> group.interCommunicator(leader, bridge, 1, 0));
            } else {
                var news = assertThrows(AbortedException.class, () -> group.interCommunicator(0, bridge, 0, 0));
                assertTrue(news.getMessage().contains("localLeader"), news::getMessage);
            }
            world.barrier();
            assertThrows(AbortedException.class, bridge::barrier);
        });
    }
}

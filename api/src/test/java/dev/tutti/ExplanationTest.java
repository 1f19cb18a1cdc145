package dev.tutti;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ExplanationTest {
    @Test
    void saysWhyTheFastPathDoesNotApply() {
        Tutti.run(1, comm -> {
            Buf in = Buf.of(new double[2]);
            Buf out = Buf.of(new double[2]);
            Buf scattered = Buf.of(new double[4]).strided(2, 1, 2);
            Communicator strict = comm.with(Options.defaults().withStrictChecking(true));
            assertPath(true, "applies", comm.explain().allreduce(in, out, Op.SUM));
            assertPath(false, "in pieces", comm.explain().allreduce(scattered, out, Op.SUM));
            assertPath(false, "not built in", comm.explain().allreduce(in, out, Op.ofDoubles("max", Math::max)));
            assertPath(false, "in stages", comm.explain().allreduce(in, out, Op.REPRODUCIBLE_SUM));
            assertPath(false, "in stages", strict.explain().allreduce(in, out, Op.SUM));
        });
    }

    private static void assertPath(boolean fast, String ending, Explanation explanation) {
        assertEquals(fast, explanation.isFastPath());
        assertTrue(explanation.toString().endsWith(ending), explanation.toString());
    }
}

package example;

import dev.tutti.Tutti;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;

final class Sum {
    private Sum() {}

    public static void main(String[] args) {
        Tutti.run(comm -> {
            double[] values = {comm.rank() + 1};
            comm.allreduce(Buf.of(values), Op.SUM);
            System.out.println(values[0]);
        });
    }
}

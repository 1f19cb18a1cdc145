package dev.tutti.examples;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/// Sorts keys across ranks by regular sampling. No rank knows beforehand how many keys it gets, so the calls find their
/// own counts.
public final class SampleSort {
    private SampleSort() {}

    /// Takes the number of random keys on each rank, sorts them, and prints how evenly they were dealt out.
    public static void main(String[] args) {
        int count = parseCount(List.of(args));
        Tutti.run(comm -> {
            long[] sorted =
                    sort(comm, new SplittableRandom(comm.rank()).longs(count).toArray());
            long total = comm.reduce((long) sorted.length, Op.SUM, 0);
            int[] shares = comm.gather(sorted.length, 0);
            if (comm.rank() == 0) {
                System.out.println("Sorted " + total + " keys into shares of " + Arrays.toString(shares));
            }
        });
    }

    static int parseCount(List<String> arguments) {
        return new Numbers(arguments, 1, "sample-sort takes a number of keys").get(0, "keys", 1_000_000, 10_000_000);
    }

    /// Returns this rank's share of all ranks' keys, in order, with none above a key of the next rank. Equal keys go to
    /// one rank, so many of them make the shares uneven.
    static long[] sort(Communicator comm, long[] unsorted) {
        long[] keys = unsorted.clone();
        Arrays.sort(keys);
        int ranks = comm.size();

        long[] own = new long[Math.min(ranks, keys.length)];
        Arrays.setAll(own, i -> keys[(int) ((long) i * keys.length / own.length)]);
        long[] samples = comm.allgathervInferred(Buf.of(own)).whole().toLongArray();
        Arrays.sort(samples);

        int[] counts = new int[ranks];
        int owner = 0;
        for (long key : keys) {
            while (owner + 1 < ranks && key >= samples[(int) ((owner + 1L) * samples.length / ranks)]) {
                owner++;
            }
            counts[owner]++;
        }
        long[] share = comm.alltoallvInferred(Buf.of(keys).cut(counts)).whole().toLongArray();
        Arrays.sort(share);
        return share;
    }
}

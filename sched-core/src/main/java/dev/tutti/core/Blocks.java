package dev.tutti.core;

import dev.tutti.core.memory.BlockTable;
import java.util.List;

/// One view for each peer, for the `v` and `w` forms of the collectives. Immutable, and like a [Buf] it does not own
/// its memory. `Buf.cut(counts, displacements)` makes one from MPI's counts and displacements.
public sealed interface Blocks permits BlockTable {
    /// Returns the given views as blocks. They may lie in different memory and differ in element type.
    static Blocks of(Buf... blocks) {
        return BlockTable.listing(blocks);
    }

    /// Returns the given views as blocks. They may lie in different memory and differ in element type.
    static Blocks of(List<? extends Buf> blocks) {
        return BlockTable.listing(blocks.toArray(new Buf[0]));
    }

    /// Returns the blocks end to end, as one view. Blocks of several types make a view of bytes, and blocks in
    /// different arrays or segments a view that can only be sliced and copied.
    Buf whole();

    /// Returns the number of blocks.
    int size();

    /// Returns block `index`.
    Buf get(int index);

    /// Returns the number of elements in block `index`.
    long count(int index);
}

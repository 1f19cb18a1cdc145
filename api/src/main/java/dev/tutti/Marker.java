package dev.tutti;

/// Stands where a call has no [Buf] or [Blocks] on one side. Each side of a call, its operand, is one of the three.
enum Marker {
    /// This rank gives nothing, or gets nothing.
    NONE,
    /// This side lies in the buffer of the other.
    IN_PLACE,
    /// The call finds the counts and allocates the result.
    INFERRED
}

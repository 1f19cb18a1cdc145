package dev.tutti.core.schedule;

/// The symbolic buffers of one rank. Each is a packed run of elements, however its memory is laid out.
///
/// Later versions may add constants.
public enum Space {
    /// What the rank gives. It is never written.
    INPUT,
    /// What the rank gets; in an in-place call it starts with the input.
    OUTPUT,
    /// Working memory, which starts undefined.
    SCRATCH,
    /// The `int`s that stages tell each other; see [ScheduleBuilder#tell].
    NOTES
}

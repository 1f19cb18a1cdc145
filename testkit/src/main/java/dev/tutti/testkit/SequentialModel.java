package dev.tutti.testkit;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongBinaryOperator;

/// What a collective call leaves in its buffers, worked out on one thread from MPI's definitions, with no schedule.
///
/// Each element is a `long`. A process has the two buffers of its call, of the lengths that
/// [dev.tutti.core.schedule.Call#lengthOf] gives, so a call that is in place has only one of them. Any thread may use
/// the model.
public final class SequentialModel {
    private SequentialModel() {}

    /// Returns each process's output buffer after `call`. What the call does not define keeps its value: the blocks of
    /// missing neighbours, rank 0's result of an `exscan`, and the remainder after an in-place `reduce_scatter`.
    /// Only that remainder may change in a real call. The arguments are not written.
    ///
    /// @param inputs each process's input buffer
    /// @param outputs each process's output buffer before the call
    /// @param op the operation, with the lower ranks on its left; used only in a reduction
    /// @throws IllegalArgumentException if a buffer is missing or has another length
    public static List<long[]> outputs(
            GlobalCall call, List<long[]> inputs, List<long[]> outputs, LongBinaryOperator op) {
        List<Memory> after = memories(call, inputs, outputs);
        new DirectResults(call, memories(call, inputs, outputs), op).storeIn(after);
        return after.stream().map(memory -> memory.of(Space.OUTPUT)).toList();
    }

    private static List<Memory> memories(GlobalCall call, List<long[]> inputs, List<long[]> outputs) {
        if (inputs.size() != call.processes() || outputs.size() != call.processes()) {
            throw new IllegalArgumentException(inputs.size() + " inputs and " + outputs.size() + " outputs for "
                    + call.processes() + " processes");
        }
        List<Memory> memories = new ArrayList<>();
        for (int process = 0; process < call.processes(); process++) {
            Memory memory = new Memory(call.at(process), 0);
            fill(memory.of(Space.INPUT), inputs.get(process), "inputs[" + process + "]");
            fill(memory.of(Space.OUTPUT), outputs.get(process), "outputs[" + process + "]");
            memories.add(memory);
        }
        return memories;
    }

    private static void fill(long[] buffer, long[] values, String name) {
        if (values.length != buffer.length) {
            throw new IllegalArgumentException(
                    name + " has " + values.length + " elements, but the call has " + buffer.length);
        }
        System.arraycopy(values, 0, buffer, 0, values.length);
    }
}

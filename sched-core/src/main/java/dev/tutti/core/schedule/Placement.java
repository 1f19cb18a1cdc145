package dev.tutti.core.schedule;

/// Where the input and output spaces of a call, which may be a nested one, lie in the buffers of the schedule.
record Placement(Region input, Region output) {
    /// The placement of the schedule's own call.
    static Placement of(Call call) {
        return new Placement(
                Region.of(Space.INPUT, 0, call.lengthOf(Space.INPUT)),
                Region.of(Space.OUTPUT, 0, call.lengthOf(Space.OUTPUT)));
    }

    /// The placement that puts `call.input()` at `input` and `call.output()` at `output`.
    static Placement of(Call call, Region input, Region output) {
        if (input.length() != call.input().length()
                || output.length() != call.output().length()) {
            throw new IllegalArgumentException(input + " and " + output + " are not as long as those of " + call);
        }
        boolean oneBuffer = call.input().space() == call.output().space();
        Region longer = input.length() > output.length() ? input : output;
        Placement placement = oneBuffer ? new Placement(longer, longer) : new Placement(input, output);
        boolean fits = oneBuffer
                ? placement.puts(call.input(), input) && placement.puts(call.output(), output)
                : !input.overlaps(output);
        if (!fits) {
            throw new IllegalArgumentException(input + " and " + output
                    + (oneBuffer ? " do not lie in one buffer as in " : " overlap, unlike those of ") + call);
        }
        return placement;
    }

    private boolean puts(Region formal, Region actual) {
        return formal.isEmpty() || locate(formal).equals(actual);
    }

    /// The elements of the schedule's buffers that `region` stands for.
    Region locate(Region region) {
        Space space = region.space();
        if (region.isEmpty() || (space != Space.INPUT && space != Space.OUTPUT)) {
            return region;
        }
        Region buffer = space == Space.INPUT ? input : output;
        if (region.end() > buffer.length()) {
            throw new IllegalArgumentException(region + " ends past " + buffer.length() + " elements");
        }
        return buffer.space() == space && buffer.offset() == 0
                ? region
                : buffer.slice(region.offset(), region.length());
    }
}

package dev.tutti.core.verify;

import java.util.List;

/// Ends the examination of one rank at a fault that makes the rest meaningless. It never leaves this package.
final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Failure.Kind kind;
    private final int process;
    private final int vertex;

    Rejection(Failure.Kind kind, int process, String text) {
        this(kind, process, -1, text);
    }

    Rejection(Failure.Kind kind, int process, int vertex, String text) {
        super(text, null, false, false);
        this.kind = kind;
        this.process = process;
        this.vertex = vertex;
    }

    /// The rejection of a rank whose algorithm threw.
    static Rejection thrown(int process, RuntimeException problem) {
        StackTraceElement[] stack = problem.getStackTrace();
        String place = "";
        for (int i = stack.length - 1; i >= 0; i--) {
            String owner = stack[i].getClassName();
            if (!owner.startsWith("java.") && !owner.startsWith("dev.tutti.core.")) {
                place = " at " + stack[i];
            }
        }
        return new Rejection(Failure.Kind.NOT_BUILT, process, "building threw " + problem + place);
    }

    void addTo(Findings findings) {
        findings.add(kind, process, vertex < 0 ? List.of() : List.of(vertex), () -> String.valueOf(getMessage()));
    }
}

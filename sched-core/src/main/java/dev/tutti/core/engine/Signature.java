package dev.tutti.core.engine;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What all ranks must agree on about one call. A field that a call lacks, or that its ranks may see differently, is
/// [#NO_NUMBER] or empty.
///
/// @param collective the call's name
/// @param root its root
/// @param op the name of its operation
/// @param type the name of its element type
/// @param count its count
/// @param algorithm the algorithm that the user forced, and whatever else changes its messages
public record Signature(String collective, int root, String op, String type, long count, String algorithm) {
    /// The root or count of a call without one.
    public static final int NO_NUMBER = -1;

    private static final List<String> FIELDS =
            List.of("collective", "root", "operation", "element type", "count", "algorithm");
    private static final int LONGEST_TEXT = 200;

    /// A call that has only a name.
    public static Signature of(String name) {
        return new Signature(name, NO_NUMBER, "", "", NO_NUMBER, "");
    }

    /// A hash that is equal in all JVMs.
    public int fingerprint() {
        long hash = Hashing.mix(collective.hashCode(), root);
        hash = Hashing.mix(Hashing.mix(hash, op.hashCode()), type.hashCode());
        return (int) Hashing.mix(Hashing.mix(hash, count), algorithm.hashCode());
    }

    /// The first field in which the calls of two ranks differ, with both values; null if they agree.
    @Nullable
    String difference(String rank, Signature other, String otherRank) {
        List<String> mine = values();
        List<String> theirs = other.values();
        for (int field = 0; field < FIELDS.size(); field++) {
            if (!mine.get(field).equals(theirs.get(field))) {
                return "ranks disagree on the " + FIELDS.get(field) + ": " + orNone(mine.get(field)) + " on " + rank
                        + ", " + orNone(theirs.get(field)) + " on " + otherRank + "; " + rank + " called " + this
                        + ", " + otherRank + " called " + other;
            }
        }
        return null;
    }

    private List<String> values() {
        return List.of(clip(collective), number(root), clip(op), clip(type), number(count), clip(algorithm));
    }

    private static String number(long value) {
        return value == NO_NUMBER ? "" : Long.toString(value);
    }

    private static String orNone(String value) {
        return value.isEmpty() ? "none" : value;
    }

    /// Keeps a signature within one frame, and texts that differ different.
    private static String clip(String text) {
        return text.length() <= LONGEST_TEXT
                ? text
                : text.substring(0, LONGEST_TEXT - 12) + "..." + Integer.toHexString(text.hashCode());
    }

    static void write(@Nullable Signature signature, DataOutput out) throws IOException {
        out.writeBoolean(signature != null);
        if (signature != null) {
            out.writeUTF(clip(signature.collective));
            out.writeInt(signature.root);
            out.writeUTF(clip(signature.op));
            out.writeUTF(clip(signature.type));
            out.writeLong(signature.count);
            out.writeUTF(clip(signature.algorithm));
        }
    }

    static @Nullable Signature read(DataInput in) throws IOException {
        return in.readBoolean()
                ? new Signature(in.readUTF(), in.readInt(), in.readUTF(), in.readUTF(), in.readLong(), in.readUTF())
                : null;
    }

    @Override
    public String toString() {
        List<String> values = values();
        List<String> arguments = new ArrayList<>();
        for (int field = 1; field < FIELDS.size(); field++) {
            if (!values.get(field).isEmpty()) {
                arguments.add(FIELDS.get(field) + " " + values.get(field));
            }
        }
        return collective + "(" + String.join(", ", arguments) + ")";
    }
}

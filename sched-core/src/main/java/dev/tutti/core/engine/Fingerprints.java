package dev.tutti.core.engine;

import dev.tutti.core.ElementType;
import java.util.Optional;
import java.util.stream.Stream;

/// Turns the fingerprint that a peer sent back into a type, for error messages.
public final class Fingerprints {
    private Fingerprints() {}

    /// The primitive that has `fingerprint`; empty for records.
    public static Optional<ElementType> primitiveOf(long fingerprint) {
        return Stream.of(
                        ElementType.BYTE,
                        ElementType.SHORT,
                        ElementType.INT,
                        ElementType.LONG,
                        ElementType.FLOAT,
                        ElementType.DOUBLE)
                .filter(type -> type.fingerprint() == fingerprint)
                .findFirst();
    }
}

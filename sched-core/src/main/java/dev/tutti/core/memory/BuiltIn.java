package dev.tutti.core.memory;

/// The built-in operations.
public enum BuiltIn {
    SUM,
    PROD,
    MIN,
    MAX,
    LAND,
    LOR,
    LXOR,
    BAND,
    BOR,
    BXOR,
    MINLOC,
    MAXLOC,
    REPRODUCIBLE_SUM
}

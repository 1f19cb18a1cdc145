/// Draws, exports and loads schedules, and traces jobs.
module dev.tutti.inspect {
    requires static org.jspecify;
    requires transitive dev.tutti;
    requires com.fasterxml.jackson.databind;
    requires java.xml;
    requires jdk.jfr;

    exports dev.tutti.inspect;
    // For the listener that `tutti run` names in a property.
    exports dev.tutti.inspect.trace to
            dev.tutti;
}

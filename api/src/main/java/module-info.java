/// MPI's collective operations for the JVM. Start at [dev.tutti.Tutti].
module dev.tutti {
    requires static org.jspecify;
    requires transitive dev.tutti.algorithms;
    requires transitive dev.tutti.core;
    requires transitive dev.tutti.transports;

    exports dev.tutti;
}

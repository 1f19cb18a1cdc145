/// Arbitraries, a sequential model and property suites for collective algorithms.
module dev.tutti.testkit {
    requires static org.jspecify;
    requires transitive dev.tutti;
    requires transitive net.jqwik.api;

    exports dev.tutti.testkit;

    // jqwik calls the suites' properties and providers by reflection.
    opens dev.tutti.testkit;
}

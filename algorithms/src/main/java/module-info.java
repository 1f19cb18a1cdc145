/// Schedule generators, their catalogue and the selection rules.
module dev.tutti.algorithms {
    requires static org.jspecify;
    requires transitive dev.tutti.core;

    exports dev.tutti.algorithms;

    uses dev.tutti.algorithms.AlgorithmProvider;
}

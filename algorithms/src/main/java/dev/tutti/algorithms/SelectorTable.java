package dev.tutti.algorithms;

import dev.tutti.core.schedule.Collective;
import java.util.Locale;

/// The selectors. Each has a rule file, which is named after its constant.
enum SelectorTable {
    MPICH_AUTO("mpich:auto", CommKind.INTRA, "MPICH 3.3's choice"),
    MPICH_INTER_AUTO("mpich:inter_auto", CommKind.INTER, "MPICH 3.3's choice between two groups"),
    MPICH_NB("mpich:nb", CommKind.BOTH, "MPICH's blocking call by way of the nonblocking one, which here is the same"),
    SMPI_AUTOMATIC("smpi:automatic", CommKind.INTRA, "Times the smpi algorithms at a shape's first call in a job"),
    SMPI_DEFAULT("smpi:default", CommKind.INTRA, "SimGrid's own choice"),
    SMPI_IMPI("smpi:impi", CommKind.INTRA, "Intel MPI's table by ranks per host, as in SimGrid 3.32"),
    SMPI_MPICH("smpi:mpich", CommKind.INTRA, "MPICH's choice, as in SimGrid 3.32"),
    SMPI_MVAPICH2("smpi:mvapich2", CommKind.INTRA, "MVAPICH2's choice for the Stampede cluster, as in SimGrid 3.32"),
    SMPI_OMPI("smpi:ompi", CommKind.INTRA, "Open MPI's fixed table, as in SimGrid 3.32");

    private final String entryName;
    private final CommKind comm;
    private final String summary;

    SelectorTable(String entryName, CommKind comm, String summary) {
        this.entryName = entryName;
        this.comm = comm;
        this.summary = summary;
    }

    String entryName() {
        return entryName;
    }

    String summary() {
        return summary;
    }

    CommKind comm(Collective collective) {
        return comm == CommKind.BOTH && isScan(collective) ? CommKind.INTRA : comm;
    }

    Rules readRules() {
        return Rules.bundled(name().toLowerCase(Locale.ROOT).replace('_', '-'));
    }

    /// Known without reading the file, so that only a selector that is used costs anything.
    boolean covers(Collective collective) {
        return switch (this) {
            case MPICH_AUTO, MPICH_NB -> true;
            case MPICH_INTER_AUTO -> !isScan(collective);
            case SMPI_DEFAULT -> collective == Collective.ALLTOALL;
            case SMPI_AUTOMATIC, SMPI_IMPI, SMPI_MPICH, SMPI_MVAPICH2, SMPI_OMPI -> isInSimGrid(collective);
        };
    }

    private static boolean isScan(Collective collective) {
        return collective == Collective.SCAN || collective == Collective.EXSCAN;
    }

    private static boolean isInSimGrid(Collective collective) {
        return switch (collective) {
            case BARRIER, BCAST, GATHER, SCATTER, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV -> true;
            case REDUCE, ALLREDUCE, REDUCE_SCATTER -> true;
            default -> false;
        };
    }
}

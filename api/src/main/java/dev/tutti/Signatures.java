package dev.tutti;

import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.engine.Signature;
import dev.tutti.core.schedule.Collective;
import org.jspecify.annotations.Nullable;

/// Works out what all ranks of a call know alike, and so must agree on.
final class Signatures {
    private Signatures() {}

    /// @param policy whatever the options change about the call's messages
    static Signature of(Arguments arguments, String policy) {
        Shape shape = arguments.shape;
        Collective collective = shape.collective();
        boolean inter = arguments.peers.isInter();
        boolean typed = !typesDifferByPair(arguments) && collective != Collective.BARRIER;
        return new Signature(
                collective.toString(),
                collective.isRooted() && !inter ? shape.root() : Signature.NO_NUMBER,
                name(shape.op()),
                typed ? type(arguments) : "",
                typed && !collective.isUneven() ? count(arguments) : Signature.NO_NUMBER,
                arguments.isAlltoall() && arguments.isInPlace() ? (policy + " in place").strip() : policy);
    }

    /// Whether some rank may not know the element type, because it may have nothing to send or receive. Each message
    /// then carries its own.
    static boolean typesDifferByPair(Arguments arguments) {
        Collective collective = arguments.shape.collective();
        if (arguments.peers.isInter() && (collective.isRooted() || collective == Collective.ALLGATHERV)) {
            return true;
        }
        return collective.isNeighborhood()
                || (collective.isUneven() && !collective.isReduction() && collective != Collective.ALLGATHERV);
    }

    /// A name that is equal for all types that describe the same data.
    static String dataName(BufType type) {
        BufType primitive = type.primitive();
        return primitive != null ? primitive.toString() : "bytes of records " + Integer.toHexString(type.fingerprint());
    }

    private static String name(@Nullable Op op) {
        if (op == null || op.isBuiltIn()) {
            return op == null ? "" : op.name();
        }
        return op.name() + (op.isCommutative() ? " (commutative)" : " (ordered)");
    }

    private static String type(Arguments arguments) {
        if (arguments.shape.collective().isReduction()) {
            // Equal records may have different names.
            return BufType.of(arguments.unit.layout()).toString();
        }
        String sent = dataName(arguments.sent);
        String received = dataName(arguments.received);
        if (!arguments.peers.isInter() || sent.equals(received)) {
            return sent.isEmpty() ? received : sent;
        }
        return arguments.peers.low() ? bothWays(sent, received) : bothWays(received, sent);
    }

    private static String bothWays(String fromLow, String fromHigh) {
        return (fromLow.isEmpty() ? "nothing" : fromLow) + " for " + (fromHigh.isEmpty() ? "nothing" : fromHigh);
    }

    private static String dataName(BlockSizes blocks) {
        return blocks.total() == 0 ? "" : dataName(blocks.type());
    }

    private static long count(Arguments arguments) {
        BlockSizes side = arguments.sent.size() > 0 ? arguments.sent : arguments.received;
        if (!arguments.peers.isInter()) {
            return side.bytes(0) / arguments.unit.bytes();
        }
        return arguments.shape.collective().isReduction() ? side.total() / arguments.unit.bytes() : Signature.NO_NUMBER;
    }
}

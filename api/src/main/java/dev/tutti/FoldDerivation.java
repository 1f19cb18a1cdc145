package dev.tutti;

import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.core.engine.Routine;
import dev.tutti.core.engine.Script;
import dev.tutti.core.engine.Signature;
import dev.tutti.core.memory.Reducer;
import dev.tutti.core.memory.View;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Schedule;
import java.util.Objects;

/// A reduction that is not a sum. The tape keeps each rank's operand, and a replay differentiates the fold in rank
/// order, whichever algorithm the call ran. Adjoints take the transposes of the [FoldRoutes].
final class FoldDerivation implements Derivation {
    private final Partials partials;
    private final Signature signature;
    private final FoldRoutes routes;
    private final BufType unit;
    private final BufType wire;
    private final int ranks;
    private final boolean inPlace;
    private final Routine spread;
    private final Routine deliver;
    private final Routine spreadBack;
    private final Routine deliverBack;

    FoldDerivation(Arguments arguments, Partials partials, Signature signature) {
        this.partials = partials;
        this.signature = signature;
        unit = arguments.unit;
        wire = Objects.requireNonNull(unit.primitive());
        ranks = arguments.peers.size();
        inPlace = arguments.isInPlace();
        Call call = arguments
                .peers
                .call(arguments.shape.collective())
                .root(arguments.shape.root())
                .counts(arguments.sent.in(unit), arguments.received.in(unit))
                .elementBytes(unit.bytes())
                .build();
        routes = new FoldRoutes(arguments.peers, call);
        spread = routine(routes.spread());
        deliver = routine(routes.deliver());
        spreadBack = routine(spread.schedule().transposed().optimized());
        deliverBack = routine(deliver.schedule().transposed().optimized());
    }

    @Override
    public View save(View send, View recv) {
        return ActiveOperand.copyOf(inPlace ? recv : send);
    }

    @Override
    public boolean followsArrivals() {
        return false;
    }

    @Override
    public TapedCall.Replay adjoint(TapedCollective call) {
        Tape tape = call.recorder.tape;
        View buffer = call.recv().load(tape.adjoints, wire).as(unit);
        View results = buffer.slice(0, routes.resultLength());
        View table = View.allocate(unit, routes.tableLength());
        View folded = View.allocate(unit, routes.foldedLength());
        View terms = View.allocate(unit, routes.operandLength());
        Request request = start(call, Direction.REVERSE, (stage, _, workspace) -> switch (stage) {
            case 0 -> new Script.Binding(spread, call.saved(), table);
            case 1 -> new Script.Binding(deliverBack, View.EMPTY, ActiveOperand.join(results, folded));
            case 2 -> {
                View ofTable = new Fold(partials, table, ranks, workspace).adjoints(folded);
                yield new Script.Binding(spreadBack, View.EMPTY, ActiveOperand.join(ofTable, terms));
            }
            default -> null;
        });
        return new TapedCall.Replay(request, () -> {
            if (inPlace && routes.isDealtOut()) {
                // What follows the result is undefined, so nothing can depend on it.
                buffer.zero(0, buffer.bytes());
            }
            View values = ActiveOperand.primitives(terms);
            operand(call).add(tape.adjoints, values, 0, values.count(), tape.workspace);
        });
    }

    @Override
    public TapedCall.Replay tangent(TapedCollective call) {
        Tape tape = call.recorder.tape;
        View given = operand(call).load(tape.tangents, wire);
        View results = call.recv().load(tape.tangents, wire).as(unit).slice(0, routes.resultLength());
        View table = View.allocate(unit, routes.tableLength());
        View ofTable = View.allocate(unit, routes.tableLength());
        Request request = start(call, Direction.FORWARD, (stage, _, workspace) -> switch (stage) {
            case 0 -> new Script.Binding(spread, call.saved(), table);
            case 1 -> new Script.Binding(spread, given, ofTable);
            case 2 -> {
                View prefixes = new Fold(partials, table, ranks, workspace).tangents(ofTable);
                long kept = routes.foldedLength();
                yield new Script.Binding(deliver, prefixes.slice(prefixes.count() - kept, kept), results);
            }
            default -> null;
        });
        return new TapedCall.Replay(request, () -> {});
    }

    private ActiveOperand operand(TapedCollective call) {
        return inPlace ? call.recv() : call.send();
    }

    private Request start(TapedCollective call, Direction direction, Script script) {
        return call.recorder.engine.start(call.context(), direction.of(signature), script);
    }

    private Routine routine(Schedule schedule) {
        return new Routine(schedule, unit, Reducer.of(Op.SUM, unit), signature);
    }
}

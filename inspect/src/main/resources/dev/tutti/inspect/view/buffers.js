// What buffers hold, in symbols. A buffer is a sorted list of runs {at, length, terms}, with gaps where nothing is
// written. A term [rank, index] is that element of the rank's input at the run's first element, and so on from there.

function cut(run, from, to) {
  const at = Math.max(run.at, from);
  const length = Math.min(run.at + run.length, to) - at;
  return length > 0 ? [{at, length, terms: run.terms.map(([rank, index]) => [rank, index + at - run.at])}] : [];
}

const moved = (runs, by) => runs.map(run => ({...run, at: run.at + by}));

function read(buffers, [space, offset, length]) {
  const touched = buffers[space].filter(run => run.at < offset + length && run.at + run.length > offset);
  return moved(touched.flatMap(run => cut(run, offset, offset + length)), -offset);
}

function write(buffers, [space, offset, length], runs) {
  const end = offset + length;
  if (length > 0) {
    buffers[space] = [
      ...buffers[space].flatMap(run => run.at + run.length <= offset ? [run] : cut(run, 0, offset)),
      ...moved(runs, offset),
      ...buffers[space].flatMap(run => run.at >= end ? [run] : cut(run, end, Infinity))];
  }
}

// No right schedule has more terms than this in an element; a wrong one could double them at each vertex.
const MOST_TERMS = 1024;

function combine(left, right) {
  return left.flatMap(first => right.flatMap(second => cut(second, first.at, first.at + first.length)).map(both => {
    const terms = [...cut(first, both.at, both.at + both.length)[0].terms, ...both.terms];
    return {...both, terms: terms.slice(0, MOST_TERMS)};
  }));
}

// Every rank's buffers when a step, and the local work that follows it, are done.
function buffersAfter(subject, step) {
  const ranks = subject.ranks.map(({given}, rank) => {
    const buffers = {input: [], output: [], scratch: []};
    if (given) write(buffers, given, [{at: 0, length: given[2], terms: [[rank, 0]]}]);
    return buffers;
  });
  for (const node of subject.order.map(id => subject.nodes[id])) {
    if (node.step > step) break;
    if (!node.target) continue;
    const own = ranks[node.rank];
    const send = subject.nodes[node.partner];
    const operand = region => region ? read(own, region) : read(ranks[send.rank], send.left);
    if (node.kind === "zero") write(own, node.target, [{at: 0, length: node.target[2], terms: []}]);
    else if (node.kind.endsWith("reduce")) write(own, node.target, combine(operand(node.left), operand(node.right)));
    else write(own, node.target, operand(node.left));
  }
  return ranks;
}

// The length of the largest piece that no vertex cuts.
function pieceLength(subject) {
  const gcd = (a, b) => b ? gcd(b, a % b) : a;
  const regions = subject.nodes.flatMap(node => [node.left, node.right, node.target]).filter(region => region?.[2]);
  const lengths = subject.ranks.flatMap(rank => Object.values(rank.lengths));
  return [...regions.flatMap(region => region.slice(1)), ...lengths].reduce(gcd, 0) || 1;
}

// A buffer as cells without gaps: equal pieces if they are few, and else its runs. An unwritten cell has no terms.
function cellsOf(runs, length, piece, most) {
  const edges = new Set([0, length, ...runs.flatMap(run => [run.at, run.at + run.length])]);
  for (let at = 0; length / piece <= most && at < length; at += piece) edges.add(at);
  const sorted = [...edges].filter(edge => edge <= length).sort((a, b) => a - b);
  return sorted.slice(1).map((end, i) => {
    const at = sorted[i];
    const run = runs.find(each => each.at <= at && at < each.at + each.length);
    return run ? cut(run, at, end)[0] : {at, length: end - at};
  });
}

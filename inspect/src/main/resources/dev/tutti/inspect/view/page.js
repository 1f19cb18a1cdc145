const MOST_CELLS = 32;
const MOST_LISTED = 400;
const MOST_ROOMY_RANKS = 12;

function element(tag, properties = {}, ...children) {
  const {dataset, style, ...rest} = properties;
  const made = Object.assign(document.createElement(tag), rest);
  Object.assign(made.dataset, dataset);
  Object.entries(style ?? {}).forEach(([name, value]) => made.style.setProperty(name, value));
  made.append(...children);
  return made;
}

const heading = text => element("h2", {}, text);
const hint = text => element("p", {className: "quiet"}, text);
const range = (at, length) => length === 1 ? `[${at}]` : `[${at}:${at + length}]`;

function size(bytes) {
  const unit = Math.min(6, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${+(bytes / 1024 ** unit).toFixed(1)} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][unit]}`;
}

// The ranks in a cell, such as "r2" or "r0+1+3". A long ascending run is written "0…7".
function ranksLabel(terms) {
  const ranks = terms.map(([rank]) => rank).sort((a, b) => a - b);
  const parts = [];
  for (let first = 0, last = 0; first < ranks.length; first = ++last) {
    while (ranks[last + 1] === ranks[last] + 1) last++;
    parts.push(last - first > 3 ? `${ranks[first]}…${ranks[last]}` : ranks.slice(first, last + 1).join("+"));
  }
  const label = "r" + parts.join("+");
  return !ranks.length ? "zero" : label.length > 12 ? `${ranks.length} ranks` : label;
}

function stripes(terms, ranks) {
  const sorted = terms.map(([rank]) => rank).sort((a, b) => a - b);
  const share = 100 / sorted.length;
  const stops = sorted.map((rank, i) => `hsl(${20 + 360 * rank / ranks} 80% 84%) ${i * share}% ${(i + 1) * share}%`);
  return sorted.length ? `linear-gradient(90deg, ${stops.join()})` : "none";
}

class Panel {
  constructor(subject) {
    this.subject = subject;
    this.critical = new Set(subject.critical);
    const svg = new DOMParser().parseFromString(subject.svg, "image/svg+xml").documentElement;
    this.picture = element("div", {className: "picture"}, svg);
    this.root = element("section", {}, this.picture);
    subject.failures.forEach(text => this.root.append(element("div", {className: "failure"}, text)));
    if (subject.nodes) {
      this.piece = pieceLength(subject);
      for (const part of ["buffers", "details", "vertices", "path"]) {
        this.root.append(this[part] = element("div", {className: part}));
      }
      this.root.addEventListener("click", event => this.select(event.target.closest("[data-node]")));
    } else {
      this.root.append(element("div", {}, heading("Summarised"), hint(subject.omitted)));
    }
    this.root.append(this.traffic(), this.costs());
  }

  select(target) {
    if (target) {
      const id = Number(target.dataset.node);
      this.selected = this.selected === id ? undefined : id;
      show(this.subject.nodes[id].step < 0 ? this.step : this.subject.nodes[id].step);
    }
  }

  show(step) {
    const {nodes, order, critical, depth} = this.subject;
    this.step = Math.min(step, depth);
    for (const column of this.picture.querySelectorAll("[data-first]")) {
      column.classList.toggle("now", +column.dataset.first <= step && step <= +column.dataset.last);
    }
    if (!nodes) return;
    if (nodes[this.selected]?.step !== this.step) this.selected = undefined;
    const chosen = [this.selected, nodes[this.selected]?.partner];
    for (const mark of this.picture.querySelectorAll("[data-node]")) {
      mark.classList.toggle("selected", chosen.includes(Number(mark.dataset.node)));
    }
    const now = order.filter(id => nodes[id].step === this.step).sort((a, b) => a - b);
    this.showBuffers(now);
    this.showDetails();
    this.vertices.replaceChildren(heading(this.step ? `Vertices of step ${this.step}` : "Vertices before the first step"), this.list(now));
    this.path.replaceChildren(heading("Critical path"), this.list(critical));
  }

  showBuffers(now) {
    const {ranks, nodes} = this.subject;
    const spaces = ["input", "output", "scratch"].filter(space => ranks.some(rank => rank.lengths[space] > 0));
    const rows = buffersAfter(this.subject, this.step).map((buffers, rank) => {
      const fresh = now.filter(id => nodes[id].rank === rank).map(id => nodes[id].target);
      return element("tr", {}, element("th", {}, `rank ${rank}`), ...spaces.map(space => {
        const cells = cellsOf(buffers[space], ranks[rank].lengths[space], this.piece, MOST_CELLS);
        return element("td", {}, element("div", {className: "strip", dataset: {rank, space}},
          ...cells.slice(0, MOST_CELLS).map(cell => this.cell(rank, space, cell, fresh)),
          cells.length > MOST_CELLS ? `and ${cells.length - MOST_CELLS} more` : ""));
      }));
    });
    const reduces = nodes.some(node => node.kind.endsWith("reduce"));
    const longest = Math.max(...ranks.flatMap(rank => Object.values(rank.lengths)));
    const width = Math.max(reduces ? 72 : 34, this.piece > 1 || longest > MOST_CELLS ? 24 + 12 * `${longest}`.length : 0);
    this.buffers.replaceChildren(
      heading(this.step ? `Buffers after step ${this.step}` : "Buffers before the first message"),
      hint("A cell names the rank whose input it holds, and which elements: r2 [1] is element 1 of rank 2. "
        + (reduces ? "r0+1 is the two ranks' elements reduced. " : "") + "A bold cell was just written; a blank one is unwritten."),
      element("table", {className: ranks.length > MOST_ROOMY_RANKS ? "compact" : "", style: {"--cell": `${width}px`}},
        element("tr", {}, element("th"), ...spaces.map(space => element("th", {}, space))), ...rows));
  }

  cell(rank, space, {at, length, terms}, fresh) {
    const within = region => region?.[0] === space && region[1] < at + length && at < region[1] + region[2];
    const selected = this.subject.nodes[this.selected];
    const own = [selected, this.subject.nodes[selected?.partner]].filter(node => node?.rank === rank);
    const cell = element("div", {className: "cell", title: space + range(at, length)});
    cell.classList.toggle("fresh", fresh.some(within));
    cell.classList.toggle("read", own.some(node => within(node.left) || within(node.right)));
    cell.classList.toggle("written", own.some(node => within(node.target)));
    if (terms) {
      const indices = [...new Set(terms.map(([, index]) => index))];
      cell.append(ranksLabel(terms), element("small", {}, indices.length > 1 ? "mixed" : indices.map(index => range(index, length)).join()));
      cell.title += " = " + (terms.map(([source, index]) => `r${source}${range(index, length)}`).join(" + ") || "0");
      cell.style.background = stripes(terms, this.subject.ranks.length);
    }
    return cell;
  }

  showDetails() {
    const {nodes} = this.subject;
    const node = nodes[this.selected];
    this.details.hidden = !node;
    if (!node) return;
    const names = regions => regions.filter(region => region?.[2]).map(([space, at, length]) => space + range(at, length)).join(", ") || "nothing";
    const row = (name, content) => element("tr", {}, element("th", {}, name), element("td", {}, content));
    this.details.replaceChildren(heading(`Rank ${node.rank}, vertex ${node.number}: ${node.text}`), element("table", {},
      row("size", size(node.bytes)),
      row("reads (dashed blue)", names([node.left, node.right])),
      row("writes (orange)", names([node.target])),
      row("other end", this.list(node.partner < 0 ? [] : [node.partner])),
      row("waits for", this.list(node.after)),
      row("holds up", this.list([...nodes.keys()].filter(id => nodes[id].after.includes(this.selected))))));
  }

  list(ids) {
    const buttons = ids.slice(0, MOST_LISTED).map(id => {
      const {rank, number, text} = this.subject.nodes[id];
      const className = `vertex${this.critical.has(id) ? " critical" : ""}${id === this.selected ? " selected" : ""}`;
      return element("button", {className, dataset: {node: id}}, `rank ${rank} #${number} ${text}`);
    });
    const more = ids.length - buttons.length;
    return element("div", {className: "list"}, ...buttons, more ? `and ${more} more` : ids.length ? "" : "none");
  }

  traffic() {
    const {labels, messages, bytes} = this.subject.traffic;
    const compact = labels.length > MOST_ROOMY_RANKS;
    const most = Math.max(1, ...bytes.flat());
    const cell = (from, to) => !messages[from][to] ? element("td") : element("td", {
      title: `${labels[from]} to ${labels[to]}: ${size(bytes[from][to])} in ${messages[from][to]} messages`,
      style: {background: `rgb(37 99 235 / ${.15 + .4 * bytes[from][to] / most})`},
    }, compact ? "" : size(bytes[from][to]));
    return element("div", {}, heading("Traffic"), hint(`From the row's rank to the column's. The darkest is ${size(Math.max(...bytes.flat()))}.`),
      element("table", {className: compact ? "traffic compact" : "traffic"},
        element("tr", {}, element("th"), ...labels.map(label => element("th", {}, label.split("-")[0]))),
        ...labels.map((label, from) => element("tr", {}, element("th", {}, label), ...labels.map((_, to) => cell(from, to))))));
  }

  costs() {
    return element("div", {}, heading("Costs"), element("table", {}, ...Object.entries(this.subject.figures)
      .map(([name, value]) => element("tr", {}, element("th", {}, name), element("td", {}, value)))));
  }
}

const byId = id => document.getElementById(id);
const subjects = JSON.parse(byId("data").textContent);
const panels = subjects.map(subject => new Panel(subject));
const lastStep = Math.max(...subjects.map(subject => subject.depth));
const slider = byId("step");

function show(wanted) {
  const step = Math.max(0, Math.min(lastStep, wanted));
  slider.value = step;
  byId("position").textContent = `Step ${step} of ${lastStep}`;
  panels.forEach(panel => panel.show(step));
}

document.title = subjects.map(subject => subject.title).join(" and ");
document.querySelector("main").append(...panels.map(panel => panel.root));
slider.max = lastStep;
slider.oninput = () => show(slider.valueAsNumber);
byId("first").onclick = () => show(0);
byId("back").onclick = () => show(slider.valueAsNumber - 1);
byId("next").onclick = () => show(slider.valueAsNumber + 1);
byId("last").onclick = () => show(lastStep);
document.addEventListener("keydown", event => {
  const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
  if (move && event.target !== slider && !event.altKey && !event.metaKey) show(slider.valueAsNumber + move);
});
show(Math.trunc(Number(new URLSearchParams(location.hash.slice(1)).get("step"))) || 0);

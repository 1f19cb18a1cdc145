// Runs in a browser, at the end of a page from `tutti show`. It uses the page as a reader would, and expects what the
// collective defines. The verdict becomes the document's title.
(() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const click = target => target.dispatchEvent(new MouseEvent("click", {bubbles: true}));
  const press = id => click(document.getElementById(id));
  const upTo = count => [...Array(count).keys()];
  const cells = (rank, space, side = 1) =>
    all(`section:nth-child(${side}) .strip[data-rank="${rank}"][data-space="${space}"] .cell`).map(cell => cell.textContent);
  const expect = (actual, wanted) => {
    if (JSON.stringify(actual) !== JSON.stringify(wanted)) {
      throw new Error(`${document.getElementById("position").textContent}: ${actual} is not ${wanted}`);
    }
  };

  const scenes = {
    ring() {
      upTo(4).forEach(rank => expect(cells(rank, "input"), upTo(4).map(i => `r${rank}[${i}]`)));
      upTo(4).forEach(rank => expect(cells(rank, "output"), ["", "", "", ""]));
      for (let step = 1; step <= 6; step++) {
        press("next");
        // Each rank gets one chunk a step: three steps add a rank each to its sum, and three spread the totals.
        expect(all(".fresh").map(cell => cell.textContent.split("+").length), upTo(4).map(() => Math.min(step + 1, 4)));
        upTo(4).forEach(rank => expect(cells(rank, "output").filter(text => text.startsWith("r0+1+2+3")).length, Math.max(0, step - 2)));
      }
      upTo(4).forEach(rank => expect(cells(rank, "output"), upTo(4).map(i => `r0+1+2+3[${i}]`)));
      document.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowLeft"}));
      expect(document.getElementById("position").textContent, "Step 5 of 6");
      click(all(".picture [data-node]").at(-1));
      expect([all(".cell.read").length > 0, all(".cell.written").length, all(".details")[0].hidden], [true, 1, false]);
      expect(all(".traffic td").map(cell => cell.textContent), upTo(16).map(i => (Math.floor(i / 4) + 1) % 4 === i % 4 ? "48 B" : ""));
    },
    alltoall() {
      press("last");
      for (const side of [1, 2]) {
        upTo(7).forEach(rank => expect(cells(rank, "output", side), upTo(7).map(source => `r${source}[${rank}]`)));
      }
    },
    bcast() {
      const holders = () => upTo(32).filter(rank => cells(rank, "output")[0] === "r0[0:32]");
      expect(holders(), [0]);
      press("last");
      expect(holders(), upTo(32));
    },
    markup() {
      expect([all("b").length, document.title], [0, 'allreduce: <\/script><b>"&amp;\\']);
    },
  };

  try {
    scenes[location.hash.slice(1)]();
    document.title = "passed";
  } catch (problem) {
    document.title = `failed: ${problem.message}`;
  }
})();

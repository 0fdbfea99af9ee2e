// The cross-validation map as SVG, σ across and λ up. Its drawing needs no style sheet, so it can be saved.

// With more columns than this, the losses do not fit in the cells.
const LABELLED_COLUMNS = 6;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

function shortLoss(loss) {
  const size = Math.abs(loss);
  const text = size < 1e5 ? loss.toFixed(size < 100 ? 2 : 0) : loss.toExponential(0);
  return text.replace("-", "−");
}

// Returns the picture's nodes. `em` is the size of its type, and the ink is currentColor.
// With `data.choices`, each cell has a disc and a count in place of its loss, which `CvMap` fills in.
function drawCvMap(data, width, height, em) {
  const { sigmas, lams } = data;
  const labelled = sigmas.length <= LABELLED_COLUMNS;
  const left = (1.9 + 0.52 * Math.max(...lams.map((lam) => formatNumber(lam).length))) * em;
  const [top, bottom] = [1.7 * em, height - 2.9 * em];
  const [across, up] = [(width - left) / sigmas.length, (bottom - top) / lams.length];
  const text = (x, y, words, more) =>
    svgNode("text", { x, y, dy: "0.35em", fill: "currentColor", "text-anchor": "middle", ...more }, words);
  const quiet = { opacity: 0.75 };
  const frame = (kind) => ({ stroke: "currentColor", "stroke-width": 2, "stroke-dasharray": kind === "preview" ? "5 3" : "" });
  const kinds = ["chosen", "preview"].filter((kind) => data[kind]);

  const cell = (i, j) => {
    const kind = kinds.find((name) => data[name][0] === i && data[name][1] === j) ?? "";
    const [x, y, loss] = [left + i * across, bottom - (j + 1) * up, data.losses[i][j]];
    const label = `σ ${formatNumber(sigmas[i])}, λ ${formatNumber(lams[j])}: loss ${loss.toPrecision(4)}`;
    const group = svgNode("g", { class: `cell ${kind}`, "data-cell": [i, j] });
    const box = { x: x + 1.5, y: y + 1.5, width: across - 3, height: up - 3, rx: 4 };
    const fill = { fill: "#14958a", "fill-opacity": data.shades[i][j] };
    const type = { "font-size": "0.92em", "font-weight": kind === "chosen" ? 700 : 400 };
    group.append(
      svgNode("title", {}, kind === "chosen" ? `${label}, chosen` : label),
      svgNode("rect", { class: "box", ...box, ...fill, ...(kind && frame(kind)) }),
    );
    if (!data.choices) {
      group.append(text(x + across / 2, y + up / 2, labelled ? shortLoss(loss) : "", type));
      return group;
    }
    const disc = { cx: x + across / 2, cy: y + up / 2, "data-most": Math.min(across, up) / 2 - 3 };
    group.append(
      svgNode("circle", { class: "disc", ...disc }),
      text(disc.cx, disc.cy, "", { class: "votes", "font-size": Math.min(0.92 * em, across / 2.6) }),
    );
    return group;
  };
  const key = (kind, k) => [
    svgNode("rect", { x: 1 + 6 * em * k, y: 0.25 * em, width: 0.7 * em, height: 0.7 * em, rx: 2, fill: "none", ...frame(kind) }),
    text((1.2 + 6 * k) * em, 0.6 * em, kind === "chosen" && data.choices ? "observed" : kind, { "text-anchor": "start" }),
  ];
  const sigmaTick = (sigma, i) =>
    text(left + (i + 0.5) * across, bottom + 0.8 * em, labelled || i % 2 === 0 ? formatNumber(sigma) : "", quiet);
  const lamTick = (lam, j) =>
    text(left - 0.3 * em, bottom - (j + 0.5) * up, formatNumber(lam), { ...quiet, "text-anchor": "end" });
  return [
    ...kinds.flatMap(key),
    ...sigmas.flatMap((_, i) => lams.map((_, j) => cell(i, j))),
    ...sigmas.map(sigmaTick),
    ...lams.map(lamTick),
    text((left + width) / 2, height - 0.7 * em, data.across, quiet),
    text(-(top + bottom) / 2, 0.6 * em, "penalty λ", { ...quiet, transform: "rotate(-90)" }),
  ];
}

// The map on a page, with its cells as buttons.
class CvMap {
  constructor(svg, data, onClick) {
    Object.assign(this, { svg, data: { ...data }, onClick });
    // An observer also calls back once when it starts, which draws the map.
    this.resizer = new ResizeObserver(() => this.draw());
    this.resizer.observe(svg);
  }

  destroy() {
    this.resizer.disconnect();
  }

  cellAt(cell) {
    return this.svg.querySelector(`[data-cell="${cell}"]`);
  }

  // `choices` has each shuffle's cell so far, and `current` is the number of the one on show.
  update(changes) {
    Object.assign(this.data, changes);
    if ("preview" in changes) this.draw();
    else this.drawChoices();
  }

  draw() {
    const { svg, data } = this;
    if (!svg.clientWidth) return;
    const focused = svg.matches(":focus-within");
    const em = parseFloat(getComputedStyle(svg).fontSize);
    svg.replaceChildren(...drawCvMap(data, svg.clientWidth, svg.clientHeight, em));
    const current = this.cellAt(data.preview ?? data.chosen);
    for (const node of svg.querySelectorAll(".cell")) {
      const [i, j] = node.dataset.cell.split(",").map(Number);
      setAttributes(node, { role: "button", tabindex: node === current ? 0 : -1 });
      node.onclick = () => this.onClick([i, j]);
      node.onkeydown = (event) => {
        const move = MOVES[event.key];
        if (move) this.cellAt([i + move[0], j + move[1]])?.focus();
        else if (event.key === "Enter" || event.key === " ") node.onclick();
        else return;
        event.preventDefault();
      };
    }
    this.drawChoices();
    if (focused) current.focus({ preventScroll: true });
  }

  drawChoices() {
    const { choices = [], current } = this.data;
    const counts = {};
    for (const cell of choices) counts[cell] = (counts[cell] ?? 0) + 1;
    const most = Math.max(10, ...Object.values(counts));
    for (const disc of this.svg.querySelectorAll(".disc")) {
      const { cell } = disc.parentNode.dataset;
      const count = counts[cell] ?? 0;
      disc.setAttribute("r", disc.dataset.most * Math.sqrt(count / most));
      disc.parentNode.classList.toggle("current", cell === `${choices[current - 1]}`);
      disc.nextSibling.textContent = count || "";
    }
  }
}

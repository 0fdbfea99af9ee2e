// Draws the null histogram as SVG. It counts and places values, and computes no statistics.

// An outer bar is labelled once more than this share of the values lies beyond it.
const SPILL_SHARE = 0.005;

function show(node, visible) {
  node.style.display = visible ? "" : "none";
}

class Histogram {
  // onPick, if given, is called with the number of a clicked bin.
  constructor(host, { name, spelt = name, observed, level, verdict: showThreshold }, onPick) {
    Object.assign(this, { host, name, spelt, observed, level, showThreshold, onPick });
    this.svg = svgNode("svg", {
      role: "group",
      "aria-label": `Histogram of ${name} after shuffling the labels`,
    });
    host.replaceChildren(this.svg);
    this.resizer = new ResizeObserver(() => this.layOut());
    this.resizer.observe(host);
  }

  destroy() {
    this.resizer.disconnect();
  }

  setAxes(axes) {
    this.axes = axes;
    this.peak = axes.peak;
    this.frame = null;
    this.layOut();
  }

  add(tag, attributes, text) {
    return this.svg.appendChild(svgNode(tag, attributes, text));
  }

  // From 0 to 1 for the values that are on the axis.
  share(value) {
    const { low, high, log } = this.axes;
    return ((log ? Math.log10(Math.max(value, 1e-300)) : value) - low) / (high - low);
  }

  binOf(value) {
    return clamp(Math.floor(this.share(value) * this.axes.bins), 0, this.axes.bins - 1);
  }

  x(value) {
    return mix(this.left, this.right, clamp(this.share(value), 0, 1));
  }

  // Even one value shows, however tall the finished bars will be.
  barHeight(count) {
    return count && Math.max(2.5, (count / this.peak) * (this.bottom - this.top));
  }

  layOut() {
    const { clientWidth: width, clientHeight: height } = this.host;
    if (!this.axes || !width) return;
    const em = (this.em = parseFloat(getComputedStyle(this.host).fontSize));
    // An observed value off the scale stands in a gutter, behind a break in the axis.
    const side = this.share(this.observed) > 1 ? 1 : this.share(this.observed) < 0 ? -1 : 0;
    const edge = (1 + 0.45 * String(this.peak).length) * em;
    this.left = edge + (side < 0 ? 3 * em : 0);
    this.right = width - (side > 0 ? 3.2 : 0.6) * em;
    this.top = 2.5 * em;
    this.bottom = height - 2.6 * em;
    this.end = side > 0 ? width : this.right;
    this.binWidth = (this.right - this.left) / this.axes.bins;
    this.radius = Math.min(0.45 * this.binWidth, 0.4 * em);
    this.svg.replaceChildren();
    this.drawAxes(edge, height, side);
    const beyond = side > 0 ? this.right + 2.2 * em : this.left - 2.2 * em;
    this.observedX = side ? beyond : this.x(this.observed);
    this.drawParts();
    if (this.frame) this.draw(this.frame);
  }

  drawAxes(edge, height, side) {
    const { em, left, right, bottom, axes } = this;
    for (const count of roundTicks(0, this.peak, 4).filter(Number.isInteger)) {
      const y = bottom - this.barHeight(count);
      this.add("line", { class: "tally grid", x1: edge, x2: this.end, y1: y, y2: y });
      this.add("text", { class: "tally end", x: edge - 0.45 * em, y: y + 0.3 * em }, count);
    }
    let path = `M${edge} ${bottom}H${this.end}`;
    const wanted = Math.max(5, (right - left) / ((axes.log ? 3.6 : 5) * em));
    for (const value of (axes.log ? logTicks : roundTicks)(axes.low, axes.high, wanted)) {
      const x = this.x(value);
      path += `M${x} ${bottom}v4`;
      this.add("text", { x, y: bottom + 1.15 * em, "text-anchor": "middle" }, formatTick(value));
    }
    const gap = side > 0 ? right + 0.8 * em : left - 1.3 * em;
    if (side) path += `M${gap} ${bottom + 6}l4 -12m1 12l4 -12`;
    this.add("path", { class: "axis", d: path });
    const titles = [`${this.spelt} after shuffling the labels`, `${this.name} after shuffling the labels`, `${this.name} after shuffling`];
    const scale = axes.log ? " (log scale)" : "";
    const title = (titles.find((words) => 0.44 * em * (words + scale).length < right - left) ?? this.name) + scale;
    this.add("text", { x: (left + right) / 2, y: height - 0.3 * em, "text-anchor": "middle" }, title);
  }

  drawParts() {
    const { em, bottom, observedX } = this;
    const y = 1.5 * em;
    this.tail = this.add("rect", { class: "tail", y, height: bottom - y });
    this.piles = ["below", "reaching"].map((name) => this.add("path", { class: name }));
    this.threshold = this.add("line", { class: "threshold", y1: y, y2: bottom });
    this.add("line", { class: "observed", x1: observedX, x2: observedX, y1: 1.3 * em, y2: bottom });
    const text = `observed ${this.name.replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase())} = ${formatNumber(this.observed)}`;
    const label = this.add("text", { class: "label observed-label", y: 0.9 * em }, text);
    const length = label.getComputedTextLength();
    label.setAttribute("x", Math.max(1.7 * em, Math.min(observedX - length / 2, this.end - length)));
    this.thresholdLabel = this.add("text", { class: "label threshold-label", y: 2.35 * em });
    // The outer bars also count whatever falls off the axis.
    this.spills = [
      [0, this.add("text", { class: "label spill", x: this.left }, "← and less")],
      [this.axes.bins - 1, this.add("text", { class: "label spill end", x: this.right }, "and more →")],
    ];
    this.drop = this.add("circle", { class: "drop", r: this.radius });
    this.hits = Array.from({ length: this.onPick ? this.axes.bins : 0 }, (_, i) => this.addHit(i));
  }

  addHit(bin) {
    const width = this.binWidth;
    const box = { x: this.left + bin * width, y: this.top, width, height: this.bottom - this.top };
    const hit = this.add("rect", { class: "hit", role: "button", ...box });
    hit.appendChild(svgNode("title"));
    hit.onclick = () => this.onPick(bin);
    hit.onkeydown = (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const filled = this.hits.filter((other) => other.style.display !== "none");
      if (move) filled[filled.indexOf(hit) + move]?.focus();
      else if (event.key === "Enter" || event.key === " ") this.onPick(bin);
      else return;
      event.preventDefault();
    };
    return hit;
  }

  // Shows the first `position` values. `marked` is the value of the shuffle on show, if any.
  show({ value, extreme }, position, { marked, ...look }) {
    if (!this.axes) return;
    const [counts, reaching, spilled] = [0, 1, 2].map(() => new Array(this.axes.bins).fill(0));
    for (let i = 0; i < position; i++) {
      const [bin, share] = [this.binOf(value[i]), this.share(value[i])];
      counts[bin] += 1;
      reaching[bin] += extreme[i];
      spilled[bin] += share < 0 || share > 1;
    }
    const latest = marked === undefined ? null : this.binOf(marked);
    this.draw({ position, counts, reaching, spilled, marked, latest, ...look });
  }

  draw(frame) {
    this.frame = frame;
    if (!this.tail) return;
    const tallest = Math.max(...frame.counts);
    // The height was judged from a few values. Bars may use the headroom before it gives way.
    if (tallest > 1.12 * this.peak) {
      this.peak = Math.ceil(1.3 * tallest);
      return this.layOut();
    }
    this.svg.classList.toggle("dotted", frame.dotted);
    this.tops = frame.dotted ? this.drawDots(frame, tallest) : this.drawBars(frame);
    const { tops } = this;
    this.drawThreshold(this.showThreshold ? frame.threshold : null);
    this.drawHits(frame);
    for (const [bin, label] of this.spills) {
      const span = Math.ceil((4.5 * this.em) / this.binWidth);
      const beneath = bin ? tops.slice(-span) : tops.slice(0, span);
      show(label, frame.spilled[bin] > SPILL_SHARE * frame.position);
      label.setAttribute("y", Math.min(...beneath) - 0.4 * this.em - 2 * this.radius);
    }
    show(this.drop, frame.latest !== null);
    if (frame.latest !== null) {
      const cx = frame.dotted ? this.centre(frame.latest) : this.x(frame.marked);
      const beneath = tops.filter((_, bin) => Math.abs(this.centre(bin) - cx) < this.binWidth / 2 + this.radius);
      const cy = frame.dotted ? tops[frame.latest] + this.radius : Math.min(...beneath) - 1.3 * this.radius;
      setAttributes(this.drop, { cx, cy });
    }
  }

  centre(bin) {
    return this.left + (bin + 0.5) * this.binWidth;
  }

  // Both return the top of each bin's pile.
  drawBars({ counts, reaching }) {
    const width = 0.88 * this.binWidth;
    const paths = ["", ""];
    const tops = counts.map((count, bin) => {
      const height = this.barHeight(count);
      const lower = count && height * (1 - reaching[bin] / count);
      const bar = (y, rise) => `M${this.centre(bin) - width / 2} ${y}v${-rise}h${width}v${rise}z`;
      paths[0] += bar(this.bottom, lower);
      paths[1] += bar(this.bottom - lower, height - lower);
      return this.bottom - height;
    });
    this.piles.forEach((pile, i) => pile.setAttribute("d", paths[i]));
    return tops;
  }

  drawDots({ counts, reaching }, tallest) {
    const r = this.radius;
    const step = Math.min(2.1 * r, (this.bottom - this.top - 2 * r) / tallest);
    const paths = ["", ""];
    const tops = counts.map((count, bin) => {
      for (let k = 0; k < count; k++) {
        const start = `M${this.centre(bin)} ${this.bottom - k * step}`;
        paths[Number(k >= count - reaching[bin])] += `${start}a${r} ${r} 0 1 0 -0.01 0z`;
      }
      return count ? this.bottom - (count - 1) * step - 2 * r : this.bottom;
    });
    this.piles.forEach((pile, i) => pile.setAttribute("d", paths[i]));
    return tops;
  }

  drawThreshold(value) {
    for (const node of [this.tail, this.threshold, this.thresholdLabel]) show(node, value !== null);
    if (value === null) return;
    const x = this.x(value);
    setAttributes(this.tail, { x, width: this.end - x });
    setAttributes(this.threshold, { x1: x, x2: x });
    const text = `${formatNumber(100 * this.level)}% threshold ${formatNumber(value)}`;
    const length = 0.44 * this.em * text.length;
    const roomRight = (this.observedX > x ? this.observedX : this.end) - x;
    const roomLeft = x - (this.observedX > x ? this.left : this.observedX);
    const toRight = roomRight > length + this.em || (roomLeft < length && x + length < this.end);
    this.thresholdLabel.textContent = text;
    setAttributes(this.thresholdLabel, {
      x: x + (toRight ? 0.4 : -0.4) * this.em,
      "text-anchor": toRight ? "start" : "end",
    });
  }

  drawHits({ counts }) {
    const { low, high, bins, log } = this.axes;
    const edge = (bin) => formatNumber(log ? 10 ** mix(low, high, bin / bins) : mix(low, high, bin / bins));
    const first = counts.findIndex(Boolean);
    this.hits.forEach((hit, bin) => {
      if (hit.tabIndex !== (bin === first ? 0 : -1)) hit.tabIndex = bin === first ? 0 : -1;
      if (hit.count === counts[bin]) return;
      hit.count = counts[bin];
      show(hit, hit.count);
      const range =
        bin === 0 ? `below ${edge(1)}`
        : bin === bins - 1 ? `from ${edge(bin)} up`
        : `from ${edge(bin)} to ${edge(bin + 1)}`;
      hit.firstChild.textContent = `${hit.count} ${range}. Show one of these shuffles.`;
    });
  }

  // Where the next shuffle with this value will lie, from the window's corner.
  landing(value) {
    const { left, top } = this.host.getBoundingClientRect();
    const bin = this.binOf(value);
    return [left + this.centre(bin), top + this.tops[bin] - this.radius];
  }
}

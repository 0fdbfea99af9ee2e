// @ts-check
// Plots in SVG that are drawn again in each frame of a slider's move. plot.css gives their look.

/** @typedef {{range: number[], title?: string, ticks?: number[]}} PlotAxis */

/** A rectangle of a picture, with its two scales. What is drawn in it is cut off at its edges. */
class LessonPlot {
  /** `box` is the left, top, right and bottom in pixels. @param {number[]} box @param {PlotAxis} x @param {PlotAxis} y */
  constructor(box, x, y) {
    const [left, top, right, bottom] = (this.box = box);
    const [width, height] = [Math.max(right - left, 1), Math.max(bottom - top, 1)];
    this.across = (/** @type {number} */ value) => (width * (value - x.range[0])) / (x.range[1] - x.range[0]);
    this.up = (/** @type {number} */ value) => (height * (y.range[1] - value)) / (y.range[1] - y.range[0]);
    this.inside = svgNode("svg", { x: left, y: top, width, height });
    this.node = svgNode("g");
    for (const tick of y.ticks ?? []) {
      this.path("grid", `M0 ${this.up(tick)}H${width}`);
      this.text(formatTick(tick), { x: left, y: top + this.up(tick), dx: "-0.4em", dy: "0.35em", class: "end" });
    }
    for (const tick of x.ticks ?? []) this.text(formatTick(tick), { x: left + this.across(tick), y: bottom, dy: "1.2em" });
    if (x.title) this.text(x.title, { x: left + width / 2, y: bottom, dy: "2.5em" });
    if (y.title) this.text(y.title, { x: -top - height / 2, y: left, dy: "-2.3em", transform: "rotate(-90)" });
    this.node.append(this.inside);
  }

  /** @param {string} words @param {object} attributes */
  text(words, attributes) {
    this.node.append(svgNode("text", attributes, words));
  }

  /** @param {string} kind @param {string} d */
  path(kind, d) {
    this.inside.append(svgNode("path", { class: kind, d }));
  }

  /** @param {number} x @param {number} y */
  place(x, y) {
    return `${this.across(x).toFixed(1)} ${this.up(y).toFixed(1)}`;
  }

  /** With a `floor`, the area between the line and that height.
   * @param {string} kind @param {number[]} xs @param {number[]} ys @param {number} [floor] */
  line(kind, xs, ys, floor) {
    const closing = floor === undefined ? "" : `V${this.up(floor)}H${this.across(xs[0])}Z`;
    this.path(kind, `M${xs.map((x, i) => this.place(x, ys[i])).join("L")}${closing}`);
  }

  /** Q's rows are triangles, and all else is round. @param {string} kind @param {number[][]} points @param {number} r */
  dots(kind, points, r) {
    const round = `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
    const shape = kind === "row q" ? `m0 ${-1.3 * r}l${1.15 * r} ${2 * r}h${-2.3 * r}z` : round;
    this.path(kind, points.map(([x, y]) => `M${this.place(x, y)}${shape}`).join(""));
  }
}

/** The key of a picture, from the words for each kind of mark. @param {Record<string, string>} names */
function plotLegend(names) {
  const entries = Object.entries(names).map(([kind, name]) => {
    const plot = new LessonPlot([0, 0, 24, 14], { range: [-1, 1] }, { range: [-1, 1] });
    if (kind.startsWith("row")) plot.dots(kind, [[0.5, 0]], 4.5);
    else if (kind.startsWith("area")) plot.line(kind, [0, 1], [0.8, 0.8], -0.8);
    else plot.line(kind, [-1, 1], [0, 0]);
    return element("span", {}, plot.inside, name);
  });
  return element("div", { className: "legend" }, ...entries);
}

/** A paragraph from text in which **these words** are bold. @param {string} text */
function boldSentence(text) {
  return element("p", {}, ...text.split("**").map((part, i) => (i % 2 ? element("b", {}, part) : part)));
}

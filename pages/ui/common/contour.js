// The ratio as a coloured field, with its level lines and both samples on top.

const LEVELS = [0.5, 1, 2];
const contours = new WeakMap();

// Marching squares: a segment in each cell of the grid that the level crosses.
function levelPath(values, level, x, y) {
  const last = values.length - 1;
  let path = "";
  for (let row = 0; row < last; row++) {
    for (let column = 0; column < last; column++) {
      const corners = [[column, row], [column + 1, row], [column + 1, row + 1], [column, row + 1]];
      const heights = corners.map(([i, j]) => values[j][i]);
      if (heights.includes(null)) continue;
      let crossings = 0;
      corners.forEach((from, k) => {
        const next = (k + 1) % 4;
        if (heights[k] > level === heights[next] > level) return;
        const share = (level - heights[k]) / (heights[next] - heights[k]);
        const [i, j] = from.map((at, axis) => (at + share * (corners[next][axis] - at)) / last);
        path += `${crossings++ % 2 ? "L" : "M"}${x(i)} ${y(j)}`;
      });
    }
  }
  return path;
}

// Circles for P and triangles for Q.
function markerPath(side, r, x, y) {
  if (side === 0) return `M${x} ${y + r}a${r} ${r} 0 1 0 -0.01 0z`;
  return `M${x} ${y - 1.3 * r}l${1.25 * r} ${2.2 * r}h${-2.5 * r}z`;
}

class Contour {
  constructor(parent) {
    this.legend = element("div", { className: "legend" });
    this.svg = svgNode("svg", { role: "img" });
    this.svg.onpointermove = (event) => this.readOff(event);
    this.svg.onpointerleave = () => (this.reading.value = "");
    parent.append(element("div", { className: "contour" }, this.legend, this.svg));
    new ResizeObserver(() => this.draw()).observe(this.svg);
  }

  show(data) {
    this.data = data;
    this.reading = element("output", { ariaLive: "off" });
    const entry = (name, side) =>
      element("span", {}, element("i", { style: `color: ${data.colors[side]}` }, "●▲"[side]), name);
    this.legend.replaceChildren(...data.names.map(entry), this.reading);
    this.svg.setAttribute("aria-label", `${data.title}, over ${data.labels.join(" and ")}`);
    this.draw();
  }

  add(tag, attributes, text) {
    return this.svg.appendChild(svgNode(tag, attributes, text));
  }

  draw() {
    const { clientWidth, clientHeight } = this.svg;
    if (!this.data || !clientWidth) return;
    const { extent, values, remark } = this.data;
    const em = (this.em = parseFloat(getComputedStyle(this.svg).fontSize));
    const height = clientHeight - 2.9 * em;
    const upTicks = roundTicks(...extent[1], Math.max(4, height / (3.2 * em)));
    const left = (2 + 0.52 * Math.max(...upTicks.map((tick) => formatTick(tick).length))) * em;
    const width = clientWidth - left - (values ? 2.9 : 0.5) * em;
    this.box = { x: left, y: 1, width, height };
    this.svg.replaceChildren();
    this.drawField(this.add("svg", this.box));
    this.drawAxes(upTicks, clientHeight);
    if (values) this.drawScale();
    this.add("text", { class: "remark end", x: left + width - 0.4 * em, y: height - 0.4 * em }, remark);
  }

  drawField(inner) {
    const { width, height } = this.box;
    const { values, image, sides, colors } = this.data;
    const x = (share) => Math.round(10 * share * width) / 10;
    const y = (share) => Math.round(10 * (1 - share) * height) / 10;
    if (values) {
      inner.append(svgNode("image", { href: image, width, height, preserveAspectRatio: "none" }));
      for (const level of LEVELS) {
        const d = levelPath(values, level, x, y);
        inner.append(svgNode("path", { class: level === 1 ? "level one" : "level", d }));
      }
    }
    const crowded = sides[0].length + sides[1].length > 500;
    const r = (crowded ? 0.14 : 0.22) * this.em;
    sides.forEach((points, side) => {
      const d = points.map(([u, v]) => markerPath(side, r, x(u), y(v))).join("");
      inner.append(svgNode("path", { class: "side", fill: colors[side], d }));
    });
  }

  drawAxes(upTicks, clientHeight) {
    const { em, box } = this;
    const { extent, labels } = this.data;
    const share = (value, [low, high]) => (value - low) / (high - low);
    const bottom = box.y + box.height;
    this.add("rect", { class: "frame", ...box });
    const longest = Math.max(...roundTicks(...extent[0], 6).map((tick) => formatTick(tick).length));
    const room = Math.max(3, 0.6 * longest + 1) * em;
    for (const tick of roundTicks(...extent[0], Math.max(2, box.width / room))) {
      const x = box.x + share(tick, extent[0]) * box.width;
      this.add("text", { class: "middle", x, y: bottom + 1.2 * em }, formatTick(tick));
    }
    for (const tick of upTicks) {
      const y = Math.max(0.8 * em, bottom - share(tick, extent[1]) * box.height + 0.33 * em);
      this.add("text", { class: "end", x: box.x - 0.4 * em, y }, formatTick(tick));
    }
    const fitted = (text, length) => {
      const letters = Math.floor(length / (0.52 * em));
      return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
    };
    const across = { class: "middle", x: box.x + box.width / 2, y: clientHeight - 0.35 * em };
    this.add("text", across, fitted(labels[0], box.width));
    const transform = `translate(${0.9 * em} ${box.height / 2}) rotate(-90)`;
    this.add("text", { class: "middle", transform }, fitted(labels[1], box.height));
  }

  drawScale() {
    const { em, box } = this;
    const { scale, scaleLabels } = this.data;
    const gradient = this.add("linearGradient", { id: "scale", x2: 0, y1: 1, y2: 0 });
    const stop = (color, i) => svgNode("stop", { offset: i / (scale.length - 1), "stop-color": color });
    gradient.append(...scale.map(stop));
    const x = box.x + box.width + 0.45 * em;
    this.add("rect", { ...box, x, width: 0.65 * em, rx: 2, fill: "url(#scale)" });
    scaleLabels.forEach((label, i) => {
      const y = box.height - (i / (scaleLabels.length - 1)) * (box.height - 0.8 * em);
      this.add("text", { x: x + 0.95 * em, y }, label);
    });
  }

  readOff(event) {
    const { values } = this.data;
    if (!values) return;
    const { left, top } = this.svg.getBoundingClientRect();
    const last = values.length - 1;
    const column = Math.round((last * (event.clientX - left - this.box.x)) / this.box.width);
    const row = Math.round(last * (1 - (event.clientY - top - this.box.y) / this.box.height));
    const value = values[row]?.[column] ?? null;
    this.reading.value = value === null ? "" : `ratio ${formatNumber(value)}`;
  }
}

export default function ({ parentElement, data }) {
  if (!contours.has(parentElement)) contours.set(parentElement, new Contour(parentElement));
  contours.get(parentElement).show(data);
}

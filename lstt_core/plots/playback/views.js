// The ways to lay a scene on the screen. Each view draws its axes and a surface, gives a row its
// spot, and finds the place under the pointer. Canvas colours read on light and dark pages alike.

const grey = (opacity) => `rgba(122, 134, 149, ${opacity})`;

function stroke(context, path, color, width, dashes = []) {
  Object.assign(context, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  context.setLineDash(dashes);
  context.stroke(path);
}

function fitted(text, length, em) {
  const letters = Math.max(2, Math.floor(length / (0.52 * em)));
  return text.length > letters ? `${text.slice(0, letters - 1)}…` : text;
}

// Round values on an axis, each as its share of the axis and its text.
function axisTicks([low, high], wanted) {
  return roundTicks(low, high, wanted).map((tick) => [(tick - low) / (high - low), formatTick(tick)]);
}

// A category has its levels as ticks, or as many of them as there is room for.
function groundTicks({ extent, levels }, axis, wanted, room, em) {
  const names = levels[axis];
  if (!names.length) return axisTicks(extent[axis], wanted);
  const every = Math.ceil(names.length / (1.5 * wanted));
  const length = room ? (every * room) / names.length : 5 * em;
  return names.map((name, k) => [(k + 0.5) / names.length, fitted(name, length, em)]).filter((_, k) => k % every === 0);
}

// A frame with two axes. `upTicks` is as `axisTicks` gives them.
class FramedView {
  constructor(ground, width, height, em, upTicks, upTitle) {
    Object.assign(this, { ground, em, upTicks, upTitle });
    const left = (1.85 + 0.52 * Math.max(...upTicks.map(([, text]) => text.length))) * em;
    this.box = { x: left, y: 1, width: width - left - 1, height: height - 2.55 * em };
  }

  toScreen(u, v) {
    const { x, y, width, height } = this.box;
    return [x + u * width, y + (1 - v) * height];
  }

  locate(x, y) {
    const { box } = this;
    const place = [(x - box.x) / box.width, 1 - (y - box.y) / box.height];
    return place.every((share) => share >= 0 && share <= 1) ? place : null;
  }

  clip(context) {
    const { x, y, width, height } = this.box;
    context.rect(x, y, width, height);
    context.clip();
  }

  axes() {
    const { em, box, ground } = this;
    const bottom = box.y + box.height;
    const longest = Math.max(...axisTicks(ground.extent[0], 6).map(([, text]) => text.length));
    const room = Math.max(3, 0.6 * longest + 1) * em;
    const across = groundTicks(ground, 0, Math.max(longest > 3 ? 2.5 : 4, box.width / room), box.width, em);
    const text = (kind, x, y, words) => svgNode("text", { class: kind, x, y }, words);
    const transform = `translate(${0.95 * em} ${box.height / 2}) rotate(-90)`;
    return [
      svgNode("rect", { class: "frame", ...box, rx: 3 }),
      ...across.map(([u, words]) => text("middle", this.toScreen(u, 0)[0], bottom + 1.1 * em, words)),
      ...this.upTicks.map(([v, words]) =>
        text("end", box.x - 0.35 * em, Math.max(0.8 * em, this.toScreen(0, v)[1] + 0.33 * em), words),
      ),
      text("middle", box.x + box.width / 2, bottom + 2.15 * em, fitted(ground.labels[0], box.width, em)),
      svgNode("text", { class: "middle", transform }, fitted(this.upTitle, box.height, em)),
    ];
  }
}

class ContourView extends FramedView {
  constructor(ground, width, height, em) {
    super(ground, width, height, em, groundTicks(ground, 1, Math.max(4, height / (3.4 * em)), 0, em), ground.labels[1]);
  }

  spot(row) {
    return this.toScreen(...this.ground.points[row]);
  }

  paint(context, values) {
    const { box, ground } = this;
    context.drawImage(ground.image(values), box.x, box.y, box.width, box.height);
    const heights = values.map((value) => ground.height(value));
    // On a surface that is nearly flat, the line between P and Q means little and fades.
    const seen = heights.filter((_, k) => ground.support[k] > ground.supported);
    const firm = clamp(Math.min(Math.max(...seen), -Math.min(...seen)), 0.12, 0.85);
    // Between the levels of a category there is nothing for a line to follow.
    for (const level of ground.levels.flat().length ? [] : [-1, 0, 1]) {
      const path = ground.contour(heights, level, (u, v) => this.toScreen(u, v));
      stroke(context, path, grey(level ? 0.45 : firm), level ? 1 : 0.12 * this.em);
    }
  }
}

// The share of a curve's picture that each sample's strip of rows takes.
const STRIP = 0.12;

class CurveView extends FramedView {
  constructor(ground, width, height, em) {
    const { span, ticks, limit } = ground.scale;
    const rise = (level) => mix(2 * STRIP + 0.05, 0.96, (level - span[0]) / (span[1] - span[0]));
    super(ground, width, height, em, ticks.map(([level, text]) => [rise(level), text]), limit ? "witness" : "ratio");
    this.rise = rise;
  }

  // Rows are spread over their strip, which shows ties. Steps of the golden ratio do that evenly.
  spot(row, side) {
    return this.toScreen(this.ground.points[row][0], STRIP * (1.2 - side + 0.7 * ((row * 0.618034) % 1)));
  }

  paint(context, values) {
    const { ground, box } = this;
    const screen = (k, level) => this.toScreen(k / (ground.size - 1), this.rise(Math.max(level, ground.scale.span[0])));
    const [whole, seen, neutral] = [new Path2D(), new Path2D(), screen(0, 0)[1]];
    const fill = context.createLinearGradient(box.x, 0, box.x + box.width, 0);
    values.forEach((value, k) => {
      const point = screen(k, ground.height(value));
      const [red, green, blue, opacity] = ground.color(ground.height(value));
      fill.addColorStop(k / (ground.size - 1), `rgba(${[red, green, blue, (opacity / 255) * ground.support[k]]})`);
      whole.lineTo(...point);
      seen[ground.support[k] > ground.supported ? "lineTo" : "moveTo"](...point);
    });
    const area = new Path2D(whole);
    area.lineTo(box.x + box.width, neutral);
    area.lineTo(box.x, neutral);
    context.fillStyle = fill;
    context.fill(area);
    stroke(context, new Path2D(`M${box.x} ${neutral}h${box.width}`), grey(0.8), 1, [3, 3]);
    stroke(context, whole, grey(0.35), 1);
    stroke(context, seen, "#14958a", 0.2 * this.em);
  }
}

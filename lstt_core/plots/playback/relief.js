// The 3-D view: the surface at its height, above the rows on the floor.

// The camera looks down by this angle, and the box is this high for a floor of 1 by 1.
const TILT = 0.5;
const TALL = 0.62;
// The rows lie this share of the box below the lowest height, so that they can be seen.
const BASEMENT = 0.22;
const PLASTER = [196, 203, 211];

class ReliefView {
  // `turn` is the angle of the floor, in radians.
  constructor(ground, width, height, em, turn) {
    Object.assign(this, { ground, em, width, cos: Math.cos(turn), sin: Math.sin(turn) });
    const reach = Math.SQRT2 * Math.sin(TILT);
    this.across = (width - 4 * em) / Math.SQRT2;
    this.up = Math.min(1.3 * this.across, (height - 1.6 * em) / (reach + TALL * Math.cos(TILT)));
    this.across = Math.min(this.across, 1.3 * this.up);
    this.centre = [width / 2 + em, height - 1.4 * em - (this.up * reach) / 2];
  }

  depth(u, v) {
    return (u - 0.5) * this.sin + (v - 0.5) * this.cos;
  }

  // `rise` is a share of the box's height.
  toScreen(u, v, rise = 0) {
    const sideways = (u - 0.5) * this.cos - (v - 0.5) * this.sin;
    const upward = this.depth(u, v) * Math.sin(TILT) + rise * TALL * Math.cos(TILT);
    return [this.centre[0] + this.across * sideways, this.centre[1] - this.up * upward];
  }

  rise(height) {
    const [low, high] = this.ground.scale.span;
    return mix(BASEMENT, 1, (Math.max(height, low) - low) / (high - low));
  }

  spot(row) {
    const place = this.ground.points[row];
    return place.every((share) => share >= 0 && share <= 1) ? this.toScreen(...place) : [NaN, NaN];
  }

  clip() {}

  // The nearest face under the pointer.
  locate(x, y) {
    const near = 1.2 * Math.max(this.across, this.up) / this.ground.size;
    return this.faces?.findLast(({ points: [[px, py]] }) => Math.hypot(px - x, py - y) < near)?.place ?? null;
  }

  axes() {
    const { ground, em } = this;
    const corners = [[0, 0], [1, 0], [1, 1], [0, 1]];
    const outline = (rise) => `M${corners.map((corner) => this.toScreen(...corner, rise)).join("L")}z`;
    const text = (kind, [x, y], words) => svgNode("text", { class: kind, x, y, dy: "0.35em" }, words);
    // Each floor axis is named along its edge that is nearer to the viewer.
    const edge = (axis) => {
      const far = (axis ? this.sin : this.cos) < 0;
      const place = (share, out) => {
        const other = far ? 1 + out : -out;
        return axis ? this.toScreen(other, share) : this.toScreen(share, other);
      };
      const [[x0, y0], [x1, y1], [x, y]] = [place(0, 0), place(1, 0), place(0.5, (3.1 * em) / this.across)];
      const transform = `translate(${x} ${y}) rotate(${(Math.atan((y1 - y0) / (x1 - x0)) * 180) / Math.PI})`;
      const title = text("middle", [0, 0], fitted(ground.labels[axis], this.across, em));
      const ticks = groundTicks(ground, axis, 4, this.across, em);
      return [
        setAttributes(title, { transform }),
        ...ticks.map(([share, words]) => text("middle", place(share, (1.3 * em) / this.across), words)),
      ];
    };
    const post = corners.reduce((best, corner) => (this.toScreen(...corner)[0] < this.toScreen(...best)[0] ? corner : best));
    const beside = (rise) => this.toScreen(...post, rise).map((at, axis) => (axis ? at : at - 0.35 * em));
    return [
      svgNode("path", { class: "frame", d: `${outline(0)}M${this.toScreen(...post)}L${this.toScreen(...post, 1)}` }),
      svgNode("path", { class: "frame", d: outline(this.rise(0)), "stroke-dasharray": "3 3" }),
      ...ground.scale.ticks.map(([height, words]) => text("end", beside(this.rise(height)), words)),
      ...edge(0),
      ...edge(1),
    ];
  }

  // Faces are painted from the back to the front, and lit from the left.
  paint(context, values) {
    const { ground } = this;
    const heights = values.map((value) => ground.height(value));
    this.faces = ground.cells
      .map((corners) => ({
        corners,
        place: ground.place(corners[0]),
        points: corners.map((k) => this.toScreen(...ground.place(k), this.rise(heights[k]))),
      }))
      .sort((a, b) => this.depth(...b.place) - this.depth(...a.place));
    for (const { corners, points } of this.faces) {
      const [own, right, opposite, behind] = corners.map((k) => heights[k]);
      const slope = (this.rise(right) - this.rise(own)) * this.cos - (this.rise(behind) - this.rise(own)) * this.sin;
      const light = 1 + 0.16 * Math.tanh(0.5 * slope * ground.size);
      const color = ground.color((own + opposite) / 2);
      const shade = PLASTER.map((plain, channel) => Math.round(light * mix(plain, color[channel], color[3] / 160)));
      context.fillStyle = context.strokeStyle = `rgb(${shade})`;
      context.beginPath();
      for (const point of points) context.lineTo(...point);
      context.closePath();
      context.fill();
      context.stroke();
    }
  }
}

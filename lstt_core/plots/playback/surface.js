// Values on a grid: unpacking them, and colouring them.

// Colouring a finer grid keeps the edge smooth where the surface is steep.
const ZOOM = 2;

function unpack(text) {
  if (typeof text !== "string") return text;
  const bytes = atob(text);
  const buffer = new Uint8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) buffer[i] = bytes.charCodeAt(i);
  return new Float32Array(buffer.buffer);
}

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const mix = (from, to, share) => from + (to - from) * share;

// What all surfaces of one scene share. Places are shares of each axis, from 0 to 1.
class Ground {
  constructor(setting) {
    Object.assign(this, setting);
    this.support = unpack(setting.support);
    this.flat = setting.labels.length === 1;
  }

  at(values, u, v = 0) {
    const { size } = this;
    const [x, y] = [u * (size - 1), v * (size - 1)];
    const [i, j] = [Math.min(size - 2, Math.floor(x)), Math.min(size - 2, Math.floor(y))];
    const row = (k) => mix(values[k * size + i], values[k * size + i + 1], x - i);
    return this.flat ? row(0) : mix(row(j), row(j + 1), y - j);
  }

  // As `Scale.height` in Python.
  height(value) {
    const { limit, colored, floor } = this.scale;
    return limit ? (colored * value) / limit : value < 0 ? floor - 1 : Math.log2(Math.max(value, 2 ** floor));
  }

  // Red, green, blue and opacity, from 0 to 255.
  color(height) {
    const { ramp, colored, limit, floor, below } = this.scale;
    if (!limit && height < floor) return below;
    return ramp[Math.round(((clamp(height / colored, -1, 1) + 1) / 2) * (ramp.length - 1))];
  }

  // A small canvas on which the page shows through where there are no data.
  image(values) {
    const side = ZOOM * this.size;
    const image = new ImageData(side, side);
    const { data } = image;
    for (let j = 0, k = 0; j < side; j++) {
      for (let i = 0; i < side; i++, k += 4) {
        const [u, v] = [(i + 0.5) / side, 1 - (j + 0.5) / side];
        const support = this.at(this.support, u, v);
        if (support < 0.5 / 255) continue;
        const color = this.color(this.height(this.at(values, u, v)));
        for (let channel = 0; channel < 3; channel++) data[k + channel] = color[channel];
        data[k + 3] = color[3] * support;
      }
    }
    const canvas = element("canvas", { width: side, height: side });
    canvas.getContext("2d").putImageData(image, 0, 0);
    return canvas;
  }

  // The corners of each cell of the grid that has data around it.
  get cells() {
    const { size, support, supported } = this;
    this.supportedCells ??= Array.from({ length: size * (size - 1) }, (_, k) => [k, k + 1, k + size + 1, k + size])
      .filter((corners) => corners[1] % size && corners.every((k) => support[k] > supported));
    return this.supportedCells;
  }

  place(k) {
    return [(k % this.size) / (this.size - 1), Math.floor(k / this.size) / (this.size - 1)];
  }

  // Marching squares: a segment in each cell that the level crosses.
  contour(heights, level, toScreen) {
    const path = new Path2D();
    for (const corners of this.cells) {
      let crossings = 0;
      corners.forEach((from, side) => {
        const to = corners[(side + 1) % 4];
        if (heights[from] > level === heights[to] > level) return;
        const share = (level - heights[from]) / (heights[to] - heights[from]);
        const [start, end] = [this.place(from), this.place(to)];
        const point = toScreen(mix(start[0], end[0], share), mix(start[1], end[1], share));
        path[crossings++ % 2 ? "lineTo" : "moveTo"](...point);
      });
    }
    return path;
  }
}

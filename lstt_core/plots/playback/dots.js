// The rows as markers, and the ties between them that a study design keeps in every shuffle.

// Beyond this many rows, markers are smaller and ties fainter.
const CROWD = 500;

// Circles for P and triangles for Q.
function addMarker(path, side, r, [x, y]) {
  if (side === 0) {
    path.moveTo(x + r, y);
    path.arc(x, y, r, 0, 2 * Math.PI);
  } else {
    path.moveTo(x, y - 1.3 * r);
    path.lineTo(x + 1.25 * r, y + 0.9 * r);
    path.lineTo(x - 1.25 * r, y + 0.9 * r);
    path.closePath();
  }
}

// The rows that share each code. −1 is no code.
function gather(codes = []) {
  const groups = [];
  codes.forEach((code, row) => code >= 0 && (groups[code] ??= []).push(row));
  return groups.filter(Boolean);
}

const middleOf = (spots) => [0, 1].map((axis) => spots.reduce((sum, spot) => sum + spot[axis], 0) / spots.length);

// The convex hull, by Andrew's monotone chain.
function hull(spots) {
  const sorted = spots.filter(([x]) => !Number.isNaN(x)).sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (points) =>
    points.reduce((chain, [x, y]) => {
      const turn = ([ax, ay], [bx, by]) => (bx - ax) * (y - ay) - (by - ay) * (x - ax);
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1)) <= 0) chain.pop();
      return [...chain, [x, y]];
    }, []);
  return [...half(sorted), ...half(sorted.toReversed())];
}

class Dots {
  constructor(ground) {
    this.ground = ground;
    const { unit, swap, stratum } = ground.ties ?? {};
    [this.units, this.strata] = [gather(unit), gather(stratum)];
    const observed = ground.observed.sides;
    this.swaps = gather(swap)
      .map((rows) => ["0", "1"].map((side) => rows.filter((row) => observed[row] === side)))
      .filter((parts) => parts.every((part) => part.length));
    const pairs = this.swaps.filter((parts) => parts.every((part) => part.length === 1));
    this.partner = new Map(pairs.flatMap(([[a], [b]]) => [[a, b], [b, a]]));
  }

  // `sides` has a 0 or a 1 for each row. The labels are `share` of the way there from `before`.
  paint(context, view, sides, before = sides, share = 1) {
    const { points, colors } = this.ground;
    const size = clamp(Math.sqrt(context.canvas.clientWidth / view.em) / 22, 0.16, 0.3) * view.em;
    const r = points.length > CROWD ? 0.62 * size : size;
    const between = (from, to) => from.map((at, axis) => mix(at, to[axis], share));
    const spots = points.map((_, row) => between(view.spot(row, +before[row]), view.spot(row, +sides[row])));
    this.paintTies(context, spots, share < 0.5 ? before : sides);
    const paths = [new Path2D(), new Path2D()];
    spots.forEach((spot, row) => {
      const [side, partner] = [+sides[row], this.partner.get(row)];
      if (before[row] === sides[row]) return addMarker(paths[side], side, r, spot);
      // A label that changes hands travels along its pair's line. Any other turns over.
      if (partner !== undefined) return addMarker(paths[side], side, r, between(view.spot(partner, side), view.spot(row, side)));
      const facing = share < 0.35 ? 1 - side : side;
      const grown = (share - 0.35) / 0.65;
      addMarker(paths[facing], facing, r * (grown < 0 ? 1 - share / 0.35 : grown + Math.sin(Math.PI * grown)), spot);
    });
    paths.forEach((path, side) => {
      stroke(context, path, "rgba(255, 255, 255, 0.8)", 0.45 * r);
      context.fillStyle = colors[side];
      context.fill(path);
    });
  }

  paintTies(context, spots, sides) {
    const faint = spots.length > CROWD ? 0.5 : 1;
    const of = (rows) => rows.map((row) => spots[row]);
    const line = (path, points) => points.forEach((point, k) => path[k ? "lineTo" : "moveTo"](...point));
    const [outlines, links, ...spokes] = Array.from({ length: 4 }, () => new Path2D());
    for (const rows of this.strata) line(outlines, hull(of(rows)));
    for (const parts of this.swaps) line(links, parts.map((rows) => middleOf(of(rows))));
    for (const rows of this.units) {
      const hub = middleOf(of(rows));
      for (const spot of of(rows)) line(spokes[sides[rows[0]]], [hub, spot]);
    }
    stroke(context, outlines, grey(this.strata.length > 12 ? 0.35 : 0.8), 1, [4, 3]);
    stroke(context, links, grey(0.5 * faint), 1);
    context.globalAlpha = 0.4 * faint;
    spokes.forEach((path, side) => stroke(context, path, this.ground.colors[side], 1));
    context.globalAlpha = 1;
  }
}

// @ts-check
// Reads a surface beside the rows that are there: where it cannot be read, and what it says elsewhere.

// Fainter than this, a place shows no colour anyway.
const FAINTEST = 0.03;
// Rows count as nearby within this many times their reach.
const NEARBY = 2;
// Below this height, a surface is as good as flat.
const EVEN = 0.15;
// Fewer short strokes than this do not look like stripes.
const NOTICED = 15;

/** A place on an axis. All of a category's slot counts as its middle. @param {any} ground @param {number} share @param {number} axis */
function slotted({ levels }, share, axis) {
  const slots = levels[axis]?.length;
  return slots ? (Math.min(Math.floor(share * slots), slots - 1) + 0.5) / slots : share;
}

/**
 * A 1 for each grid point where only one sample has rows, and the values do not show it. As
 * `Field.unreadable` in Python.
 * @param {any} ground  a Ground @param {string} sides @param {Float32Array} values
 */
function unreadablePlaces(ground, sides, values) {
  const { points, support, alone, scale } = ground;
  const found = new Uint8Array(values.length);
  const [across, up] = [0, 1].map((axis) =>
    ["0", "1"].map((side) => Float64Array.from([...sides].flatMap((own, k) => (own === side ? slotted(ground, points[k][axis] ?? 0, axis) : [])))),
  );
  if (!across[0].length || !across[1].length) return found;
  const { size } = ground;
  // A squared distance is the sum of two squares, each of which a whole line of the grid shares.
  const [byColumn, byRow] = [across, up].map((places, axis) =>
    Array.from({ length: size }, (_, i) => slotted(ground, i / (size - 1), axis)).map((line) => places.map((own) => own.map((at) => (at - line) ** 2))),
  );
  const least = [0, 0];
  for (let k = 0; k < values.length; k++) {
    if (support[k] < FAINTEST) continue;
    const [xs, ys] = [byColumn[k % size], byRow[Math.floor(k / size)]];
    for (let side = 0; side < 2; side++) least[side] = leastSum(xs[side], ys[side]);
    const side = least[0] < least[1] ? 0 : 1;
    const toward = ground.height(values[k]) * (Boolean(side) === scale.reverse ? 1 : -1);
    if (toward >= alone.lean) continue;
    let nearer = 0;
    const [x, y, other] = [xs[side], ys[side], least[1 - side]];
    for (let i = 0; i < x.length; i++) if (x[i] + y[i] < other) nearer++;
    const odds = (across[side].length / across[1 - side].length) * 2 ** Math.min(toward, 0);
    found[k] = Number(nearer === across[side].length || (odds / (1 + odds)) ** nearer < alone.chance);
  }
  return found;
}

/** @param {Float64Array} a @param {Float64Array} b */
function leastSum(a, b) {
  let least = Infinity;
  for (let i = 0; i < a.length; i++) if (a[i] + b[i] < least) least = a[i] + b[i];
  return least;
}

/** The ground as it is where a frame can be read. @param {any} ground @param {Uint8Array} unreadable */
function readableGround(ground, unreadable) {
  const support = /** @type {Float32Array} */ (ground.support).map((share, k) => (unreadable[k] ? 0 : share));
  return Object.assign(Object.create(ground), { support, supportedCells: null });
}

/**
 * Slanted lines over the places that cannot be read. Returns whether they are enough to be noticed.
 * @param {CanvasRenderingContext2D} context @param {any} view @param {any} ground @param {Uint8Array} unreadable
 */
function hatch(context, view, ground, unreadable) {
  const { size, support, supported, flat } = ground;
  const [path, half] = [new Path2D(), 0.5 / (size - 1)];
  // A curve's grid is finer, and its whole height is hatched.
  const [rows, every] = flat ? [Math.round(size / 2), 8] : [1, 2];
  let strokes = 0;
  unreadable.forEach((marked, k) => {
    if (!marked || support[k] <= supported) return;
    const [u, v] = ground.place(k);
    for (let row = 0; row < rows; row++) {
      if (((k % size) - (flat ? row : Math.floor(k / size))) % every) continue;
      const [low, high] = flat ? [row / rows, (row + 1) / rows] : [v - half, v + half];
      strokes++;
      path.moveTo(.../** @type {[number, number]} */ (view.toScreen(u - half, low)));
      path.lineTo(.../** @type {[number, number]} */ (view.toScreen(u + half, high)));
    }
  });
  stroke(context, path, grey(0.7), 1);
  return strokes >= NOTICED;
}

/** How many rows of P and of Q lie near a place, or in its category. @param {any} ground @param {string} sides @param {number[]} place */
function rowsNear(ground, sides, place) {
  const { points, levels, reach } = ground;
  /** @param {number} share @param {number} axis */
  const apart = (share, axis) => {
    const way = slotted(ground, share, axis) - slotted(ground, place[axis], axis);
    return way && levels[axis].length ? Infinity : way;
  };
  const counts = [0, 0];
  /** @type {number[][]} */ (points).forEach((point, k) => {
    if (Math.hypot(...point.map(apart)) <= NEARBY * reach) counts[Number(sides[k])]++;
  });
  return counts;
}

/**
 * What the surface says at a place, and which rows are there.
 * @param {any} ground @param {Frame} frame @param {Float32Array} values @param {Uint8Array | null} unreadable @param {number[]} place
 */
function readPlace(ground, { sides, exact }, values, unreadable, place) {
  const [u, v] = [place[0], ground.flat ? 0 : place[1]];
  const [p, q] = rowsNear(ground, sides, place);
  if (ground.at(ground.support, u, v) <= ground.supported || !(p + q)) return "There are too few rows here to say anything.";
  const { limit, reverse, relative } = ground.scale;
  const value = ground.at(values, u, v);
  /** @param {number} number */
  const rough = (number) => formatTick(Number(number.toPrecision(2)));
  const name = limit ? "witness" : `${exact ? "true" : "estimated"} ${relative ? "relative " : ""}ratio`;
  const [m, n] = ["0", "1"].map((side) => sides.split(side).length - 1);
  const both = m === n ? `${p} of P and ${q} of Q` : `${p} of P's ${m}, and ${q} of Q's ${n}`;
  const rows = p && q ? `Rows nearby: ${both}.` : `Only ${p ? "P" : "Q"} has rows nearby (${p + q}).`;
  const meaning = () => {
    const seems = exact ? "is" : "seems";
    if (!limit && value < 0) return "A true ratio is never below 0.";
    if (unreadable && ground.at(unreadable, u, v) > 0.5) return "The fit cannot be trusted here.";
    if (!exact && !(p && q)) return "";
    if (Math.abs(ground.height(value)) < EVEN) return `P ${seems} about as common as Q.`;
    const more = ground.height(value) > 0 === reverse ? 1 : 0;
    // From p / (βp + (1 − β)q) back to p / q.
    const times = relative * value >= 1 ? Infinity : (value * (1 - relative)) / (1 - relative * value);
    const factor = Math.max(times, 1 / times);
    const how = limit ? "more common than" : factor > 20 ? "far more common than" : `${rough(factor)} times as common as`;
    return `${"PQ"[more]} ${seems} ${how} ${"QP"[more]}.`;
  };
  return [`The ${name} here is ${rough(value)}.`, meaning(), exact ? "" : rows].filter(Boolean).join(" ");
}

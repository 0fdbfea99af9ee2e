// @ts-check
// What the browser can draw without Python: moved rows, and the fit of plots/live/ as a picture.

/**
 * A row of a table, or with `row` null a whole sample, and what is added to each of its columns.
 * @typedef {{side: number, row: number | null, by: number[]}} Move
 */
/**
 * @typedef {object} Grasp
 * @property {number[]} rows  each drawn point's place in its own table
 * @property {number[]} columns  each axis's place in a move's `by`
 * @property {Move[]} moves  those that the points have had
 * @property {number} most  moves
 */
/**
 * @typedef {object} Frame
 * @property {string} sides  a 0 for each drawn row of P, and a 1 for each of Q
 * @property {string | Float32Array} [values]  the surface
 * @property {string} [detail]
 * @property {Bumps | null} [bumps]
 * @property {boolean} [exact]  it is the truth, and no estimate
 */
/**
 * The parts of `Scene.setting` that typed scripts use. Points are shares of each axis.
 * @typedef {object} Setting
 * @property {number[][]} points
 * @property {number[][]} extent
 * @property {string[][]} levels  for each axis, those of its category, or none
 * @property {string[]} colors
 * @property {number} size  grid points along an axis
 * @property {string | Float32Array} support
 * @property {number} reach
 * @property {string} remark
 * @property {Frame} observed
 * @property {Grasp | null} hand
 * @property {Problem | null} live
 * @property {number[]} drawn  with `live`: each point's place in its rows
 * @property {{axis: number, flag: number, scaled: boolean}[]} blanks  with `live`: its columns with blank cells
 * @property {object | null} map
 * @property {string | null} truth
 */

/** @param {Setting} setting */
const spansOf = ({ extent }) => extent.map(([low, high]) => high - low);

/**
 * The setting after these moves in place of its own, with nothing fitted yet.
 * @param {Setting} setting @param {Move[]} moves
 * @returns {Setting}
 */
function movedSetting(setting, moves) {
  const { hand, live, observed } = setting;
  if (!hand) return setting;
  const parting = hand.moves.findIndex((move, k) => JSON.stringify(move) !== JSON.stringify(moves[k]));
  const shared = parting < 0 ? hand.moves.length : parting;
  const undone = hand.moves.slice(shared).map((move) => ({ ...move, by: move.by.map((step) => -step) }));
  const steps = [...undone, ...moves.slice(shared)];
  /** @param {number[]} place @param {number} own  its side @param {number} [tableRow] @param {number[]} units */
  const shifted = (place, own, tableRow, units = [1, 1]) =>
    steps
      .filter(({ side, row }) => side === own && (row === null || row === tableRow))
      .reduce((at, { by }) => at.map((value, axis) => (axis < by.length ? value + by[hand.columns[axis]] / units[axis] : value)), place);
  const spans = spansOf(setting);
  const points = setting.points.map((point, k) => shifted(point, Number(observed.sides[k]), hand.rows[k], spans));
  const moved = { ...setting, points, truth: null, hand: { ...hand, moves } };
  if (!live) return moved;
  const tableRows = new Map(setting.drawn.map((row, k) => [row, hand.rows[k]]));
  const rows = live.rows.map((row, k) => shifted(row, Number(k >= live.m), tableRows.get(k)));
  return { ...moved, live: setting.blanks.reduce(filledIn, { ...live, rows }), support: supportOf(moved) };
}

/**
 * A column's blank cells hold the median of the others, whose deviation is its unit. As
 * `Variable.features` in Python.
 * @param {Problem} live @param {Setting["blanks"][0]} blank
 * @returns {Problem}
 */
function filledIn(live, { axis, flag, scaled }) {
  const known = Float64Array.from(live.rows.flatMap((row) => (row[flag] ? [] : row[axis]))).sort();
  const median = (known[(known.length - 1) >> 1] + known[known.length >> 1]) / 2;
  const mean = known.reduce((sum, value) => sum + value) / known.length;
  const deviation = Math.sqrt(known.reduce((sum, value) => sum + (value - mean) ** 2, 0) / known.length);
  const rows = live.rows.map((row) => (row[flag] ? row.with(axis, median) : row));
  return { ...live, rows, scale: scaled ? live.scale.with(axis, deviation || 1) : live.scale };
}

/** As `_support` in plots/field.py. @param {Setting} setting */
function supportOf({ points, size, reach }) {
  const flat = points[0].length === 1;
  const near = new Float32Array(flat ? size : size * size);
  const [across, up] = [new Float32Array(size), new Float32Array(size).fill(1)];
  /** @param {Float32Array} line @param {number} share */
  const light = (line, share) => {
    for (let i = 0; i < size; i++) line[i] = Math.exp(-0.5 * ((i / (size - 1) - share) / reach) ** 2);
  };
  for (const point of points) {
    light(across, point[0]);
    if (!flat) light(up, point[1]);
    const [first, last] = [across.findIndex((lit) => lit > 1e-6), across.findLastIndex((lit) => lit > 1e-6)];
    for (let j = 0; j < (flat ? 1 : size); j++) {
      if (up[j] > 1e-6) for (let i = Math.max(first, 0); i <= last; i++) near[j * size + i] += up[j] * across[i];
    }
  }
  return near.map((rows) => 1 - Math.exp((-1.2 * rows) / Math.max(1, points.length / 500)));
}

/**
 * The picture of one split. Cross-validation picks the cell, unless one is given.
 * @param {Setting} setting  with `live` @param {Deal} deal @param {number[] | null} cell
 * @returns {Frame & {fit: Fit}}
 */
function liveFrame(setting, deal, cell = null) {
  const { size, extent } = setting;
  const live = /** @type {Problem} */ (setting.live);
  const fit = Live.fit(live, deal, cell);
  const axes = extent.map(([low, high]) => Array.from({ length: size }, (_, i) => mix(low, high, i / (size - 1))));
  const inP = new Set((live.direction === "q/p" ? deal.y : deal.x).flat());
  const width = `${formatNumber(live.sigmas[fit.cell[0]])}${live.ofMedian ? " × median" : ""}`;
  const spans = spansOf(setting);
  const placed = fit.centers.flatMap((centre, k) => (centre.slice(spans.length).some(Boolean) ? [] : k));
  return {
    fit,
    sides: setting.drawn.map((row) => (inP.has(row) ? 0 : 1)).join(""),
    values: Live.surface(fit, axes),
    detail: `σ = ${width}, λ = ${formatNumber(fit.lam)}`,
    bumps: {
      centres: placed.map((k) => spans.map((span, axis) => (fit.centers[k][axis] - extent[axis][0]) / span)),
      weights: placed.map((k) => fit.coef[k + 1]),
      radii: spans.map((span, axis) => fit.widths[axis] / span),
      constant: fit.coef[0],
      sigma: fit.sigma,
      count: fit.centers.length,
    },
  };
}

/** The test's value, if the fit keeps its cell. @param {Problem} live @param {Fit} fit */
function liveValue(live, fit) {
  // The other direction has a cell of its own.
  if (live.direction === "both") return Live.statistic(live).value;
  const [sigmas, lams] = [[live.sigmas[fit.cell[0]]], [fit.lam]];
  return live.holdout ? Live.statistic({ ...live, sigmas, lams }).value : fit.divergence;
}

/**
 * For a host without Python: the setting after these moves, tuned anew.
 * @param {Setting} setting  with `live` @param {Move[]} moves
 * @returns {Setting}
 */
function liveSetting(setting, moves) {
  const moved = movedSetting(setting, moves);
  const live = /** @type {Problem} */ (moved.live);
  const observed = liveFrame(moved, live.deal);
  const { cell, losses } = observed.fit;
  const all = losses?.flat() ?? [];
  // As `loss_table` in scene.py.
  const shades = losses?.map((row) => row.map((loss) => 0.06 + 0.46 * (all.filter((other) => other > loss).length / all.length) ** 2));
  const inView = moved.points.filter((point) => point.every((share) => share >= 0 && share <= 1)).length;
  return {
    ...moved,
    observed,
    live: { ...live, cell },
    map: setting.map && { ...setting.map, losses, shades, chosen: cell },
    remark: inView < live.rows.length ? `${formatCount(inView)} of ${formatCount(live.rows.length)} rows in view` : "",
  };
}

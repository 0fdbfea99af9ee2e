// @ts-check
// uLSIF for a few columns, by the formulas of lstt_core/ratio/. It has no DOM and no imports.
// All of it is inside one function, so that a worker can be given the function's source.

/**
 * Pooled row numbers: those of each fold of the numerator's sample x and of y, and the centres.
 * @typedef {{x: number[][], y: number[][], centers: number[]}} Deal
 */
/**
 * What `live_problem` writes.
 * @typedef {object} Problem
 * @property {number[][]} rows  the m rows of P and then those of Q, in their own units
 * @property {number} m
 * @property {string} seed  in decimal digits, as it may be too long for a number
 * @property {(number | null)[]} scale  each column's unit; null is its standard deviation
 * @property {number[]} sigmas
 * @property {boolean} ofMedian  whether σ is in median distances
 * @property {number[]} lams
 * @property {number} centers  the most centres
 * @property {number} folds  1 if there is no cross-validation
 * @property {number} relative
 * @property {string} direction
 * @property {boolean} holdout
 * @property {boolean} free  whether any row may change places with any other
 * @property {Deal} deal  of the observed split
 * @property {number[]} cell  the places in `sigmas` and `lams` that Python chose
 */
/**
 * @typedef {object} Fit
 * @property {number[]} cell
 * @property {number} sigma  in the units that the kernel sees, as is `median`
 * @property {number} lam
 * @property {number} median
 * @property {number[]} widths  σ along each column, in the column's units
 * @property {number[][]} centers
 * @property {Float64Array} coef  the intercept first
 * @property {number} divergence  PE
 * @property {number[][] | null} losses  the held-out J, indexed [σ][λ]
 */

function liveFit() {
  /** @typedef {Float64Array} Vector */
  /** @typedef {{first: Vector, second: Vector}} Moments  ĥ, and the lower triangle of Ĥ */
  /** @typedef {{m: number, n: number, first: Vector, ofX: Vector, ofY: Vector}} Fold  the mean of k over x, and Σ kkᵀ */

  // These two are those of numerics/kernels.py and ratio/ulsif.py.
  const MIN_EXPONENT = -100;
  const LOSS_TOLERANCE = 1e-11;
  // Cross-validation drops the features whose square is below this share of the least λ. Under
  // the floor, rounding hides what is left of a feature, and none is dropped.
  const DROPPED_SHARE = 1e-5;
  const DROPPED_FLOOR = 1e-12;

  /** @param {number[]} values */
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

  /** Four sums do not wait for each other. @param {Vector} a @param {Vector} b */
  function dot(a, b, count = a.length) {
    let s0 = 0, s1 = 0, s2 = 0, s3 = 0, i = 0;
    for (; i + 3 < count; i += 4) {
      s0 += a[i] * b[i];
      s1 += a[i + 1] * b[i + 1];
      s2 += a[i + 2] * b[i + 2];
      s3 += a[i + 3] * b[i + 3];
    }
    for (; i < count; i++) s0 += a[i] * b[i];
    return s0 + s1 + s2 + s3;
  }

  /** Adds `weight` times `source` to `target`. @param {Vector} target @param {number} weight @param {Vector} source */
  function add(target, weight, source) {
    for (let i = 0; i < target.length; i++) target[i] += weight * source[i];
  }

  /** `count` vectors of zeros, in one piece of memory. @param {number} count @param {number} size */
  function vectors(count, size) {
    const all = new Float64Array(count * size);
    return Array.from({ length: count }, (_, i) => all.subarray(i * size, (i + 1) * size));
  }

  /** The part of a fit that sees no labels: the scaling, the σ grid and the kernel. @param {Problem} problem */
  function pool({ rows, scale, sigmas: grid, ofMedian }) {
    const units = unitsOf({ rows, scale });
    const squares = vectors(rows.length, rows.length);
    units.forEach((unit, j) => {
      const points = Float64Array.from(rows, (row) => (row[j] - rows[0][j]) / unit);
      squares.forEach((to, i) => {
        for (let k = 0; k < to.length; k++) to[k] += (points[i] - points[k]) * (points[i] - points[k]);
      });
    });
    const median = medianDistance(squares);
    const sigmas = grid.map((sigma) => sigma * (ofMedian ? median : 1));
    /** @type {Vector[][]} */
    const bumps = sigmas.map(() => []);
    /** K(z, centre) at every row, with the σ of that place in the grid. @param {number} place @param {number} center */
    const bump = (place, center) => (bumps[place][center] ??= gaussian(squares[center], sigmas[place]));
    return { units, median, sigmas, bump };
  }

  /** K = exp(−‖z − c‖² / 2σ²), from squared distances. @param {Vector} squares @param {number} sigma */
  function gaussian(squares, sigma) {
    const values = squares.slice();
    const factor = -0.5 / sigma ** 2;
    for (let i = 0; i < values.length; i++) values[i] = Math.exp(Math.max(factor * values[i], MIN_EXPONENT));
    return values;
  }

  /** What each column is divided by. @param {Pick<Problem, "rows" | "scale">} problem */
  const unitsOf = ({ rows, scale }) =>
    scale.map((unit, j) => unit ?? (deviation(rows.map((row) => row[j] - rows[0][j])) || 1));

  /** @param {number[]} values */
  function deviation(values) {
    // Dividing by the largest value first keeps the squares of tiny values from vanishing.
    const reach = Math.max(...values.map(Math.abs)) || 1;
    const middle = mean(values);
    return reach * Math.sqrt(mean(values.map((value) => ((value - middle) / reach) ** 2)));
  }

  /** Among the pairs of rows that differ; 1 if none do. @param {Vector[]} squares */
  function medianDistance(squares) {
    const pairs = new Float64Array((squares.length * (squares.length - 1)) / 2);
    squares.forEach((to, i) => pairs.set(to.subarray(0, i), (i * (i - 1)) / 2));
    const sorted = pairs.sort().subarray(pairs.lastIndexOf(0) + 1);
    const count = sorted.length;
    return count ? (Math.sqrt(sorted[(count - 1) >> 1]) + Math.sqrt(sorted[count >> 1])) / 2 : 1;
  }

  /** k(z) = (1, K(z, c₁), …, K(z, c_b)) at every pooled row. @param {Vector[]} bumps */
  function features(bumps) {
    const table = vectors(bumps[0].length, bumps.length + 1);
    table.forEach((k, i) => {
      k[0] = 1;
      for (let j = 0; j < bumps.length; j++) k[j + 1] = bumps[j][i];
    });
    return table;
  }

  /**
   * Rewrites the vectors in fewer features that give the same fit, and tells how many those are.
   * The penalty does not change when the coefficients are rotated, and the vectors lie almost
   * within a few directions, which Gram–Schmidt finds.
   * @param {Vector[]} table @param {number} lam
   */
  function rotate(table, lam) {
    const tolerance = DROPPED_SHARE * lam;
    const size = table[0].length;
    if (tolerance < DROPPED_FLOOR) return size;
    const along = vectors(table.length, size);
    const left = table.map((k) => dot(k, k));
    /** @type {Vector[]} */
    const axes = [];
    while (axes.length < size) {
      const pivot = left.indexOf(Math.max(...left));
      if (left[pivot] <= tolerance) break;
      const axis = table[pivot].slice();
      // The second pass removes what rounding left of the first.
      axes.forEach((other, j) => add(axis, -along[pivot][j], other));
      for (const other of axes) add(axis, -dot(axis, other), other);
      const length = Math.sqrt(dot(axis, axis));
      for (let j = 0; j < size; j++) axis[j] /= length;
      for (let i = 0; i < table.length; i++) {
        const part = (along[i][axes.length] = dot(table[i], axis));
        left[i] -= part * part;
      }
      axes.push(axis);
    }
    table.forEach((k, i) => k.set(along[i]));
    return axes.length;
  }

  /** The mean of k over some rows. @param {Vector[]} rows */
  function meanOf(rows) {
    const first = new Float64Array(rows[0].length);
    for (const k of rows) add(first, 1 / rows.length, k);
    return first;
  }

  /** The lower triangle of Σ kkᵀ, for the first `size` features. @param {Vector[]} rows @param {number} size */
  function products(rows, size) {
    const columns = vectors(size, rows.length);
    rows.forEach((k, row) => {
      for (let j = 0; j < size; j++) columns[j][row] = k[j];
    });
    const second = new Float64Array((size * (size + 1)) / 2);
    for (let i = 0, at = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) second[at++] = dot(columns[i], columns[j]);
    }
    return second;
  }

  /**
   * ĥ is the mean of k over x, and Ĥ the mean of kkᵀ over y, or over βx + (1 − β)y.
   * @param {Fold[]} folds @param {number} relative
   * @returns {Moments}
   */
  function moments(folds, relative) {
    const m = folds.reduce((rows, fold) => rows + fold.m, 0);
    const n = folds.reduce((rows, fold) => rows + fold.n, 0);
    const first = new Float64Array(folds[0].first.length);
    const second = new Float64Array(folds[0].ofY.length);
    for (const fold of folds) {
      add(first, fold.m / m, fold.first);
      add(second, (1 - relative) / n, fold.ofY);
      if (relative) add(second, relative / m, fold.ofX);
    }
    return { first, second };
  }

  /**
   * The sums of each fold. With `lam`, they are in fewer features, which serve any λ above it.
   * @param {Vector[]} table @param {number[][]} x @param {number[][]} y @param {number} relative
   * @returns {Fold[]}
   */
  function foldSums(table, x, y, relative, lam = 0) {
    const [kx, ky] = [x, y].map((folds) => folds.map((rows) => rows.map((row) => table[row])));
    const means = kx.map(meanOf);
    const size = rotate([...means, ...ky.flat(), ...(relative ? kx.flat() : [])], lam);
    return means.map((first, fold) => ({
      m: x[fold].length,
      n: y[fold].length,
      first: first.subarray(0, size),
      ofX: products(kx[fold], relative ? size : 0),
      ofY: products(ky[fold], size),
    }));
  }

  /**
   * α̂ = (Ĥ + λI)⁻¹ĥ, by Cholesky. `root` is room for the factor.
   * @param {Moments} moments @param {number} lam
   */
  function solve({ first, second }, lam, root = vectors(first.length, first.length)) {
    const coef = first.slice();
    for (let i = 0, at = 0; i < coef.length; i++) {
      const row = root[i];
      for (let j = 0; j < i; j++) row[j] = (second[at++] - dot(row, root[j], j)) / root[j][j];
      row[i] = Math.sqrt(second[at++] + lam - dot(row, row, i));
      coef[i] = (coef[i] - dot(row, coef, i)) / row[i];
    }
    for (let i = coef.length - 1; i >= 0; i--) {
      coef[i] /= root[i][i];
      for (let j = 0; j < i; j++) coef[j] -= root[i][j] * coef[i];
    }
    return coef;
  }

  /** J = ½ αᵀĤα − ĥᵀα, which is ½ mean_y r̂² − mean_x r̂. @param {Moments} moments @param {Vector} coef */
  function loss({ first, second }, coef) {
    let half = 0;
    for (let i = 0, at = 0; i < coef.length; i++) {
      for (let j = 0; j < i; j++) half += second[at++] * coef[i] * coef[j];
      half += (second[at++] * coef[i] * coef[i]) / 2;
    }
    return half - dot(first, coef);
  }

  /**
   * For each λ, the loss on each fold of a fit to all the others, averaged over the folds.
   * @param {Vector[]} table @param {Deal} deal @param {Problem} problem
   */
  function heldOutLosses(table, { x, y }, { lams, relative }) {
    const folds = foldSums(table, x, y, relative, Math.min(...lams));
    const root = vectors(folds[0].first.length, folds[0].first.length);
    const losses = folds.map((fold) => {
      const training = moments(folds.filter((other) => other !== fold), relative);
      const heldOut = moments([fold], relative);
      return lams.map((lam) => loss(heldOut, solve(training, lam, root)));
    });
    return lams.map((_, place) => mean(losses.map((own) => own[place])));
  }

  /** The least loss. Of cells that tie, the first wins. @param {number[][]} losses */
  function choose(losses) {
    let best = Infinity;
    let cell = [0, 0];
    losses.forEach((row, i) => {
      const least = Math.min(...row);
      if (least < best - LOSS_TOLERANCE) [best, cell] = [least, [i, row.indexOf(least)]];
    });
    return cell;
  }

  /**
   * The fit to one split. Cross-validation picks the cell, unless one is given. To fit many
   * splits of the same rows, hand in their `pool`.
   * @param {Problem} problem @param {Deal} deal @param {number[] | null} cell
   * @returns {Fit}
   */
  function fit(problem, deal = problem.deal, cell = null, pooled = pool(problem)) {
    const { lams, relative } = problem;
    /** @param {number} place */
    const tableAt = (place) => features(deal.centers.map((center) => pooled.bump(place, center)));
    const tuning = !cell && deal.x.length > 1;
    const losses = tuning ? pooled.sigmas.map((_, i) => heldOutLosses(tableAt(i), deal, problem)) : null;
    cell ??= losses ? choose(losses) : [0, 0];
    const [sigma, lam] = [pooled.sigmas[cell[0]], lams[cell[1]]];
    const whole = moments(foldSums(tableAt(cell[0]), [deal.x.flat()], [deal.y.flat()], relative), relative);
    const coef = solve(whole, lam);
    // The intercept makes Ĥ's first column the mean of k.
    const overY = coef.map((_, i) => whole.second[(i * (i + 1)) / 2]);
    return {
      cell,
      sigma,
      lam,
      median: pooled.median,
      widths: pooled.units.map((unit) => unit * sigma),
      centers: deal.centers.map((row) => problem.rows[row]),
      coef,
      // PE = ½ mean_x r̂ − mean_y r̂ + ½
      divergence: dot(whole.first, coef) / 2 - dot(overY, coef) + 0.5,
      losses,
    };
  }

  /**
   * The test's value for one split. Under the direction "both", the design must be free.
   * @param {Problem} problem @param {Deal} deal
   */
  function statistic(problem, deal = problem.deal, pooled = pool(problem)) {
    const deals = [deal];
    if (problem.direction === "both") {
      const dealt = deal.y[0].flatMap((_, card) => deal.y.flatMap((fold) => fold[card] ?? []));
      deals.push({ x: deal.y, y: deal.x, centers: dealt.slice(0, problem.centers) });
    }
    const fits = deals.map((one) => fit(problem, one, null, pooled));
    const values = fits.map(({ losses, divergence }) =>
      problem.holdout && losses ? -Math.min(...losses.flat()) - 0.5 : divergence,
    );
    return { value: Math.max(...values), cell: fits[0].cell };
  }

  /**
   * r̂ on a grid, at the index `iy * xs.length + ix`. The kernel is a product over the axes, so a
   * centre needs one exponential for each grid line, and none for each crossing.
   * @param {Fit} fit @param {ArrayLike<number>[]} axes  of the first columns; any others are held at 0
   */
  function surface({ centers, widths, coef }, axes) {
    const [across, up = [new Float64Array(centers.length).fill(1)], ...held] = widths.map((width, j) =>
      Array.from(axes[j] ?? [0], (place) => {
        const squares = new Float64Array(centers.length);
        for (let c = 0; c < squares.length; c++) squares[c] = (place - centers[c][j]) ** 2;
        return gaussian(squares, width);
      }),
    );
    const weights = coef.slice(1).map((weight, c) => held.reduce((rest, [bumps]) => rest * bumps[c], weight));
    const values = new Float32Array(across.length * up.length);
    up.forEach((heights, iy) => {
      for (let c = 0; c < heights.length; c++) heights[c] *= weights[c];
      across.forEach((bumps, ix) => (values[iy * across.length + ix] = coef[0] + dot(heights, bumps)));
    });
    return values;
  }

  /** r̂ at one point. @param {Fit} fit @param {number[]} point */
  const at = (fit, point) => surface(fit, point.map((value) => [value]))[0];

  return { unitsOf, pool, fit, statistic, surface, at };
}

const Live = liveFit();

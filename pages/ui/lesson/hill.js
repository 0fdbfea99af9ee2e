// @ts-check
// The lesson's running example: its true curves, its fits, and the one judge of a fit. No DOM.

/**
 * @typedef {object} HillSetting  `HILL_SETTING` of lesson/example.py
 * @property {number} shift  of P's mean, at the effect 1
 * @property {number} narrowing  of P's standard deviation, at the effect 1
 * @property {number[]} reach  the ends of the axis
 */

class LessonHill {
  // A good fit is at most this share as far from the true ratio as the flat line 1 is.
  static NEAR = 0.4;
  // Judged by eye, as shares of the true hill's height.
  static PEAK = 0.075; // a peak that shows
  static FLAT = 0.4; // the rise of a curve that looks flat
  static LOW = 0.85; // the top of a curve that is too low

  /** Q is the standard normal, and P is a narrower one to its right. @param {HillSetting} setting */
  constructor({ shift, narrowing, reach: [low, high] }, effect = 1) {
    const [mean, deviation] = [shift * effect, 1 - narrowing * effect];
    const normal = (/** @type {number} */ z) => Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
    this.mean = mean;
    this.deviation = deviation;
    this.step = (high - low) / 350;
    this.axis = Array.from({ length: 351 }, (_, i) => low + i * this.step);
    this.p = this.axis.map((z) => normal((z - mean) / deviation) / deviation);
    this.q = this.axis.map(normal);
    this.ratio = this.p.map((p, i) => p / this.q[i]);
    const room = 2 - deviation ** 2;
    this.divergence = (Math.exp(mean ** 2 / room) / (deviation * Math.sqrt(room)) - 1) / 2;
  }

  /** The rows of the effect 0, with those of P moved to this effect. @param {Problem} problem */
  moved(problem) {
    const rows = problem.rows.map(([z], row) => [row < problem.m ? this.mean + this.deviation * z : z]);
    return { ...problem, rows };
  }

  /** @param {Fit} fit */
  curve(fit) {
    return [...Live.surface(fit, [this.axis])];
  }

  /** The root mean square distance from the true ratio, over Q. @param {number[]} curve */
  distance(curve) {
    return Math.sqrt(curve.reduce((sum, r, i) => sum + (r - this.ratio[i]) ** 2 * this.q[i] * this.step, 0));
  }

  /** J = ½ mean_Q r̂² − mean_P r̂, on the rows that were fitted. @param {Fit} fit @param {Problem} problem */
  static loss(fit, { rows, m }) {
    const ratios = Live.surface(fit, [rows.map(([z]) => z)]);
    return ratios.reduce((sum, r, row) => sum + (row < m ? -r / m : r ** 2 / 2 / (rows.length - m)), 0);
  }

  /** How often the curve rises and then falls by at least `least`. @param {number[]} curve @param {number} least */
  static peaks(curve, least) {
    let [count, rising, extreme] = [0, false, curve[0]];
    for (const value of curve) {
      extreme = rising ? Math.max(extreme, value) : Math.min(extreme, value);
      if (Math.abs(value - extreme) < least) continue;
      if (rising) count++;
      [rising, extreme] = [!rising, value];
    }
    return count;
  }

  /** A name for the curve, and why it has it, with the slider that mends it. @param {number[]} curve */
  judge(curve) {
    const { NEAR, PEAK, FLAT, LOW } = LessonHill;
    const [top, height] = [Math.max(...curve), Math.max(...this.ratio)];
    const peaks = LessonHill.peaks(curve, PEAK * height);
    const near = this.distance(curve) <= NEAR * Math.sqrt(2 * this.divergence);
    const heights = `Its top is ${top.toFixed(1)}, and the true top is ${height.toFixed(1)}.`;
    if (near && peaks === 1) return ["A good fit", "The curve follows the true ratio, and ignores most of the noise."];
    if (near) return ["A good fit", "The curve is near the true ratio, although it follows a little of the noise."];
    if (peaks > 1 && top > height) {
      return ["Overfit", `The curve follows the noise in these rows: it has ${peaks} peaks, and the true ratio has one. Raise σ or λ.`];
    }
    if (top - Math.min(...curve) < FLAT * height) return ["Underfit", "The penalty makes the curve almost flat. Lower λ."];
    if (peaks > 1) return ["Too narrow", `The curve has ${peaks} small peaks, and the true ratio has one. Raise σ.`];
    if (top < LOW * height) return ["Underfit", `The curve is too low. ${heights} Lower λ or σ.`];
    if (top > height / LOW) return ["Overfit", `The curve is too high. ${heights} Raise λ.`];
    return ["Nearly", "The curve has the right height, but not the right shape. Try another σ or λ."];
  }
}

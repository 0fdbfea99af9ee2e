// @ts-check
// The test on dragged rows, in the form in which plots/playback/script.py hands a run to the player.

/** @typedef {{low: number, high: number, bins: number, peak: number, log: boolean}} NullAxes */
/** @typedef {{observed: number, values: number[], cells: number[][], reach: (count: number) => Promise<unknown>}} NullSource */

// The histogram's axes are set from this many values, and more are handed over in batches.
const RERUN_PILOT = 40;
const RERUN_BATCH = 4;

/** @param {number[]} values @param {number[]} shares */
function quantiles(values, shares) {
  const sorted = Float64Array.from(values).sort();
  const places = shares.map((share) => share * (sorted.length - 1));
  return places.map((place) => mix(sorted[Math.floor(place)], sorted[Math.ceil(place)], place % 1));
}

/**
 * As `null_axes` in plots/null.py.
 * @param {number[]} pilot @param {number} observed @param {number} total @param {string} axis
 * @returns {NullAxes}
 */
function nullAxes(pilot, observed, total, axis) {
  const [low, middle, high] = quantiles(pilot, [0.05, 0.5, 0.95]);
  const positive = pilot.filter((value) => value > 1e-10);
  const allowed = positive.length >= 0.97 * pilot.length && high > low;
  const log = allowed && (axis === "log" || (axis === "auto" && high - middle >= 4 * (middle - low)));
  /** @param {number} value */
  const along = (value) => (log ? Math.log10(Math.max(value, Math.min(...positive))) : value);
  return { ...spanOfNull(pilot.map(along), along(observed), total), log };
}

/** As `_axes` there. @param {number[]} pilot @param {number} observed @param {number} total */
function spanOfNull(pilot, observed, total) {
  const [least, first, middle, last, most] = quantiles(pilot, [0, 0.03, 0.5, 0.95, 1]);
  const margin = 0.6 + 20 / pilot.length;
  const slack = 0.15 * (last - first);
  let high = Math.max(last + margin * (last - middle), Math.min(most, last + 2.5 * (last - middle)));
  let low = Math.max(Math.min(first - margin * (middle - first), Math.max(least, first - slack)), least - slack);
  const size = Math.max(1, Math.abs(middle));
  if (high - low <= 1e-9 * size) {
    const half = Math.max(most - least, Math.abs(observed - middle), 1e-3 * size);
    [low, high] = [middle - half, middle + half];
  }
  const width = high - low;
  if (low - width <= observed && observed <= high + width) {
    [low, high] = [Math.min(low, observed - 0.06 * width), Math.max(high, observed + 0.1 * width)];
  }
  const bins = Math.floor(clamp(1.5 * Math.sqrt(total), 16, 56));
  const counts = new Array(bins).fill(0);
  for (const value of pilot) counts[Math.floor(clamp(((value - low) / (high - low)) * bins, 0, bins - 1))]++;
  return { low, high, bins, peak: Math.min(total, Math.ceil((1.15 * Math.max(...counts) * total) / pilot.length)) };
}

/** A familiar test is quick, so it needs no worker. @param {Problem} problem @param {string} key @returns {NullSource} */
function familiarNull(problem, key) {
  const statistic = LiveFamiliar[key](problem);
  /** @param {number} index */
  const valueOf = (index) => statistic(LiveShuffles.order(problem, index));
  /** @type {number[]} */
  const values = [];
  /** @param {number} count */
  const reach = async (count) => {
    await pause(0);
    while (values.length < count) values.push(valueOf(values.length + 1));
  };
  return { observed: valueOf(0), values, cells: [], reach };
}

/**
 * The frames after `start`, as soon as there are a few.
 * @param {NullSource} source @param {string} name  of the statistic @param {StageValues} stage @param {number} start
 */
async function rerunChunk(source, name, { config: { total, level }, look, verdicts, decides }, start) {
  await source.reach(Math.min(total, Math.max(RERUN_PILOT, start + RERUN_BATCH)));
  const { values, observed } = source;
  const soFar = values.slice(start).map((_, k) => values.slice(0, start + k + 1));
  const pvalue = soFar.map((own) => LiveShuffles.pvalue(own, observed));
  /** As `threshold` in permutation/pvalue.py. @param {number[]} own */
  const threshold = (own) => {
    const nearest = Math.round(level * (own.length + 1));
    const rank = nearest / (own.length + 1) <= level ? nearest : nearest - 1;
    return rank ? Float64Array.from(own).sort()[own.length - rank] : null;
  };
  const p = LiveShuffles.pvalue(values, observed);
  const rounded = Number(p.toPrecision(3));
  const ending = {
    verdict: verdicts[Number(p <= level)],
    pvalue: String(rounded <= level === p <= level ? rounded : p),
    rejected: decides && p <= level,
    shuffled: "",
    reason: "",
    uncertainty: "",
    notes: [],
  };
  return {
    name,
    observed,
    axes: { [look.axis]: nullAxes(values.slice(0, RERUN_PILOT), observed, total, look.axis) },
    value: values.slice(start),
    cell: source.cells.slice(start),
    extreme: values.slice(start).map((value) => Number(LiveShuffles.isExtreme(value, observed))),
    pvalue,
    threshold: soFar.map(threshold),
    ending: values.length === total ? ending : null,
  };
}

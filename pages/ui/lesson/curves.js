// @ts-check
// The pictures of the cards on the ratio, the model, tuning and PE. They follow the sliders.

/**
 * @typedef {object} CurvesData
 * @property {keyof typeof CARDS} card
 * @property {HillSetting} hill
 * @property {Knob[]} knobs
 * @property {Problem} problem  with the rows of the effect 0
 */
/** @typedef {{width: number, height: number, em: number}} Room */
/** @typedef {(room: Room) => LessonPlot[]} Drawing */
/**
 * A card's figures, which are made once, and for each place of its sliders their drawings and words.
 * @typedef {{figures: HTMLElement[], show: (...values: number[]) => {drawings: (Drawing | null)[], words: string[]}, close?: () => void}} LiveCard
 */

// Ratios are drawn on one fixed scale, so that the picture holds still while a slider moves.
const RATIO_AXIS = { range: [-1, 4.2], title: "ratio", ticks: [-1, 0, 1, 2, 3, 4] };
const ROW_NAMES = { "row p": "P", "row q": "Q" };
const GOLDEN = 0.618034;

/** @param {number} value */
const fixed = (value, digits = 2) => value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");

/** @param {LessonHill} hill */
const valueAxis = ({ axis }) => ({
  range: [axis[0], axis[axis.length - 1]],
  title: "measured value",
  ticks: [-3, -2, -1, 0, 1, 2, 3],
});

/** @param {string} label @param {Record<string, string>} names */
const figure = (label, names) =>
  element("figure", {}, plotLegend(names), svgNode("svg", { class: "plot", role: "img", "aria-label": label }));

/** Shades between a ratio and 1, in the colour of the side that is more common there.
 * @param {LessonPlot} plot @param {number[]} axis @param {number[]} ratio */
function shadeGap(plot, axis, ratio) {
  plot.line("area p", axis, ratio.map((r) => Math.max(r, 1)), 1);
  plot.line("area q", axis, ratio.map((r) => Math.min(r, 1)), 1);
  plot.line("one", axis, axis.map(() => 1));
}

/** Curves on the ratio's scale with the true one, above a strip that holds the rows.
 * @param {LessonHill} hill @param {Problem} problem @param {(plot: LessonPlot) => void} draw @returns {Drawing} */
const overRows = (hill, { rows, m }, draw) => ({ width, height, em }) => {
  const [x, floor] = [valueAxis(hill), height - 3 * em];
  const above = new LessonPlot([3.2 * em, 0, width, 0.85 * floor], { range: x.range }, RATIO_AXIS);
  const strip = new LessonPlot([3.2 * em, 0.87 * floor, width, floor], x, { range: [-1, 1] });
  const spread = rows.map(([z], row) => [z, 0.2 + 0.6 * ((row * GOLDEN) % 1) - Number(row >= m)]);
  const size = Math.min(2.6, width / 220);
  strip.dots("row p", spread.slice(0, m), size);
  strip.dots("row q", spread.slice(m), size);
  draw(above);
  above.line("truth", hill.axis, hill.ratio);
  return [above, strip];
};

/** @param {CurvesData} data @returns {LiveCard} */
function ratioCard(data) {
  const names = { "density p": "density p", "density q": "density q", ratio: "ratio r = p/q" };
  return {
    figures: [figure("The densities p and q above their ratio", names)],
    show(effect) {
      const hill = new LessonHill(data.hill, effect);
      const { axis, ratio } = hill;
      /** @type {Drawing} */
      const drawing = ({ width, height, em }) => {
        const [x, floor] = [valueAxis(hill), height - 3 * em];
        const density = { range: [0, 1.05], title: "density", ticks: [0, 0.5, 1] };
        const above = new LessonPlot([3.2 * em, 0.3 * em, width, 0.44 * floor], { range: x.range }, density);
        const below = new LessonPlot([3.2 * em, 0.5 * floor, width, floor], x, { range: [0, 3.8], title: "ratio", ticks: [0, 1, 2, 3] });
        for (const side of /** @type {const} */ (["p", "q"])) {
          above.line(`area faint ${side}`, axis, hill[side], 0);
          above.line(`density ${side}`, axis, hill[side]);
        }
        shadeGap(below, axis, ratio);
        below.line("ratio", axis, ratio);
        return [above, below];
      };
      const top = Math.max(...ratio);
      const peak = `The highest ratio is **${fixed(top)}**. Values near ${fixed(axis[ratio.indexOf(top)], 1)} are ${fixed(top)} times as common in P as in Q.`;
      const flat = "**P equals Q, and the ratio is 1 everywhere.** So we can ask our question in a new way: is the ratio flat?";
      return { drawings: [drawing], words: [effect ? peak : flat] };
    },
  };
}

/** @param {CurvesData} data @returns {LiveCard} */
function modelCard(data) {
  const hill = new LessonHill(data.hill);
  const [sigmas, lams] = data.knobs.map(({ values }) => values);
  const problem = { ...hill.moved(data.problem), sigmas, lams };
  const pooled = Live.pool(problem);
  const names = { bump: "bumps", fit: "their sum, the fit", truth: "true ratio", ...ROW_NAMES };
  return {
    figures: [figure("Bumps, their sum and the true ratio", names)],
    show(sigma, lam) {
      const fit = Live.fit(problem, problem.deal, [sigmas.indexOf(sigma), lams.indexOf(lam)], pooled);
      const curve = hill.curve(fit);
      const drawing = overRows(hill, problem, (plot) => {
        plot.line("bump", hill.axis, hill.axis.map(() => fit.coef[0]));
        fit.centers.forEach((center, j) =>
          plot.line("bump", hill.axis, hill.curve({ ...fit, centers: [center], coef: Float64Array.of(0, fit.coef[j + 1]) })),
        );
        plot.line("fit", hill.axis, curve);
      });
      const [name, why] = hill.judge(curve);
      const [loss, distance] = [LessonHill.loss(fit, problem), hill.distance(curve)].map((value) => fixed(value));
      const figures = `Loss on these rows: **${loss}**. Distance from the true ratio: **${distance}**. For both, lower is better.`;
      return { drawings: [drawing], words: [`**${name}.** ${why}`, figures] };
    },
  };
}

/** @param {CurvesData} data @returns {LiveCard} */
function tuningCard(data) {
  const hill = new LessonHill(data.hill);
  const problem = hill.moved(data.problem);
  const { sigmas, lams } = problem;
  const pooled = Live.pool(problem);
  const chosen = Live.fit(problem, problem.deal, null, pooled);
  const losses = chosen.losses ?? [];
  // Losses span orders of magnitude, so the shade shows the share of cells that are worse.
  const all = losses.flat();
  const shades = losses.map((row) => row.map((loss) => 0.06 + 0.46 * (all.filter((other) => other > loss).length / all.length) ** 2));
  const svg = svgNode("svg", { class: "cells", role: "group", "aria-label": "The held-out loss of each σ and λ" });
  const take = (/** @type {number[]} */ cell) => data.knobs.forEach((knob, i) => Knobs.set(knob, cell[i]));
  const map = new CvMap(svg, { sigmas, lams, losses, shades, chosen: chosen.cell, across: "width σ" }, take);
  dragOverCells(svg, take);
  const names = { fit: "chosen", own: "preview (yours)", truth: "true ratio", ...ROW_NAMES };
  /** @param {string} who @param {Fit} fit */
  const judged = (who, fit) => {
    const curve = hill.curve(fit);
    const [[name], distance] = [hill.judge(curve), fixed(hill.distance(curve))];
    const words = `${who} chose σ = ${fit.sigma}, λ = ${fit.lam}. **${name}**: its distance from the truth is ${distance}.`;
    return { curve, words, distance: Number(distance), good: name === "A good fit" };
  };
  const theirs = judged("Cross-validation", chosen);
  return {
    figures: [
      element("figure", {}, element("figcaption", {}, "Held-out loss (lower is better)"), svg),
      figure("The fit that cross-validation chose, and yours", names),
    ],
    show(sigma, lam) {
      const cell = [sigmas.indexOf(sigma), lams.indexOf(lam)];
      const yours = judged("You", Live.fit(problem, problem.deal, cell, pooled));
      map.update({ preview: cell });
      const drawing = overRows(hill, problem, (plot) => {
        plot.line("fit", hill.axis, theirs.curve);
        plot.line("own", hill.axis, yours.curve);
      });
      const outcome = ["You win.", "It is a tie.", "Cross-validation wins."][1 + Math.sign(yours.distance - theirs.distance)];
      const misled = theirs.good ? "" : " Cross-validation sees only the rows, and by chance these rows misled it.";
      return { drawings: [null, drawing], words: [theirs.words, yours.words, `**${outcome}**${misled}`] };
    },
    close: () => map.destroy(),
  };
}

/** @param {CurvesData} data @returns {LiveCard} */
function divergenceCard(data) {
  const effects = data.knobs[0].values;
  const hills = effects.map((effect) => new LessonHill(data.hill, effect));
  // All effects share their randomness, so the rows only slide.
  const fits = hills.map((hill) => Live.fit(hill.moved(data.problem)));
  return {
    figures: [
      figure("The fit's distance from 1", { fit: "fit", truth: "true ratio", ...ROW_NAMES }),
      figure("Estimated and true PE", { row: "estimate", truth: "true PE" }),
    ],
    show(effect) {
      const [hill, fit] = [hills[effects.indexOf(effect)], fits[effects.indexOf(effect)]];
      const gap = overRows(hill, hill.moved(data.problem), (plot) => {
        shadeGap(plot, hill.axis, hill.curve(fit));
        plot.line("fit", hill.axis, hill.curve(fit));
      });
      /** @type {Drawing} */
      const sweep = ({ width, height, em }) => {
        const dots = fits.map(({ divergence }, i) => [effects[i], divergence]);
        const heights = [0, 1, ...dots.map(([, value]) => value)];
        const range = [Math.min(...heights) - 0.08, Math.max(...heights) + 0.08];
        const x = { range: [-0.1, effects[effects.length - 1] + 0.1], title: "how far P is from Q", ticks: [0, 0.5, 1, 1.5] };
        const plot = new LessonPlot([3.2 * em, 0, width, height - 3 * em], x, { range, title: "PE", ticks: roundTicks(range[0], range[1], 5) });
        plot.line("truth", effects, hills.map(({ divergence }) => divergence));
        plot.dots("row", dots, 3.5);
        plot.dots("ring", [[effect, fit.divergence]], 8);
        return [plot];
      };
      const figures = `Estimated PE: **${fixed(fit.divergence, 3)}**. True PE: **${fixed(hill.divergence, 3)}**.`;
      const remark = "P equals Q, but the estimate is not 0. How large must it be, before we believe that P and Q differ?";
      return { drawings: [gap, sweep], words: effect ? [figures] : [figures, remark] };
    },
  };
}

const CARDS = { ratio: ratioCard, model: modelCard, tuning: tuningCard, divergence: divergenceCard };
/** @type {WeakMap<ShadowRoot, () => void>} */
const closers = new WeakMap();

/** @param {{parentElement: ShadowRoot, data: CurvesData}} component */
export default function ({ parentElement, data }) {
  closers.get(parentElement)?.();
  const [figures, finding] = /** @type {HTMLElement} */ (parentElement.querySelector(".curves")).children;
  const card = CARDS[data.card](data);
  figures.replaceChildren(...card.figures);
  const draw = () => {
    if (!figures.clientWidth) return;
    const { drawings, words } = card.show(...data.knobs.map(Knobs.value));
    // The words come first, because they may change the room that is left.
    finding.replaceChildren(...words.map(boldSentence));
    figures.querySelectorAll("figure > svg").forEach((svg, i) => {
      const room = { width: svg.clientWidth, height: svg.clientHeight, em: parseFloat(getComputedStyle(svg).fontSize) };
      const plots = drawings[i]?.(room);
      if (plots) svg.replaceChildren(...plots.map((plot) => plot.node));
    });
  };
  // A slider can report several times in one frame, and a cell of the map moves two.
  let frame = 0;
  const unwatch = Knobs.watch(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  // An observer also calls back once when it starts.
  const resizer = new ResizeObserver(draw);
  resizer.observe(figures);
  const close = () => {
    unwatch();
    resizer.disconnect();
    card.close?.();
  };
  closers.set(parentElement, close);
  return close;
}

// @ts-check
// One mystery pair of Practice: its tests, its pictures, and what is said of a student's answer.

/**
 * @typedef {object} MysteryPair
 * @property {"equal" | "tiny" | "clear"} kind
 * @property {string} truth
 * @property {string} advice
 * @property {Problem} problem
 * @property {Record<string, string>} links  for each test, the query that repeats its run
 */
/** @typedef {{seed: string, shuffles: number, level: number, pairs: MysteryPair[]}} PracticeSheet */
/** @typedef {{observed: number, values: number[]}} MysteryRun */
/**
 * What is stored of a pair. Each field is set at its own step, in this order.
 * @typedef {object} MysteryAnswer
 * @property {string} [guess]
 * @property {string} [test]
 * @property {MysteryRun} [run]
 * @property {string} [conclusion]
 * @property {string} [reason]
 * @property {boolean} [committed]
 * @property {string} [learnt]
 */

/** @type {Record<string, string>} */
const MYSTERY_GUESSES = { same: "Same", different: "Different" };
/** @type {Record<string, string>} */
const MYSTERY_CONCLUSIONS = {
  reject: "I reject the null hypothesis: P and Q differ.",
  keep: "I do not reject it: no difference was detected.",
  equal: "The test shows that P equals Q.",
};
/** @type {Record<string, {title: string, about: string, statistic: string}>} */
const MYSTERY_TESTS = {
  means: { title: "Difference of means", about: "It compares the two centres, as a t-test does.", statistic: "Distance between the means" },
  ks: { title: "Kolmogorov–Smirnov test", about: "It compares the distributions of one column at a time.", statistic: "Largest gap" },
  classic: { title: "Least-squares test", about: "It is the test of this lesson. It uses both columns together.", statistic: "PE" },
};

class Mystery {
  /** The test on Python's own shuffles. `onProgress` is given the run so far.
   * @param {Problem} problem @param {string} test @param {number} total @param {(run: MysteryRun) => void} onProgress
   * @returns {{stop: () => void, done: Promise<MysteryRun>}} */
  static start(problem, test, total, onProgress) {
    if (test === "classic") {
      const run = new LiveNull(problem, total, onProgress);
      return { stop: () => run.stop(), done: run.done.then(() => ({ observed: run.observed, values: run.values })) };
    }
    const statistic = LiveFamiliar[test](problem);
    const [observed, ...values] = Array.from({ length: total + 1 }, (_, i) => statistic(LiveShuffles.order(problem, i)));
    return { stop() {}, done: Promise.resolve({ observed, values }) };
  }

  /** @param {MysteryRun} run */
  static pvalue = ({ observed, values }) => LiveShuffles.pvalue(values, observed);

  /** @param {MysteryRun} run */
  static result(run) {
    const reached = run.values.filter((value) => LiveShuffles.isExtreme(value, run.observed)).length;
    return `${reached} of ${run.values.length} shuffles reached the observed value, so **p\u00a0=\u00a0${Mystery.pvalue(run)}**.`;
  }

  /** Whether the eye, the test and the conclusion were right, and the sentences that say so.
   * @param {MysteryPair} pair @param {MysteryAnswer} answer @param {number} level */
  static outcome({ kind, truth, advice }, { guess, run, conclusion }, level) {
    const p = run ? Mystery.pvalue(run) : 1;
    const [differ, rejected] = [kind !== "equal", p <= level];
    const right = {
      eye: (guess === "different") === differ,
      test: rejected === differ,
      conclusion: conclusion === (rejected ? "reject" : "keep"),
    };
    const ofTest = differ
      ? ["The test missed the difference. That is a **Type II error**.", "The test found the difference."]
      : ["The test gave a false alarm. That is a **Type I error**.", "The test was right not to reject."];
    const rule = rejected ? `${p} is at most ${level}, so you reject` : `${p} is above ${level}, so you do not reject`;
    const words = [
      `**${{ equal: "P equals Q.", tiny: "P and Q differ, but only a little.", clear: "P and Q differ." }[kind]}** ${truth} ${kind === "equal" && guess === "same" ? "" : advice}`,
      `Your guess was ${right.eye ? "right" : "wrong"}. ${ofTest[Number(right.test)]}`,
      `Your conclusion **${right.conclusion ? "follows" : "does not follow"}** from the p-value: ${rule} the null hypothesis.`
        + (conclusion === "equal" ? " A test can never show that P equals Q." : ""),
    ];
    return { right, words };
  }

  /** @param {MysteryPair[]} pairs @param {MysteryAnswer[]} answers @param {number} level */
  static score(pairs, answers, level) {
    const marks = pairs.flatMap((pair, i) => (answers[i].committed ? [Mystery.outcome(pair, answers[i], level).right] : []));
    const [eye, test, conclusion] = /** @type {const} */ (["eye", "test", "conclusion"]).map((of) => marks.filter((mark) => mark[of]).length);
    return `Finished pairs: **${marks.length} of ${pairs.length}**. Right guesses: **${eye}**. Right decisions by the test: **${test}**. Conclusions that follow from the p-value: **${conclusion}**.`;
  }

  /** @param {string} label @param {Record<string, string>} names @param {LessonPlot} plot @param {number[]} size */
  static figure(label, names, plot, size) {
    const svg = svgNode("svg", { class: "plot", role: "img", "aria-label": label, viewBox: `0 0 ${size.join(" ")}` });
    svg.append(plot.node);
    return element("figure", {}, plotLegend(names), svg);
  }

  /** Both samples, with equal units on both axes. @param {Problem} problem */
  static clouds({ rows, m }) {
    const ends = [0, 1].map((j) => [Math.min, Math.max].map((end) => end(...rows.map((row) => row[j]))));
    const reach = 0.54 * Math.max(...ends.map(([low, high]) => high - low));
    const [x, y] = ends.map(([low, high]) => ({ range: [(low + high) / 2 - reach, (low + high) / 2 + reach] }));
    const plot = new LessonPlot([0, 0, 400, 400], x, y);
    plot.path("grid", "M.5 .5H399.5V399.5H.5z");
    plot.dots("row p", rows.slice(0, m), 4);
    plot.dots("row q", rows.slice(m), 4);
    return Mystery.figure("Two samples as clouds of points", { "row p": "P", "row q": "Q" }, plot, [400, 400]);
  }

  /** @param {MysteryRun} run @param {string} test */
  static histogram({ observed, values }, test) {
    const BINS = 30;
    const sorted = [...values].sort((a, b) => a - b);
    // A few far-out shuffles would squeeze the rest, so they count in the end bars.
    const [first, last] = [0.02, 0.97].map((share) => sorted[Math.floor(share * sorted.length)]);
    const low = Math.min(0, first, observed);
    const width = (1.1 * (Math.max(last, observed) - low)) / BINS || 1;
    /** @param {number[]} some */
    const counted = (some) => {
      const bins = some.map((value) => Math.min(Math.max(Math.floor((value - low) / width), 0), BINS - 1));
      return Array.from({ length: BINS }, (_, bin) => bins.filter((at) => at === bin).length);
    };
    const [all, below] = [values, values.filter((value) => !LiveShuffles.isExtreme(value, observed))].map(counted);
    const [high, top] = [low + BINS * width, 1.1 * Math.max(10, ...all)];
    const x = { range: [low, high], title: `${MYSTERY_TESTS[test].statistic} after shuffling`, ticks: roundTicks(low, high, 5) };
    const plot = new LessonPlot([14, 0, 386, 105], x, { range: [0, top] });
    all.forEach((count, bin) => {
      const edges = [low + (bin + 0.05) * width, low + (bin + 0.95) * width];
      plot.line("area below", edges, [below[bin], below[bin]], 0);
      plot.line("area reaching", edges, [count, count], below[bin]);
    });
    plot.line("observed", [observed, observed], [0, top]);
    const names = { observed: "observed", "area below": "shuffles below it", "area reaching": "at or above it" };
    return Mystery.figure("The null distribution and the observed value", names, plot, [400, 145]);
  }
}

// @ts-check
// One square for each experiment of a simulation. A finished one is a button that opens it.

/**
 * @typedef {{title: string, differ: boolean, pvalues: number[], likely: number[]}} TallyArm
 * @typedef {{name: string, trials: number, level: number, arms: TallyArm[]}} TallyData
 */

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** An empty panel. Its squares are one stop for Tab, and the arrow keys move among them.
 * @param {number} trials @param {(trial: number) => void} open */
function emptyPanel(trials, open) {
  const squares = element("div", { className: `squares of-${trials}`, role: "toolbar" });
  for (let trial = 0; trial < trials; trial++) {
    const square = element("button", { type: "button", tabIndex: trial ? -1 : 0 });
    square.onclick = () => open(trial);
    square.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      const across = Number(getComputedStyle(squares).getPropertyValue("--across"));
      const move = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
      if (!move) return;
      event.preventDefault();
      squares.children[trial + move]?.focus();
    };
    squares.append(square);
  }
  const [rate, key, doubt] = ["rate", "key", "doubt"].map((className) => element("p", { className }));
  return element("figure", {}, element("figcaption"), rate, squares, key, doubt);
}

/** The squares stay the same nodes, so that a click or the focus outlasts the next results.
 * @param {Element} panel @param {TallyArm} arm @param {number} level */
function fill(panel, { title, differ, pvalues, likely }, level) {
  const [caption, rate, squares, key, doubt] = panel.children;
  const [kind, loud, quiet] = differ ? ["found", "found", "missed"] : ["alarm", "false alarms", "no alarm"];
  const [done, rejected] = [pvalues.length, pvalues.filter((p) => p <= level).length];
  caption.textContent = title;
  rate.replaceChildren(element("b", {}, done ? percent(rejected / done) : "?"), ` ${loud}`);
  squares.ariaLabel = `The experiments of "${title}"`;
  [...squares.children].forEach((square, trial) => {
    const p = pvalues[trial];
    const [className, outcome] = p <= level ? [kind, differ ? loud : "false alarm"] : ["quiet", quiet];
    const state = trial < done ? `p = ${p}, ${outcome}` : "not run yet";
    const look = { className: trial < done ? className : "", disabled: trial >= done };
    Object.assign(square, look, { title: `Experiment ${trial + 1}: ${state}` });
  });
  key.replaceChildren(
    element("span", {}, element("i", { className: kind }), `${loud}: ${rejected}`),
    element("span", {}, element("i", { className: "quiet" }), `${quiet}: ${done - rejected}`),
  );
  doubt.textContent = done ? `True rate: probably ${likely.map(percent).join(" to ")}` : "";
}

/** @param {{parentElement: ShadowRoot, data: TallyData, setTriggerValue: (name: string, value: unknown) => void}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  const root = /** @type {HTMLElement} */ (parentElement.querySelector(".tally"));
  root.className = `tally ${data.name}`;
  root.dataset.done = String(data.arms[0].pvalues.length);
  data.arms.forEach((arm, place) => {
    if (!root.children[place]) root.append(emptyPanel(data.trials, (trial) => setTriggerValue("open", [place, trial])));
    fill(root.children[place], arm, data.level);
  });
}

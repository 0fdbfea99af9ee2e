// @ts-check
// A student's work: how the browser keeps it, and the page that is handed in.

/** @typedef {{version: number, name: string, place: number, answers: MysteryAnswer[]}} PracticeWork */

const PracticeStore = {
  SEED: "lstt-practice-seed",

  /** Each version has keys of its own, so that none writes over another's work. @param {number} version @param {string} seed */
  key: (version, seed) => `lstt-practice-${version}-${seed}`,

  /** @param {number} version @param {PracticeSheet} sheet @returns {PracticeWork} */
  read(version, { seed, pairs }) {
    const stored = localStorage.getItem(PracticeStore.key(version, seed));
    return stored ? JSON.parse(stored) : { version, name: "", place: 0, answers: pairs.map(() => ({})) };
  },

  /** @param {PracticeWork} work @param {string} seed */
  write: (work, seed) => localStorage.setItem(PracticeStore.key(work.version, seed), JSON.stringify(work)),
};

/** The address at which this app repeats a pair's run. @param {MysteryPair} pair @param {string} test */
function practiceLink(pair, test) {
  const href = new URL(`./?${pair.links[test]}`, location.href).href;
  return element("a", { href, target: "_blank", rel: "noopener" }, "Repeat this run in the Workbench");
}

/** One page that needs no script and no network. What the student typed goes in as text nodes.
 * @param {PracticeSheet} sheet @param {PracticeWork} work @param {string} plotStyle */
function practicePage({ seed, pairs, level }, { version, name, answers }, plotStyle) {
  /** @param {string} label @param {string | Node | undefined} value */
  const row = (label, value) => (value ? [element("dt", {}, label), element("dd", {}, value)] : []);
  const sections = pairs.map((pair, i) => {
    const { guess = "", test = "", run, conclusion = "", reason, committed, learnt } = answers[i];
    const heading = element("h2", {}, `Pair ${i + 1}`);
    // A link would give the truth away.
    if (!committed || !run) return element("section", {}, heading, element("p", {}, "This pair is not finished."));
    const rows = [
      row("My guess", MYSTERY_GUESSES[guess]),
      row("My test", MYSTERY_TESTS[test].title),
      row("The result", boldSentence(Mystery.result(run))),
      row("My conclusion", MYSTERY_CONCLUSIONS[conclusion]),
      row("My reason", reason),
      row("The truth", element("div", {}, ...Mystery.outcome(pair, answers[i], level).words.map(boldSentence))),
      row("What I learned", learnt),
    ];
    const words = element("div", {}, element("dl", {}, ...rows.flat()), practiceLink(pair, test));
    return element("section", {}, heading, element("div", {}, Mystery.clouds(pair.problem), Mystery.histogram(run, test)), words);
  });
  const page = document.implementation.createHTMLDocument("My practice · LSTT");
  const meta = (/** @type {object} */ attributes) => setAttributes(element("meta"), attributes);
  page.documentElement.lang = "en";
  page.head.prepend(
    meta({ charset: "utf-8" }),
    meta({ "http-equiv": "Content-Security-Policy", content: "default-src 'none'; style-src 'unsafe-inline'" }),
    meta({ name: "viewport", content: "width=device-width, initial-scale=1" }),
    meta({ name: "generator", content: `LSTT practice ${version}` }),
    element("style", {}, plotStyle + PRACTICE_PAGE_STYLE),
  );
  const about = [row("Name", name), row("Seed", seed), row("Significance level", String(level))].flat();
  const note = `The links work while the app runs at ${new URL(".", location.href)}.`;
  page.body.append(
    element("main", { className: "plotted" },
      element("h1", {}, "My practice with two-sample tests"),
      element("dl", {}, ...about),
      boldSentence(Mystery.score(pairs, answers, level)),
      element("p", {}, note),
      ...sections,
    ),
  );
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}

const PRACTICE_PAGE_STYLE = `
  main { line-height: 1.45; margin: auto; max-width: 56rem; overflow-wrap: anywhere; padding: 0.5rem; }
  section { border-top: 1px solid #dde2e8; break-inside: avoid; display: flex; flex-wrap: wrap; gap: 0 2rem; margin-top: 1.5rem; }
  section > div { flex: 2 1 22rem; }
  h2 + div { flex: 1 1 17rem; max-width: 24rem; }
  h2 { width: 100%; }
  figure, dd, dd p { margin: 0 0 0.4rem; }
  dl { display: grid; gap: 0 1rem; grid-template-columns: minmax(0, 8.5rem) minmax(65%, 1fr); margin-top: 0; }
  dt { font-weight: 600; overflow-wrap: normal; }
  dd { white-space: pre-wrap; }
  a { color: #086f66; }
`;

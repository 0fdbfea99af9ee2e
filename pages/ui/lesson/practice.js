// @ts-check
// Practice on screen. A pair goes one way: guess, test, conclusion, and only then the truth.

/** @typedef {{version: number, longest: number, style: string, typed: string | null, sheet?: PracticeSheet, error?: string}} PracticeData */

/** @param {string} label @param {() => void} onclick */
const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** @param {string} question */
const heading = (question) => element("h3", { tabIndex: -1 }, question);

/** A step that ends with one button, once its fields are filled.
 * @param {string} label @param {(fields: FormData) => void} submit @param {Node[]} parts */
function task(label, submit, ...parts) {
  const form = element("form", { className: "task" }, ...parts, element("button", { className: "primary" }, label));
  form.onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit(new FormData(form));
  };
  return form;
}

/** @param {string} question @param {string} name @param {string[][]} options  each a value, its title and a remark @param {string} [held] */
function choice(question, name, options, held) {
  const labels = options.map(([value, title, about]) => {
    const radio = element("input", { type: "radio", name, value, required: true, checked: value === held });
    return element("label", {}, radio, title, about ? element("small", {}, about) : "");
  });
  return element("fieldset", {}, element("legend", {}, heading(question)), ...labels);
}

class Practice {
  /** @param {HTMLElement} root @param {(typed: string | null) => void} ask  for the sheet of a seed */
  constructor(root, ask) {
    this.ask = ask;
    this.part = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (root.querySelector(selector));
    this.stop = () => {};
    /** @type {PracticeData} */
    this.data = { version: 0, longest: 0, style: "", typed: null };
    /** @type {PracticeWork} */
    this.work = { version: 0, name: "", place: 0, answers: [] };
    this.part(".start").onsubmit = (event) => {
      event.preventDefault();
      ask(this.part("[name=seed]").value);
    };
    this.part(".leave").onclick = () => {
      localStorage.removeItem(PracticeStore.SEED);
      ask(null);
    };
    this.part("[name=student]").oninput = () => this.change((work) => (work.name = this.part("[name=student]").value));
    this.part(".download").onclick = () => this.download();
  }

  get sheet() {
    return /** @type {PracticeSheet} */ (this.data.sheet);
  }

  /** @param {PracticeData} data */
  open(data) {
    const [before, last] = [this.data.sheet?.seed, localStorage.getItem(PracticeStore.SEED)];
    const { sheet, typed, error = "" } = (this.data = data);
    const returning = typed === null && last !== null;
    if (returning) this.ask(last);
    this.part(".start").hidden = returning || Boolean(sheet);
    this.part(".sheet").hidden = !sheet;
    this.part(".error").textContent = error;
    this.part("[name=seed]").maxLength = data.longest;
    if (!sheet) return this.stop();
    if (sheet.seed === before) return;
    localStorage.setItem(PracticeStore.SEED, sheet.seed);
    this.work = PracticeStore.read(data.version, sheet);
    this.part("[name=student]").value = this.work.name;
    this.part(".kept").textContent = `Your seed is ${sheet.seed}. Your answers stay in this browser, also after a reload.`;
    this.draw();
  }

  /** Changes the work as it is stored now, so that what another tab has answered is not lost.
   * @param {(work: PracticeWork) => void} edit */
  change(edit) {
    const { place } = this.work;
    this.work = { ...PracticeStore.read(this.data.version, this.sheet), place };
    edit(this.work);
    PracticeStore.write(this.work, this.sheet.seed);
  }

  /** What has been committed stays, and so do a guess and a test. @param {MysteryAnswer} fields */
  answer(fields) {
    this.change(({ answers, place }) => {
      const { guess = fields.guess, test = fields.test, committed } = answers[place];
      Object.assign(answers[place], committed ? { learnt: fields.learnt ?? answers[place].learnt } : { ...fields, guess, test });
    });
  }

  /** Answers, and leads the eye and the keyboard to the next step. @param {MysteryAnswer} fields */
  advance(fields) {
    this.answer(fields);
    this.draw();
    this.part(".steps h3").focus({ preventScroll: true });
    this.part(".steps .task").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} place */
  turnTo(place) {
    this.change((work) => (work.place = place));
    this.draw();
    this.part(".steps h3").focus({ preventScroll: true });
    this.part("nav").scrollIntoView({ block: "nearest" });
  }

  draw() {
    this.stop();
    const { pairs, level } = this.sheet;
    const { answers, place } = this.work;
    const tabs = answers.map(({ committed }, i) =>
      Object.assign(button(`${i + 1}${committed ? "✓" : ""}`, () => this.turnTo(i)), {
        ariaLabel: `Pair ${i + 1}${committed ? ", finished" : ""}`,
        ariaCurrent: String(i === place),
      }),
    );
    this.part("nav").replaceChildren(...tabs);
    this.part(".clouds").replaceChildren(Mystery.clouds(pairs[place].problem));
    this.part(".steps").replaceChildren(...this.steps(pairs[place], answers[place]));
    this.part(".score").replaceChildren(boldSentence(Mystery.score(pairs, answers, level)));
    this.part(".score").hidden = !answers.some(({ committed }) => committed);
  }

  /** What has been done so far, and the next thing to do. @param {MysteryPair} pair @param {MysteryAnswer} answer */
  steps(pair, answer) {
    const { guess, test, run, conclusion = "", reason = "", committed } = answer;
    if (!guess) return [this.guessing()];
    const guessed = `Your guess: **${MYSTERY_GUESSES[guess]}**.`;
    if (!test) return [boldSentence(guessed), this.choosing()];
    const chosen = boldSentence(`${guessed} Your test: **${MYSTERY_TESTS[test].title}**.`);
    if (!run) return [chosen, ...this.running(pair, test)];
    const tested = [chosen, Mystery.histogram(run, test), boldSentence(Mystery.result(run))];
    if (!committed) return [...tested, this.concluding(answer)];
    const said = [`Your conclusion: ${MYSTERY_CONCLUSIONS[conclusion]}`, `Your reason: ${reason}`];
    return [...tested, ...said.map((text) => element("p", {}, text)), this.revealing(pair, answer, test)];
  }

  guessing() {
    const buttons = Object.entries(MYSTERY_GUESSES).map(([guess, label]) => button(label, () => this.advance({ guess })));
    const question = heading("Guess by eye. Do these two samples come from the same distribution?");
    return element("div", { className: "task" }, question, element("div", { className: "choices" }, ...buttons));
  }

  choosing() {
    const options = Object.entries(MYSTERY_TESTS).map(([key, { title, about }]) => [key, title, about]);
    const why = "You can run only one. If you tried several and kept the smallest p-value, you would get too many false alarms.";
    const run = (/** @type {FormData} */ fields) => this.advance({ test: String(fields.get("test")) });
    return task("Run the test", run, choice("Choose a test.", "test", options), element("p", { className: "quiet" }, why));
  }

  /** @param {MysteryPair} pair @param {string} test */
  running({ problem }, test) {
    const { shuffles } = this.sheet;
    const [picture, count] = [element("div"), element("p")];
    const { stop, done } = Mystery.start(problem, test, shuffles, (run) => {
      count.textContent = `Shuffle ${run.values.length} of ${shuffles}`;
      if (run.values.length % 5 === 1) picture.replaceChildren(Mystery.histogram(run, test));
    });
    this.stop = stop;
    done.then((run) => this.advance({ run }), (error) => (count.textContent = error.message));
    return [picture, element("div", { className: "task" }, heading("The labels are being shuffled."), count)];
  }

  /** A sentence of the student's, which is stored at each key. @param {string} label @param {"reason" | "learnt"} name @param {string} value */
  sentence(label, name, value = "") {
    const field = element("textarea", { name, value, rows: 2, maxLength: 2000, required: name === "reason" });
    field.oninput = () => this.answer({ [name]: field.value });
    return element("label", {}, label, field);
  }

  /** @param {MysteryAnswer} answer */
  concluding({ conclusion, reason }) {
    const question = `The significance level is ${this.sheet.level}. What do you conclude?`;
    const options = choice(question, "conclusion", Object.entries(MYSTERY_CONCLUSIONS), conclusion);
    options.onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => this.answer({ conclusion: target.value });
    const why = this.sentence("Why? Write a sentence of your own.", "reason", reason);
    return task("Commit, and see the truth", () => this.advance({ committed: true }), options, why);
  }

  /** @param {MysteryPair} pair @param {MysteryAnswer} answer @param {string} test */
  revealing(pair, answer, test) {
    const { answers, place } = this.work;
    const next = answers.map((_, i) => (place + i) % answers.length).find((i) => !answers[i].committed);
    const parts = [
      heading("The truth"),
      ...Mystery.outcome(pair, answer, this.sheet.level).words.map(boldSentence),
      practiceLink(pair, test),
      this.sentence("What did you learn? (optional)", "learnt", answer.learnt),
    ];
    if (next === undefined) return task("Finished: download my work", () => this.download(), ...parts);
    return task("Next pair", () => this.turnTo(next), ...parts);
  }

  download() {
    const page = practicePage(this.sheet, PracticeStore.read(this.data.version, this.sheet), this.data.style);
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    element("a", { href, download: `lstt-practice-${this.sheet.seed}.html` }).click();
  }
}

/** @type {WeakMap<HTMLElement, Practice>} */
const mounted = new WeakMap();

/** @param {{parentElement: ShadowRoot, data: PracticeData, setStateValue: (name: string, value: unknown) => void}} component */
export default function ({ parentElement, data, setStateValue }) {
  const root = /** @type {HTMLElement} */ (parentElement.querySelector(".practice"));
  const practice = mounted.get(root) ?? new Practice(root, (typed) => setStateValue("typed", typed));
  mounted.set(root, practice);
  practice.open(data);
  // Streamlit may clean up just before it calls again with new data; then a run goes on.
  return () => setTimeout(() => root.isConnected || practice.stop());
}

// The words and numbers beside the histogram.

function formatDuration(seconds) {
  if (seconds < 90) return `${5 * Math.ceil(seconds / 5)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

class Readout {
  constructor(root, config) {
    Object.assign(this, { root, config });
    root.classList.toggle("bare", !config.verdict);
    root.classList.toggle("talk", config.talk);
    this.write(".question", config.question ?? "");
    this.write(".test", config.question ? config.test : "");
    this.thaw();
  }

  // The words keep their height during a drag, or the picture would move under the hand.
  freeze(words) {
    const box = this.root.querySelector(".readout");
    box.style.height ||= `${box.getBoundingClientRect().height}px`;
    this.root.classList.remove("final", "rejected");
    this.root.classList.add("held");
    this.write(".status", "Preview");
    this.write(".verdict b", words);
    this.write(".verdict span", "");
  }

  thaw() {
    this.root.querySelector(".readout").style.height = "";
    this.root.classList.remove("held");
  }

  // An empty text hides its element.
  write(selector, text) {
    const node = this.root.querySelector(selector);
    if (node.textContent !== text) node.textContent = text;
    node.hidden = !text;
  }

  // `ending` is there only once every shuffle has been shown.
  show({ position, reached, pvalue, ending, moving, concealed, secondsLeft, long, fault, ended }) {
    const { name, total, level, verdict } = this.config;
    const open = verdict && !concealed;
    const shuffles = `${formatCount(position)} shuffle${position === 1 ? "" : "s"}`;
    const waiting =
      moving ? "We shuffle the labels P and Q, to see what chance alone can do."
      : long && !position ? `This run takes about ${formatDuration(secondsLeft)}. Press Play, or ask for fewer shuffles.`
      : `Paused. The verdict comes after all ${formatCount(total)} shuffles.`;
    const question = concealed ? "Could chance alone explain the difference?" : "";
    this.root.classList.toggle("final", Boolean(ending) && open);
    this.root.classList.toggle("rejected", Boolean(ending?.rejected) && open);
    this.write(".status", open ? (ending ? `At significance level ${level}` : "Provisional") : "");
    // A run that has reached its verdict keeps it, whatever happens to the server afterwards.
    const decided = open && ending;
    const said = decided ? ending.verdict : fault || (open ? waiting : question);
    const [, headline, rest] = said.match(/^(.*?(?:\. |$))(.*)$/s);
    this.write(".verdict b", headline.trim());
    this.write(".verdict span", rest);
    this.root.querySelector(".reveal").hidden = !concealed;
    this.root.querySelector(".reload").hidden = !ended;
    const p = ending ? `p = ${ending.pvalue}` : `p ≈ ${position ? formatNumber(pvalue) : "…"}`;
    this.write(".pvalue", open ? p : "");
    const count = `${formatCount(reached)} of ${shuffles} reached the observed ${name}`;
    const sum = `p = (${reached} + 1) / (${position} + 1)`.replaceAll(" ", "\u00a0");
    const counted = position ? `${count}${open ? `, so ${sum}` : ""}.` : "No shuffles yet.";
    this.write(".count", counted);
    this.write(".design", ending ? ending.shuffled : "");
    this.write(".reason", decided ? fault || ending.reason : "");
    this.write(".doubt", decided ? ending.uncertainty : "");
    const left = secondsLeft > 15 ? `, about ${formatDuration(secondsLeft)} to go` : "";
    this.write(".progress", `${formatCount(position)} of ${formatCount(total)}${left}`);
    this.showNotes(open ? [...new Set([...this.config.notes, ...(ending?.notes ?? [])])] : []);
  }

  showNotes(notes) {
    const box = this.root.querySelector(".notes");
    const more = notes.length > 1 ? `${notes.length} notes` : "Note";
    const opening = notes[0]?.replace(/^(.{60,72}) .{8,}$/s, "$1…");
    box.ontoggle = () => this.write("summary", box.open ? more : `${more}: ${opening}`);
    if (this.notes === notes.join()) return;
    this.notes = notes.join();
    box.hidden = !notes.length;
    box.querySelector("ul").replaceChildren(...notes.map((note) => element("li", {}, note)));
    box.ontoggle();
  }
}

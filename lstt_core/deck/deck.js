// @ts-check
// The slides: which one is on show, the keys that change it, the address, and paper.

const FORWARD_KEYS = ["ArrowRight", "ArrowDown", "PageDown"];
const BACK_KEYS = ["ArrowLeft", "ArrowUp", "PageUp"];
// Text that does not fit its slide shrinks, but to no less than this many pixels. Then it scrolls.
const LEAST_TEXT = 9;

/** @param {HTMLElement} slide */
function fitText(slide) {
  const prose = /** @type {HTMLElement} */ (slide.querySelector(".prose"));
  prose.style.fontSize = "";
  let size = parseFloat(getComputedStyle(prose).fontSize);
  while (size > LEAST_TEXT && (prose.scrollHeight > prose.clientHeight + 1 || prose.scrollWidth > prose.clientWidth + 1)) {
    prose.style.fontSize = `${(size *= 0.96)}px`;
  }
}

class Deck {
  /** @param {(StageValues | null)[]} stages  one for each slide */
  constructor(stages) {
    this.stages = stages;
    this.slides = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(".slide")]);
    // The history's entry outlasts a reload, and needs no leave to store anything.
    /** @type {Record<string, Place>} */
    const places = history.state ?? {};
    this.hosts = stages.map((values, k) => values && new StageHost(this.slides[k], values, places[`${k}-${values.key}`]));
    /** @type {StageHost[] | null} */
    this.onPaper = null;
    this.index = -1;
    this.tabbed = false;
    this.remembering = 0;
    this.listen();
    this.show(this.addressed);
  }

  listen() {
    const [back, forward] = document.querySelectorAll("nav button");
    back.addEventListener("click", () => this.go(-1));
    forward.addEventListener("click", () => this.go(1));
    // This comes before the player's own listener, which has the other keys of talk mode.
    addEventListener("keydown", (event) => this.onKey(event), true);
    addEventListener("pointerdown", () => (this.tabbed = false), true);
    for (const type of ["pointerup", "keydown", "change"]) addEventListener(type, () => this.rememberSoon(), true);
    addEventListener("beforeunload", () => this.remember());
    addEventListener("hashchange", () => this.show(this.addressed));
    for (const type of ["resize", "load"]) addEventListener(type, () => fitText(this.slides[this.index]));
    addEventListener("beforeprint", () => this.toPaper());
    addEventListener("afterprint", () => this.toScreen());
  }

  get addressed() {
    return (parseInt(location.hash.slice(1)) || 1) - 1;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key } = event;
    const host = this.hosts[this.index];
    this.tabbed ||= key === "Tab";
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || host?.player.stage.hand?.grip) return;
    // A control that was reached with Tab keeps the keys that it needs. A clicker's always work.
    const keepers = key === " " ? "button, a, select" : key.startsWith("Arrow") ? `${ARROW_KEEPERS}, select` : "";
    if (this.tabbed && keepers && /** @type {Element} */ (event.target).matches(keepers)) return;
    if (FORWARD_KEYS.includes(key) || (key === " " && host?.values.show !== "test")) this.go(1);
    else if (BACK_KEYS.includes(key)) this.go(-1);
    else if (key === "Home" || key === "End") this.show(key === "Home" ? 0 : Infinity);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.rememberSoon();
  }

  /** @param {1 | -1} way */
  go(way) {
    const host = this.hosts[this.index];
    if (way > 0 ? host?.forward() : host?.back()) return;
    if (this.slides[this.index + way]) this.show(this.index + way);
    // In a frame, the next press of the clicker belongs to the talk around it.
    else if (parent !== window) parent.focus();
  }

  /** @param {number} wanted */
  show(wanted) {
    const index = clamp(wanted, 0, this.slides.length - 1);
    if (index !== this.index) {
      this.hosts[this.index]?.unmount();
      this.index = index;
      this.enter();
    }
    this.rememberSoon();
    if (index !== this.addressed) this.remember();
  }

  enter() {
    const { slides, index } = this;
    const hadFocus = document.activeElement?.closest(".slide");
    slides.forEach((slide, k) => (slide.hidden = k !== index));
    /** @type {HTMLOutputElement} */ (document.querySelector("nav output")).value = slides.length > 1 ? `${index + 1} / ${slides.length}` : "";
    fitText(slides[index]);
    this.hosts[index]?.mount();
    if (hadFocus) slides[index].focus();
  }

  rememberSoon() {
    clearTimeout(this.remembering);
    this.remembering = setTimeout(() => this.remember(), 150);
  }

  remember() {
    const places = this.hosts.flatMap((host, k) => (host ? [[`${k}-${host.values.key}`, host.snapshot()]] : []));
    const address = location.href.replace(/#.*|$/, `#${this.index + 1}`);
    try {
      history.replaceState(Object.fromEntries(places), "", address);
    } catch {
      // Safari refuses when a key is held down for long. The next call makes up for it.
    }
  }

  /** Each stage is printed as its link gives it, with all its shuffles and its verdict. */
  toPaper() {
    if (this.onPaper) return;
    this.hosts[this.index]?.unmount();
    document.documentElement.classList.add("paper");
    this.onPaper = this.slides.flatMap((slide, k) => {
      const values = this.stages[k];
      slide.hidden = false;
      fitText(slide);
      if (!values) return [];
      const host = new StageHost(slide, values, values.show === "test" ? { position: values.config.total, concealed: false } : {});
      host.mount();
      host.drawNow();
      return host;
    });
  }

  toScreen() {
    if (!this.onPaper) return;
    for (const host of this.onPaper) host.unmount();
    this.onPaper = null;
    document.documentElement.classList.remove("paper");
    this.enter();
  }
}

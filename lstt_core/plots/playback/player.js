// Plays a permutation run back: the clock, the controls, and asking for more values.

// Shuffles a second. The normal speed starts gently, so that the first few can be seen to land.
const SPEEDS = {
  slow: () => 2,
  normal: (position, total) => Math.min(12 + 2.5 * position, Math.max(40, total / 5)),
  fast: (position, total) => Math.max(400, total / 1.2),
};
// Nothing is computed further ahead than this, so a paused player costs the server nothing.
const LOOKAHEAD = 200;
// When stepping, up to this many shuffles show as dots, because their bars would be too low to see.
const DOTTED = 100;
const RETRY_MS = 2000;

class Player {
  // hooks.load(start, stop) resolves to the next chunk. hooks.pick(shuffle) is optional.
  constructor(root, config, hooks, saved = {}) {
    Object.assign(this, { root, config, hooks });
    this.frames = { bin: [], outside: [], extreme: [], pvalue: [], threshold: [] };
    this.position = 0;
    this.credit = 0;
    this.picked = 0;
    this.goal = saved.position ?? 0;
    this.playing = saved.playing ?? config.autoplay;
    this.asked = saved.position > 0;
    this.concealed = config.talk;
    this.readout = new Readout(root, config);
    const onPick = hooks.pick && ((bin) => this.pickFrom(bin));
    this.histogram = new Histogram(root.querySelector(".plot"), config, onPick);
    this.listen(saved.speed ?? config.speed);
    this.update();
  }

  listen(speed) {
    this.stopped = new AbortController();
    const on = (target, type, handler, capture = false) =>
      target.addEventListener(type, handler, { signal: this.stopped.signal, capture });
    this.speed = this.root.querySelector("select");
    this.speed.value = speed;
    on(this.root, "click", (event) => {
      const button = event.target.closest("[data-action]");
      if (button) this.act(button.dataset.action, Number(button.dataset.count));
    });
    on(document, "visibilitychange", () => this.update());
    if (this.config.talk) on(window, "keydown", (event) => this.onKey(event), true);
  }

  destroy() {
    this.stopped.abort();
    cancelAnimationFrame(this.animation);
    this.histogram.destroy();
  }

  snapshot() {
    const position = Math.max(this.position, this.goal);
    return { position, playing: this.playing, speed: this.speed.value };
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const target = event.composedPath()[0];
    // A control that was reached with Tab keeps its own keys.
    if (target.matches?.("input, textarea, select, .hit:focus-visible")) return;
    if (event.key === " " && this.tabbed && target.matches?.("button")) return;
    this.tabbed = event.key === "Tab" || (this.tabbed && event.key === "Shift");
    const step = ["step", event.shiftKey ? 10 : 1];
    const actions = { " ": ["toggle"], arrowright: step, pagedown: step, f: ["finish"], r: ["reset"], v: ["reveal"] };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === " ") target.blur?.();
    this.act(...action);
  }

  act(action, count) {
    const { total } = this.config;
    const moving = this.moving;
    this.asked = true;
    if (action === "reveal") {
      this.concealed = !this.concealed;
    } else if (action === "toggle") {
      if (this.position === total) this.rewind();
      this.playing = !moving;
      this.goal = this.position;
    } else if (action === "reset") {
      this.rewind();
    } else {
      this.playing = false;
      const from = Math.max(this.goal, this.position);
      this.goal = action === "finish" ? total : Math.min(total, from + count);
    }
    this.update();
  }

  rewind() {
    this.position = this.goal = 0;
    this.playing = false;
    this.concealed = this.config.talk;
    if (this.picked) this.pick(0);
  }

  get moving() {
    return this.position < this.config.total && (this.playing || this.goal > this.position);
  }

  pick(shuffle) {
    this.picked = shuffle;
    this.hooks.pick(shuffle);
  }

  // Each further click on a bar shows its next shuffle.
  pickFrom(bin) {
    const shown = this.frames.bin.slice(0, this.position);
    const next = shown.indexOf(bin, shown[this.picked - 1] === bin ? this.picked : 0);
    this.pick(1 + (next < 0 ? shown.indexOf(bin) : next));
    this.update();
  }

  async load() {
    const have = this.frames.bin.length;
    const { total } = this.config;
    const slow = this.long && !this.playing;
    const ahead = slow ? 0 : this.playing && this.speed.value !== "slow" ? total : LOOKAHEAD;
    const stop = Math.min(total, Math.max(this.goal, this.position + ahead));
    if (this.loading || document.hidden || (have >= stop && this.histogram.axes)) return;
    if (slow && !this.moving) return;
    this.loading = true;
    try {
      this.receive(await this.hooks.load(have, stop, this.stopped.signal));
    } catch (error) {
      if (this.stopped.signal.aborted) return;
      this.fault = error.explained ?? "The connection to the app is lost. Trying again…";
      this.draw();
      if (error.explained) return;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.loading = false;
    this.update();
  }

  receive(chunk) {
    this.fault = "";
    this.secondsLeft = chunk.secondsLeft;
    this.long = chunk.long;
    // A long run says how long it will take, and waits to be asked.
    if (this.long && !this.asked && !this.position) this.playing = false;
    if (!chunk.axes) return;
    if (!this.histogram.axes) this.histogram.setAxes(chunk.axes);
    for (const name in this.frames) this.frames[name].push(...chunk[name]);
    this.ending = chunk.ending;
  }

  // Shuffles to show in the next `seconds`. Near the end of what has arrived it eases off, so
  // that a slow server gives a slow, even growth and not jumps.
  pace(seconds) {
    const { total } = this.config;
    const have = this.frames.bin.length;
    const ready = have - this.position;
    if (this.goal > this.position) {
      return Math.max(1, (Math.min(this.goal, have) - this.position) * Math.min(1, 18 * seconds));
    }
    const rate = SPEEDS[this.speed.value](this.position, total);
    return seconds * (have < total ? Math.min(rate, 2 + 2 * ready) : rate);
  }

  tick(time) {
    const seconds = Math.min(0.25, (time - (this.time ?? time - 16)) / 1000);
    this.time = time;
    this.animation = null;
    if (this.moving) {
      this.credit += this.pace(seconds);
      const steps = Math.floor(this.credit);
      this.credit -= steps;
      const limit = this.playing ? Infinity : this.goal;
      const position = Math.min(this.position + steps, this.frames.bin.length, limit);
      const single = position === this.position + 1 && time - (this.movedAt ?? 0) > 200;
      if (position > this.position) {
        this.position = position;
        this.movedAt = time;
        this.draw();
        if (single) this.histogram.dropLatest();
      }
    }
    this.proceed();
  }

  update() {
    if (this.stopped.signal.aborted) return;
    this.draw();
    this.proceed();
  }

  proceed() {
    this.load();
    this.follow();
    if (!this.moving) this.time = undefined;
    else this.animation ??= requestAnimationFrame((time) => this.tick(time));
  }

  // Keeps the page's picture on the latest shuffle, but asks for at most one a second.
  follow() {
    if (!this.config.follow || this.followed === this.position) return;
    if (this.moving && performance.now() - this.followedAt < 1000) return;
    this.followed = this.position;
    this.followedAt = performance.now();
    if (this.picked !== this.position) this.pick(this.position);
  }

  draw() {
    const { position, frames, moving, root } = this;
    const done = position === this.config.total;
    const counts = new Array(this.histogram.axes?.bins ?? 0).fill(0);
    const reaching = [...counts];
    const spilled = [...counts];
    for (let i = 0; i < position; i++) {
      counts[frames.bin[i]] += 1;
      reaching[frames.bin[i]] += frames.extreme[i];
      spilled[frames.bin[i]] += frames.outside[i];
    }
    const pvalue = frames.pvalue[position - 1];
    const hurried = this.playing ? this.speed.value !== "slow" : this.goal > position + DOTTED;
    this.histogram.draw({
      position,
      counts,
      reaching,
      spilled,
      dotted: !hurried && !done && position <= DOTTED,
      threshold: frames.threshold[position - 1] ?? null,
      picked: this.config.follow ? null : frames.bin[this.picked - 1],
      latest: position && !done && !hurried ? frames.bin[position - 1] : null,
    });
    this.readout.show({
      position,
      reached: reaching.reduce((sum, count) => sum + count, 0),
      pvalue,
      ending: done ? this.ending : null,
      moving,
      concealed: this.concealed,
      secondsLeft: this.secondsLeft,
      long: this.long,
      fault: this.fault,
    });
    this.readout.write(".play", moving ? "Pause" : done ? "Replay" : "Play");
    for (const button of root.querySelectorAll('[data-action="step"], [data-action="finish"]')) {
      button.setAttribute("aria-disabled", done);
    }
    const state = done ? "finished" : moving ? "playing" : "paused";
    Object.assign(root.dataset, { state, position, pvalue: pvalue ?? "" });
  }
}

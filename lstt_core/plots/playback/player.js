// Plays a permutation run back: the clock, the controls, and asking for more values.

// Shuffles a second. The normal speed starts gently, so that the first few can be seen to land.
const SPEEDS = {
  slow: () => 0.8,
  normal: (position, total) => Math.min(12 + 2.5 * position, Math.max(40, total / 5)),
  fast: (position, total) => Math.max(400, total / 1.2),
};
// Nothing is computed further ahead than this, so a paused player costs the server nothing.
const LOOKAHEAD = 200;
// When stepping, up to this many shuffles show as dots, because their bars would be too low to see.
const DOTTED = 100;
const RETRY_MS = 2000;
const HELD_REDRAW_MS = 100;
const ARROW_KEEPERS = ".hit, .cell, .panel, .bumps, .handle, .rival";
// A step's value leaves its picture once the new surface can be seen, and falls into the histogram.
const DROP = { delay: 380, duration: 620, easing: "cubic-bezier(0.4, 0, 0.7, 0.8)", fill: "both" };

class Player {
  // loadChunk(start, stop, signal) resolves to the next values, or with a test's key as a fourth
  // argument to those of that test. Call `dress` next.
  constructor(root, config, loadChunk, saved = {}) {
    Object.assign(this, { root, config, loadChunk });
    this.frames = { value: [], cell: [], extreme: [], pvalue: [], threshold: [] };
    this.position = this.credit = this.picked = this.falling = 0;
    const resumed = config.talk ? { playing: saved.dragged?.played ?? false } : saved;
    this.goal = resumed.position ?? 0;
    this.playing = resumed.playing ?? config.autoplay;
    this.openingTab = saved.tab;
    this.dragged = saved.dragged;
    this.asked = this.goal > 0;
    this.concealed = saved.dragged?.concealed ?? config.talk;
    this.beside = new Beside(this, saved.beside);
    this.readout = new Readout(root, config);
    this.histogram = new Histogram(root.querySelector(".plot"), config, (bin) => this.pickFrom(bin));
    this.listen(saved.speed ?? config.speed);
  }

  // Sets what the pictures show and how, and leaves the run where it is.
  // After onEdit(moves) the player waits to be replaced by one for the moved rows.
  dress(setting, { threeD, axis }, loadPicture, onEdit) {
    const tab = this.stage?.tab ?? this.openingTab;
    this.stage?.destroy();
    this.stage = new Stage(this, setting, threeD, (query) => loadPicture(query, this.stopped.signal), onEdit);
    if (this.dragged) this.stage.settle(this.dragged.cell);
    this.dragged = null;
    this.stage.open(this.stage.offers(tab) ? tab : "shuffle");
    this.axis = axis;
    if (this.axes) this.histogram.setAxes(this.axes[axis]);
    this.land();
  }

  listen(speed) {
    this.stopped = new AbortController();
    const on = (target, type, handler, capture = false) =>
      target.addEventListener(type, handler, { signal: this.stopped.signal, capture });
    this.speed = this.root.querySelector(".speed");
    this.speed.value = speed;
    this.dialog = this.root.querySelector("dialog");
    on(this.root, "click", (event) => {
      const button = event.target.closest("[data-action]");
      if (button) this.press(button);
      else if (event.target === this.dialog) this.dialog.close();
    });
    on(this.root, "keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) this.stage.hand?.undo();
    });
    on(document, "visibilitychange", () => this.update());
    on(window, "pointerdown", () => (this.tabbed = false), true);
    if (this.config.talk) on(window, "keydown", (event) => this.onKey(event), true);
  }

  destroy() {
    this.stopped.abort();
    cancelAnimationFrame(this.animation);
    if (!this.held) this.dialog.close();
    this.beside.destroy();
    this.histogram.destroy();
    this.stage.destroy();
  }

  snapshot() {
    const position = Math.max(this.position, this.goal);
    return { position, playing: this.playing, speed: this.speed.value, ...this.view };
  }

  get view() {
    return { tab: this.stage.tab, beside: this.beside.select.value };
  }

  // What the player of the moved rows takes over.
  carried() {
    const dragged = { cell: this.stage.setting.live?.cell, concealed: this.concealed, played: this.playing || this.position > 0 };
    return { speed: this.speed.value, ...this.view, dragged };
  }

  get gripped() {
    return Boolean(this.stage.hand?.grip?.begun);
  }

  // The values so far are not those of the moved rows, so the run stops, and asks for nothing.
  hold(observed, gripped) {
    this.held = true;
    this.falling = 0;
    this.fall?.cancel();
    this.readout.write(".falling", "");
    this.readout.freeze(gripped ? "Let go to test the moved points." : "The test starts again…");
    this.root.dataset.state = "held";
    this.root.classList.toggle("blind", observed === null);
    this.histogram.observed = observed ?? this.config.observed;
    if (!gripped) return this.histogram.layOut();
    // Drawing the whole histogram in every frame would slow the surface under the hand.
    this.redrawing ||= setTimeout(() => {
      this.redrawing = 0;
      if (this.held && !this.stopped.signal.aborted) this.histogram.layOut();
    }, HELD_REDRAW_MS);
  }

  resume() {
    this.held = false;
    this.readout.thaw();
    this.histogram.observed = this.config.observed;
    this.histogram.layOut();
    this.update();
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (this.stage.hand?.grip) {
      if (event.key === "Escape") this.stage.hand.onKey(event);
      return;
    }
    // Esc closes an enlarged picture, and must not leave talk mode as well.
    if (event.key === "Escape" && this.dialog.open) return event.stopImmediatePropagation();
    const target = event.composedPath()[0];
    this.tabbed ||= event.key === "Tab";
    // Only a control that was reached with Tab keeps the keys that it needs.
    const own = { " ": "button, .hit, .cell", ArrowRight: ARROW_KEEPERS, ArrowLeft: ARROW_KEEPERS }[event.key];
    if (target.matches?.("input, textarea") || (this.tabbed && own && target.matches?.(own))) return;
    const [step, back] = [1, -1].map((way) => ["step", way * (event.shiftKey ? 10 : 1)]);
    const actions = { " ": ["toggle"], arrowright: step, pagedown: step, arrowleft: back, pageup: back, f: ["finish"], r: ["reset"], v: ["reveal"] };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.key === " ") target.blur?.();
    this.act(...action);
  }

  press(button) {
    const { action, count, tab } = button.dataset;
    if (action === "open") this.open(tab);
    else if (action === "back") this.stage.preview(null);
    else if (action === "undo" || action === "restore") this.stage.hand.undo(action === "restore");
    else if (action === "enlarge") this.enlarge(button.closest("figure"));
    else if (action === "close") this.dialog.close();
    else if (action === "reload") location.reload();
    else this.act(action, Number(count));
  }

  open(tab) {
    if (this.held) return;
    this.stage.open(tab);
    this.update();
    this.onView?.(this.view);
    this.root.querySelector(".pictures").scrollIntoView({ block: "nearest" });
  }

  // The figure itself moves into the dialog, so it goes on playing there.
  enlarge(figure) {
    const [slot, key] = [figure.parentNode, figure.closest(".pictures")?.querySelector(".key").cloneNode(true)];
    this.dialog.append(figure, ...(key ? [key] : []));
    this.dialog.onclose = () => {
      key?.remove();
      slot.append(figure);
      figure.querySelector(".enlarge").focus({ preventScroll: true });
    };
    this.dialog.showModal();
  }

  act(action, count) {
    if (this.held) return;
    const { total } = this.config;
    const moving = this.moving;
    this.asked = true;
    if (action !== "reveal") this.picked = 0;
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
      this.goal = action === "finish" ? total : clamp((count < 0 ? this.position : from) + count, 0, total);
      if (count < 0) Object.assign(this, { position: this.goal, falling: 0, rushing: false });
    }
    this.update();
  }

  rewind() {
    this.position = this.goal = this.falling = 0;
    this.playing = false;
    this.concealed = this.config.talk;
  }

  get moving() {
    return !this.held && this.position < this.config.total && (this.playing || this.goal > this.position);
  }

  get arrived() {
    return this.frames.value.length;
  }

  get computing() {
    return this.arrived < this.config.total;
  }

  // Shuffles pass too fast to be shown one by one.
  get hurried() {
    return this.moving && (this.playing ? this.speed.value !== "slow" : this.goal > this.position + 1 || this.rushing);
  }

  // Each further click on a bar shows its next shuffle.
  pickFrom(bin) {
    const inBin = (value, i) => (this.histogram.binOf(value) === bin && this.stage.has(i + 1) ? [i + 1] : []);
    const shuffles = this.frames.value.slice(0, this.position).flatMap(inBin);
    this.picked = shuffles[(shuffles.indexOf(this.picked) + 1) % shuffles.length] ?? this.picked;
    if (this.stage.tab !== "shuffle") this.open("shuffle");
    this.update();
  }

  // `error.explained` is the server's own account of a fault that trying again cannot mend.
  fail(error) {
    if (this.stopped.signal.aborted || this.held) return;
    this.fault = error.explained ?? "The connection to the app is lost. Trying again…";
    this.ended = error.ended;
    this.halted = Boolean(error.explained);
    if (this.halted) Object.assign(this, { playing: false, goal: this.position });
    this.falling = 0;
    this.draw();
  }

  async load() {
    const have = this.arrived;
    const { total } = this.config;
    const slow = this.long && !this.playing;
    const ahead = slow ? 0 : this.playing && this.speed.value !== "slow" ? total : LOOKAHEAD;
    const stop = Math.min(total, Math.max(this.goal, this.position + ahead));
    if (this.loading || this.held || this.halted || document.hidden || (have >= stop && this.axes)) return;
    if (slow && !this.moving) return;
    this.loading = true;
    try {
      this.receive(await this.loadChunk(have, stop, this.stopped.signal));
    } catch (error) {
      this.fail(error);
      await pause(RETRY_MS);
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
    if (!this.axes) this.histogram.setAxes(chunk.axes[this.axis]);
    this.axes = chunk.axes;
    for (const name in this.frames) this.frames[name].push(...chunk[name]);
    this.ending = chunk.ending;
    this.deliveries = (this.deliveries ?? 0) + 1;
  }

  // Shuffles to show in the next `seconds`. Near the end of what has arrived it eases off, so
  // that a slow server gives a slow, even growth and not jumps.
  pace(seconds) {
    const { total } = this.config;
    const have = this.arrived;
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
      const position = Math.min(this.position + steps, this.arrived, limit);
      if (position > this.position) this.moveTo(position);
    }
    this.proceed();
  }

  moveTo(position) {
    const single = position === this.position + 1 && !this.hurried && position < this.config.total;
    const seen = this.stage.tab === "shuffle" && this.stage.has(position) && !this.dialog.open && !isStill();
    this.rushing = this.goal > position;
    this.fall?.cancel();
    this.falling = single && seen && !this.picked ? position : 0;
    this.position = position;
    this.draw();
  }

  // The stage has put a shuffle on show. If that was a single step, its value now drops.
  onShown(shuffle) {
    if (!this.halted) this.fault = "";
    this.draw();
    if (!shuffle || shuffle !== this.falling) return;
    const [source, chip] = [".second .value", ".falling"].map((selector) => this.root.querySelector(selector));
    this.readout.write(".falling", source.textContent);
    const [from, own] = [source, chip].map((node) => node.getBoundingClientRect());
    const [x, y] = this.histogram.landing(this.frames.value[shuffle - 1]);
    const ledge = this.histogram.host.getBoundingClientRect().top + this.histogram.top - own.height;
    const at = (left, top) => `${left - own.left}px ${top - own.top}px`;
    const shrunk = `${(2 * this.histogram.radius) / own.width} ${(2 * this.histogram.radius) / own.height}`;
    this.fall = chip.animate(
      [
        { translate: at(from.left, from.top), scale: 1 },
        // It leaves downwards, or it would seem to belong to the observed picture that it crosses.
        { translate: at(from.left, ledge), offset: 0.35 },
        { translate: at(x - own.width / 2, ledge), scale: 1, color: "var(--paper)", offset: 0.75 },
        { translate: at(x - own.width / 2, y - own.height / 2), scale: shrunk, color: "transparent" },
      ],
      DROP,
    );
    this.fall.onfinish = () => this.land();
  }

  land() {
    this.falling = 0;
    this.update();
  }

  update() {
    if (this.stopped.signal.aborted) return;
    this.draw();
    this.proceed();
  }

  proceed() {
    this.load();
    if (!this.moving) this.time = undefined;
    else this.animation ??= requestAnimationFrame((time) => this.tick(time));
  }

  draw() {
    if (this.held) return;
    const { position, frames, moving, hurried, root, stage } = this;
    const done = position === this.config.total;
    if (stage.tab !== "shuffle" || this.picked) this.falling = 0;
    if (!this.falling) {
      this.fall?.cancel();
      this.readout.write(".falling", "");
    }
    stage.follow(this.picked || position, hurried && !this.picked);
    const pvalue = frames.pvalue[position - 1];
    const landed = this.falling ? position - 1 : position;
    const onShow = stage.tab === "shuffle" ? stage.shown : stage.wanted;
    const dotted = !(this.playing && hurried) && !done && Math.max(position, this.goal) <= DOTTED;
    if (stage.tab === "beside") this.beside.draw(dotted);
    this.histogram.show(frames, landed, {
      dotted,
      threshold: frames.threshold[landed - 1] ?? null,
      marked: this.falling || onShow > landed ? undefined : frames.value[onShow - 1],
    });
    this.readout.show({
      position,
      reached: frames.extreme.slice(0, position).reduce((sum, count) => sum + count, 0),
      pvalue,
      ending: done ? this.ending : null,
      moving,
      concealed: this.concealed,
      secondsLeft: this.secondsLeft,
      long: this.long,
      fault: this.fault,
      ended: this.ended,
    });
    this.readout.write(".play", moving ? "Pause" : done ? "Replay" : "Play");
    for (const button of root.querySelectorAll('[data-action="step"], [data-action="finish"]')) {
      button.setAttribute("aria-disabled", button.dataset.count < 0 ? !position : done);
    }
    const state = done ? "finished" : moving ? "playing" : "paused";
    Object.assign(root.dataset, { state, position, landed, pvalue: pvalue ?? "" });
  }
}

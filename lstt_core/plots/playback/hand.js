// @ts-check
// Takes hold of a point or of a whole sample, by pointer or keyboard, and tells of the moves.

// How near a point a mouse and a finger must come, in ems, and how far a click may slip, in pixels.
const GRASP_EMS = { mouse: 0.75, finger: 1.3 };
const SLIP = 3;
// One press of an arrow key, as a share of the axis.
const KEY_STEP = 0.02;
// A move is rounded to a power of ten that is at most this share of the axis, to keep links short.
const FINEST_MOVE = 1 / 300;
const KEY_WORDS = "Move it with the arrow keys. Press Enter to let go, or Escape to cancel.";

/**
 * @typedef {object} Grip
 * @property {number} side
 * @property {number | null} point  among those drawn; null for the whole sample
 * @property {number[]} from  the place that was taken hold of, and `by` its way, in shares of each axis
 * @property {number[]} by
 * @property {number[] | null} pointer  where it came down; null for the keyboard
 * @property {boolean} begun  whether it has moved at all
 */
/**
 * @typedef {object} HandListener
 * @property {(moves: Move[]) => void} rehearse  at most once for each frame of the screen
 * @property {(moves: Move[]) => void} commit
 * @property {(moves: Move[]) => void} cancel  with the moves from before the grip
 * @property {(words: string) => void} tell
 */

class Hand {
  /** @param {any} panel  a Panel @param {Setting} setting  with `hand` @param {HandListener} listener */
  constructor(panel, setting, listener) {
    this.panel = panel;
    this.setting = setting;
    this.listener = listener;
    this.grasp = /** @type {Grasp} */ (setting.hand);
    this.moves = this.grasp.moves;
    /** @type {Grip | null} */
    this.grip = null;
    this.request = 0;
    this.stopped = new AbortController();
    /** @type {HTMLElement} */
    this.host = panel.host;
    /** @type {HTMLElement} */
    this.ring = element("i", { className: "held-point", hidden: true });
    /** @type {HTMLElement[]} */
    this.handles = ["P", "Q"].map((name, side) => {
      const title = `Drag to move all of ${name}`;
      const style = `--own: ${setting.colors[side]}`;
      return element("button", { type: "button", className: `handle ${name}`, title, style }, name);
    });
    this.host.append(this.ring, ...this.handles);
    this.listen();
  }

  listen() {
    /** @param {string} type @param {(event: any) => void} handler */
    const on = (type, handler) =>
      this.host.addEventListener(type, handler, { signal: this.stopped.signal, capture: true, passive: false });
    on("pointerdown", (event) => this.onDown(event));
    on("pointermove", (event) => this.onMove(event));
    on("pointerup", (event) => event.isPrimary && this.grip?.pointer && this.letGo());
    on("pointercancel", (event) => event.isPrimary && this.letGo(false));
    // A finger on a point drags it. Anywhere else it still scrolls the page.
    on("touchmove", (event) => this.grip && event.preventDefault());
    on("keydown", (event) => this.onKey(event));
    on("focusout", () => this.grip && !this.grip.pointer && this.letGo());
  }

  destroy() {
    this.stopped.abort();
    cancelAnimationFrame(this.request);
    // The next hand takes up the keyboard's place.
    this.host.dataset.focus = String(this.handles.findIndex((handle) => handle.matches(":focus")));
    this.host.classList.remove("graspable");
  }

  /** @param {number} side @param {number | null} point  null for the sample's mean @returns {number[]} */
  placeOf(side, point) {
    /** @type {number[][]} */
    const points = this.panel.ground.points;
    if (point !== null) return points[point];
    const own = points.filter((_, k) => Number(this.setting.observed.sides[k]) === side);
    return points[0].map((_, axis) => clamp(own.reduce((sum, place) => sum + place[axis], 0) / own.length || 0, 0, 1));
  }

  place() {
    const { view } = this.panel;
    const { grip, host } = this;
    /** @param {HTMLElement} node @param {number[]} spot */
    const put = (node, [x, y]) => Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
    this.handles.forEach((handle, side) => {
      const [u, v = STRIP * (1.55 - side)] = this.placeOf(side, null);
      put(handle, view.toScreen(u, v));
    });
    this.ring.hidden = !grip || grip.point === null;
    if (grip && grip.point !== null) put(this.ring, view.spot(grip.point, grip.side));
    this.handles[Number(host.dataset.focus)]?.focus({ preventScroll: true });
    delete host.dataset.focus;
  }

  /** The drawn point nearest to a spot of the panel. @param {number[]} spot @param {number} ems */
  nearest([x, y], ems) {
    const { view } = this.panel;
    const distances = [...this.setting.observed.sides].map((side, k) => {
      const [px, py] = view.spot(k, Number(side));
      return view.locate(px, py) ? Math.hypot(px - x, py - y) : Infinity;
    });
    const least = Math.min(...distances);
    return least < ems * view.em ? distances.indexOf(least) : null;
  }

  /** @param {PointerEvent} event */
  pointAt(event) {
    const { left, top } = this.host.getBoundingClientRect();
    return this.nearest([event.clientX - left, event.clientY - top], GRASP_EMS[event.pointerType === "mouse" ? "mouse" : "finger"]);
  }

  /** @param {Event} event @param {number | null} point @param {number[] | null} pointer @param {boolean} whole */
  take(event, point, pointer, whole) {
    const handle = this.handles.findIndex((node) => node === event.target);
    if (handle < 0 && point === null) return;
    const side = handle < 0 ? Number(this.setting.observed.sides[point ?? 0]) : handle;
    const from = this.placeOf(side, handle < 0 ? point : null);
    this.grip = { side, point: handle < 0 && !whole ? point : null, from, by: from.map(() => 0), pointer, begun: false };
  }

  /** @param {PointerEvent} event */
  onDown(event) {
    if (event.button || !event.isPrimary || !this.panel.view) return;
    this.letGo();
    this.take(event, this.pointAt(event), [event.clientX, event.clientY], event.shiftKey);
    if (this.grip) this.host.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  onMove(event) {
    const { grip } = this;
    if (!grip) return void this.host.classList.toggle("graspable", Boolean(this.panel.view) && this.pointAt(event) !== null);
    event.stopImmediatePropagation();
    if (!grip.pointer || !event.isPrimary) return;
    const [across, down] = [event.clientX - grip.pointer[0], event.clientY - grip.pointer[1]];
    const { width, height } = this.panel.view.box;
    if (grip.begun || Math.hypot(across, down) > SLIP) this.carry(grip, [across / width, -down / height]);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const arrow = /** @type {Record<string, number[]>} */ (ARROWS)[event.key];
    const { host, panel } = this;
    if (event.key === "Escape" && this.grip) this.letGo(false);
    else if (event.key === "Enter" && this.grip) this.letGo();
    else if (!this.grip?.pointer && (event.key === "Enter" || (arrow && (this.grip || event.target !== host)))) {
      if (!this.grip) {
        this.take(event, this.nearest(panel.pointer ?? [host.clientWidth / 2, host.clientHeight / 2], Infinity), null, false);
        panel.point(null);
        this.listener.tell(KEY_WORDS);
        this.place();
      }
      const { grip } = this;
      const step = KEY_STEP * (event.shiftKey ? 5 : 1);
      if (grip && arrow) this.carry(grip, grip.by.map((share, axis) => share + step * arrow[axis]));
    } else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** What was taken hold of stays inside the picture. @param {Grip} grip @param {number[]} by */
  carry(grip, by) {
    if (this.moves.length >= this.grasp.most) {
      return this.listener.tell(`You have made ${this.grasp.most} moves. Undo some before you make more.`);
    }
    grip.by = grip.from.map((share, axis) => clamp(share + by[axis], 0.005, 0.995) - share);
    grip.begun = true;
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      this.panel.point(null);
      this.listener.rehearse([...this.moves, this.moveOf(grip)]);
    });
  }

  /** @param {Grip} grip @returns {Move} */
  moveOf({ side, point, by }) {
    const { rows, columns } = this.grasp;
    const steps = spansOf(this.setting).map((span, axis) => {
      const unit = 10 ** Math.floor(Math.log10(span * FINEST_MOVE));
      return Number((Math.round((by[axis] * span) / unit) * unit).toPrecision(12));
    });
    return { side, row: point === null ? null : rows[point], by: steps.map((_, column) => steps[columns.indexOf(column)]) };
  }

  letGo(keep = true) {
    const { grip } = this;
    if (!grip) return;
    cancelAnimationFrame(this.request);
    this.request = 0;
    this.grip = null;
    this.ring.hidden = true;
    if (!grip.pointer) this.listener.tell("");
    const move = this.moveOf(grip);
    if (keep && move.by.some(Boolean)) this.keep([...this.moves, move]);
    else if (grip.begun) this.listener.cancel(this.moves);
  }

  /** @param {Move[]} moves */
  keep(moves) {
    this.moves = moves;
    this.listener.commit(moves);
  }

  /** Takes back the last move, or with `all` every one. */
  undo(all = false) {
    this.letGo(false);
    if (this.moves.length) this.keep(all ? [] : this.moves.slice(0, -1));
  }
}

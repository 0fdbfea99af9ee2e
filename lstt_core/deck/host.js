// @ts-check
// One stage of a deck. It plays Python's values, and after a drag those that the browser computes.

/**
 * What `stage_values` writes.
 * @typedef {object} StageValues
 * @property {number} key  changes whenever the stage does
 * @property {string} show
 * @property {number} steps
 * @property {{name: string, total: number, level: number, besides: {key: string}[]}} config
 * @property {Setting & {stored?: number[]}} setting
 * @property {{threeD: boolean, axis: string}} look
 * @property {{tab: string, beside: string}} view
 * @property {Record<string, Frame>} pictures  by a shuffle's number, by a cell, and the truth
 * @property {{cell: number[][]}} frames
 * @property {Record<string, {name: string}>} besides  the frames of the other tests
 * @property {string[]} familiar  those of them that can follow a drag
 * @property {string[]} verdicts  for p above the level, and for p at or below it
 * @property {boolean} decides  whether there are rows and shuffles enough for a verdict
 */
/** @typedef {{moves?: Move[], position?: number, concealed?: boolean, tab?: string, beside?: string}} Place */

/** @param {Record<string, any>} frames @param {number} start */
const framesAfter = (frames, start) =>
  Object.fromEntries(Object.entries(frames).map(([name, own]) => [name, Array.isArray(own) ? own.slice(start) : own]));

class StageHost {
  /** @param {HTMLElement} slide @param {StageValues} values @param {Place} place  where it was left */
  constructor(slide, values, place = {}) {
    this.box = /** @type {HTMLElement} */ (slide.querySelector(".stage"));
    this.values = values;
    this.place = place;
    this.moves = place.moves;
    /** A Player, while the slide is on show. @type {any} */
    this.player = null;
    /** The test on dragged rows. It goes on while other slides are shown. @type {{setting: Setting, run: LiveNull} | null} */
    this.dragged = null;
    /** @type {HTMLElement} */ (slide.querySelector(".recorded")).hidden = !values.setting.stored;
  }

  mount() {
    const markup = /** @type {HTMLTemplateElement} */ (document.querySelector("template"));
    this.box.replaceChildren(markup.content.cloneNode(true));
    const { position = 0, concealed = true, ...view } = this.place;
    this.start({ ...this.values.view, ...view });
    const { player } = this;
    Object.assign(player, { concealed, goal: position, position: Math.min(position, player.arrived) });
    player.update();
  }

  unmount() {
    this.place = this.snapshot();
    this.player?.destroy();
    this.player = null;
    this.box.replaceChildren();
  }

  /** @returns {Place} */
  snapshot() {
    if (!this.player) return this.place;
    const { position, tab, beside } = this.player.snapshot();
    return { moves: this.moves, position, concealed: this.player.concealed, tab, beside };
  }

  /** @param {object} saved  for the Player */
  start(saved) {
    const { values, moves } = this;
    const isMoved = moves && JSON.stringify(moves) !== JSON.stringify(values.setting.hand?.moves);
    if (isMoved && !this.dragged) {
      const setting = liveSetting(values.setting, moves);
      this.dragged = { setting, run: new LiveNull(/** @type {Problem} */ (setting.live), values.config.total) };
    }
    const { config, loadChunk } = this.dragged ? this.computed(this.dragged) : this.stored();
    const player = (this.player = new Player(this.box.querySelector(".player"), config, loadChunk, saved));
    if (!this.dragged) Object.assign(player, { axis: values.look.axis }).receive(values.frames);
    const setting = this.dragged?.setting ?? values.setting;
    const onEdit = values.setting.stored ? null : (/** @type {Move[]} */ edited) => setTimeout(() => this.edit(edited));
    this.player.dress(setting, values.look, (/** @type {any} */ query) => this.picture(setting, query), onEdit);
  }

  stored() {
    const { config, besides } = this.values;
    /** The stage's own frames are handed over at the start. @type {(start: number, stop: number, signal: unknown, key: string) => Promise<object>} */
    const loadChunk = async (start, _stop, _signal, key) => framesAfter(besides[key], start);
    return { config, loadChunk };
  }

  /** @param {{setting: Setting, run: LiveNull}} dragged */
  computed({ setting, run }) {
    const { values } = this;
    const problem = /** @type {Problem} */ (setting.live);
    const besides = values.config.besides.filter(({ key }) => values.familiar.includes(key));
    /** @type {Record<string, NullSource>} */
    const others = {};
    /** @type {(start: number, stop: number, signal: unknown, key?: string) => Promise<object>} */
    const loadChunk = (start, _stop, _signal, key) => {
      const source = key ? (others[key] ??= familiarNull(problem, key)) : run;
      const { name } = key ? values.besides[key] : values.config;
      return rerunChunk(source, name, values, start).catch((error) => {
        throw Object.assign(error, { explained: error.message });
      });
    };
    return { config: { ...values.config, observed: run.observed, besides }, loadChunk };
  }

  /** @param {Setting} setting @param {{shuffle?: number, cell?: number[]}} query  or neither, for the truth */
  async picture(setting, { shuffle, cell }) {
    const { pictures, frames } = this.values;
    if (!shuffle || !setting.live?.free) return pictures[String(shuffle ?? cell ?? "truth")];
    const cells = this.dragged?.run.cells ?? frames.cell;
    return liveFrame(setting, LiveShuffles.deal(setting.live, shuffle), cells[shuffle - 1]);
  }

  /** @param {Move[]} moves */
  edit(moves) {
    // A drag that has begun since then will end in another call.
    if (this.player?.gripped) return;
    this.dragged?.run.stop();
    this.dragged = null;
    this.moves = this.place.moves = moves;
    if (!this.player) return;
    const saved = this.player.carried();
    if (this.values.show === "fit" && saved.tab === "shuffle") saved.tab = this.values.view.tab;
    this.player.destroy();
    this.start(saved);
  }

  /** Steps, plays to the end, and reveals the verdict. Returns false once nothing is left to do. */
  forward() {
    const { player, values } = this;
    if (values.show !== "test") return false;
    const reached = Math.max(player.position, player.goal);
    if (reached === values.config.total) {
      if (!player.concealed) return false;
      player.act("reveal");
    } else if (player.playing) player.act("finish");
    else if (reached < values.steps) player.act("step", 1);
    else {
      // A step that is still under way would make "toggle" pause.
      player.goal = player.position;
      player.act("toggle");
    }
    return true;
  }

  /** Takes back what `forward` did. */
  back() {
    const { player, values } = this;
    if (values.show !== "test" || (player.concealed && !player.position && !player.moving)) return false;
    if (!player.concealed) player.act("reveal");
    else player.act("step", Math.min(-1, values.steps - player.position));
    return true;
  }

  /** Paper cannot wait for the observers that draw on a screen. */
  drawNow() {
    const { stage, histogram } = this.player;
    for (const part of [stage.first, stage.second, histogram]) part.layOut();
    for (const part of [stage.map, stage.bumps]) part?.draw();
  }
}

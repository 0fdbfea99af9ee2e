// The two pictures: the observed samples, and beside them the current shuffle or another view.

// No two surfaces come closer together than this, so that nothing flashes.
const SURFACE_GAP_MS = 350;
// While values are being computed, pictures get about this share of the processor.
const PICTURE_SHARE = 0.08;
// A busy server delivers values seldom, and is asked for one picture in this many deliveries.
const DELIVERIES_PER_PICTURE = 3;
const KEPT_PICTURES = 12;
const MAP_WORDS =
  "Drag over the cells to try other values of σ and λ. This does not change p. A greener cell has " +
  "a lower loss on rows that the fit did not see. Each shuffle chooses its own cell, and the discs count these choices.";
const HATCH_WORDS = "Do not trust the fit in the striped places. Only one sample has rows there.";
const NEGATIVE_WORDS = "The true PE is never below 0, but an estimate can be.";
const TOAST_MS = 8000;

class Stage {
  // load(query) resolves to a picture. `player` is told of each shuffle that comes on show.
  // onEdit(moves), if given, is told of each finished drag.
  constructor(player, setting, threeD, load, onEdit) {
    Object.assign(this, { player, setting, load, onEdit, root: player.root });
    this.find = (selector) => this.root.querySelector(selector);
    const ground = new Ground(setting);
    const camera = threeD && !ground.flat ? { turn: 0.5, moved: (angle) => this.turn(angle) } : null;
    const panel = (name) => new Panel(this.find(`.${name} .panel`), ground, camera);
    Object.assign(this, { ground, camera, first: panel("first"), second: panel("second"), kept: new Map() });
    this.map = setting.map && new CvMap(this.find(".cells"), { ...setting.map, choices: [] }, (cell) => this.preview(cell));
    if (this.map) dragOverCells(this.find(".cells"), (cell) => this.preview(cell));
    this.bumps = new BumpsPanel(this.find(".bumps"), ground);
    if (onEdit && setting.hand && !camera) this.hand = new Hand(this.first, setting, this);
    this.first.onPaint = this.second.onPaint = () => this.onPaint();
    this.shown = this.wanted = 0;
    this.shuffle = { sides: setting.observed.sides };
    this.drawKey();
    this.tell("");
    this.preview(null);
  }

  destroy() {
    this.gone = true;
    clearTimeout(this.timer);
    clearTimeout(this.toasting);
    for (const part of [this.first, this.second, this.map, this.bumps, this.hand]) part?.destroy();
  }

  write(selector, text) {
    this.player.readout.write(selector, text);
  }

  drawKey() {
    const { names, colors, scale, title, remark, labels, hand, fixed } = this.setting;
    const entry = (name, side) => element("span", {}, element("i", { style: `color: ${colors[side]}` }, "●▲"[side]), name);
    this.find(".legend").replaceChildren(...names.map(entry));
    // Five labels of equal width, so the scale runs from the middle of the first to that of the last.
    const stop = ([r, g, b, a], k) => `rgba(${[r, g, b, a / 255]}) ${10 + (80 * k) / (scale.ramp.length - 1)}%`;
    const stops = scale.ramp.map(stop);
    const ramp = this.find(".ramp");
    ramp.style.backgroundImage = `linear-gradient(to right, ${stops})`;
    ramp.replaceChildren(...scale.labels.map((label) => element("span", {}, label)));
    this.write(".negative", scale.signed ? "<0" : "");
    this.find(".negative").style.background = `rgba(${scale.below.slice(0, 3)}, ${scale.below[3] / 255})`;
    this.write(".scale-title", title);
    this.write(".fixed", !this.onEdit || this.hand ? "" : hand ? "To drag the points, switch off 3-D." : fixed);
    this.write(".remark", remark);
    this.write(".ties", this.setting.tieWords);
    for (const { host } of [this.first, this.second]) host.ariaDescription = `${title}, over ${labels.join(" and ")}`;
    if (this.hand) this.first.host.ariaDescription += ". Press Enter to pick up the nearest point.";
    const tabs = [...this.root.querySelectorAll(".tabs button")];
    for (const button of tabs) button.hidden = !this.offers(button.dataset.tab);
    this.find(".tabs").classList.toggle("single", tabs.filter((button) => !button.hidden).length === 1);
  }

  offers(tab) {
    const { truth, map, observed } = this.setting;
    const { verdict, besides } = this.player.config;
    return Boolean({ shuffle: true, truth, map, bumps: verdict && observed.bumps, beside: verdict && besides?.length }[tab]);
  }

  onPaint() {
    if (this.first.view) this.hand?.place();
    const second = this.second.hatched && this.tab === "shuffle" && !this.player.held && !this.hurried;
    this.write(".hatched", this.first.hatched || second ? HATCH_WORDS : "");
  }

  // A sentence on the observed picture, which goes by itself.
  tell(words) {
    clearTimeout(this.toasting);
    this.write(".toast", words);
    if (words) this.toasting = setTimeout(() => this.tell(""), TOAST_MS);
  }

  // `cell` is the one that the drag's preview kept.
  settle(cell) {
    this.first.entrance = "fade";
    const chosen = this.setting.map?.chosen;
    if (cell && chosen && `${cell}` !== `${chosen}`) this.tell(`For these points, cross-validation chose other values: ${this.setting.observed.detail}.`);
  }

  // The picture during a drag. Where the browser cannot fit it, the points move without colours.
  rehearse(moves) {
    const moved = movedSetting(this.setting, moves);
    const { live, points, support } = moved;
    const frame = live ? liveFrame(moved, live.deal, live.cell) : { sides: moved.observed.sides };
    const value = live ? liveValue(live, frame.fit) : null;
    if (!this.player.held && this.hand.grip?.pointer !== null) this.tell("");
    this.previewed = undefined;
    this.player.hold(value, Boolean(this.hand.grip));
    Object.assign(this.ground, { points, support: unpack(support), supportedCells: null });
    this.showFirst(frame, "Preview", live ? `${this.player.config.name} = ${formatNumber(value)}` : "");
  }

  commit(moves) {
    this.pending = true;
    this.rehearse(moves);
    this.onEdit(moves);
  }

  cancel(moves) {
    // An answer to the last drag may have been passed over during this one.
    if (this.pending) return this.commit(moves);
    const { points, support } = this.setting;
    Object.assign(this.ground, { points, support: unpack(support), supportedCells: null });
    this.player.resume();
    this.preview(null);
  }

  showFirst(frame, title, value, motion) {
    const [moves, mapped] = [this.hand?.moves.length, Boolean(this.previewed)];
    this.frame = frame;
    this.first.show(frame, motion);
    this.write(".first-title", title);
    this.write(".first .value", value);
    this.write(".first .detail", frame.values ? frame.detail : "The colours return after you let go.");
    this.find(".back").hidden = !mapped;
    this.find(".cue").hidden = !this.hand || moves > 0 || title !== "Observed";
    this.find(".undo").hidden = this.find(".restore").hidden = !moves || mapped;
    this.find(".second").classList.toggle("live", this.tab === "bumps" && Boolean(frame.bumps));
    if (this.tab === "bumps" && frame.bumps) this.showBumps();
  }

  showBumps() {
    const { bumps } = this.frame;
    this.bumps.show(bumps);
    this.write(".second .detail", bumpFormula(bumps));
    this.write(".about", bumpWords(bumps, this.ground.flat, this.setting.scale.reverse));
  }

  turn(angle) {
    this.camera.turn += angle;
    this.redraw ??= requestAnimationFrame(() => {
      this.redraw = null;
      for (const panel of [this.first, this.second]) panel.layOut();
    });
  }

  async open(tab) {
    this.tab = this.root.dataset.tab = tab;
    for (const button of this.root.querySelectorAll(".tabs button")) button.ariaPressed = button.dataset.tab === tab;
    const { config, beside } = this.player;
    const about = [this.setting.about, config.name === "PE" && config.observed < 0 ? NEGATIVE_WORDS : ""].join(" ");
    this.write(".about", { shuffle: about, truth: this.setting.truth, map: MAP_WORDS, beside: beside.about }[tab] ?? "");
    if (tab === "bumps" && this.frame?.bumps) this.showBumps();
    this.second.host.ariaLabel = tab === "truth" ? "The true ratio" : "The shuffled samples";
    if (tab !== "map" && tab !== "bumps" && this.previewed) this.preview(null);
    this.caption();
    const frame = tab === "truth" ? await this.picture({ truth: 1 }) : this.shuffle;
    if (frame && !this.gone && !this.player.held && this.tab === tab) this.second.show(frame, "fade");
  }

  // A cell of the map, or null for the observed fit.
  async preview(cell) {
    if (this.player.held) return;
    const { live, map, observed } = this.setting;
    const chosen = !cell || `${cell}` === `${map.chosen}`;
    const previewed = (this.previewed = chosen ? null : cell);
    const frame = chosen ? observed : live ? liveFrame(this.setting, live.deal, cell) : await this.picture({ cell });
    if (!frame || this.gone || previewed !== this.previewed) return;
    const { name, observed: value } = this.player.config;
    const said = chosen ? `${name} = ${formatNumber(value)}` : `held-out loss ${shortLoss(map.losses[cell[0]][cell[1]])}`;
    this.showFirst(frame, chosen ? "Observed" : "Preview", said, live && cell ? null : "fade");
    this.map?.update({ preview: previewed });
  }

  // Resolves to nothing if the picture cannot be had. The player then says why.
  picture(query) {
    const key = JSON.stringify(query);
    if (!this.kept.has(key)) {
      const lost = (error) => {
        this.kept.delete(key);
        if (!this.gone) this.player.fail(error);
      };
      this.kept.set(key, this.load(query).catch(lost));
      if (this.kept.size > KEPT_PICTURES) this.kept.delete(this.kept.keys().next().value);
    }
    return this.kept.get(key);
  }

  // A slide holds the pictures of some shuffles only.
  has(shuffle) {
    return this.setting.stored?.includes(shuffle) ?? true;
  }

  // `hurried` says that shuffles pass too fast to be shown one by one.
  follow(shuffle, hurried) {
    this.wanted = this.has(shuffle) ? shuffle : (this.setting.stored.findLast((k) => k < shuffle) ?? 0);
    this.hurried = hurried;
    this.advance();
  }

  async advance() {
    const { player, wanted } = this;
    if (this.busy || this.gone || player.held) return;
    if (this.tab !== "shuffle") {
      if (this.tab === "map") this.map.update({ choices: player.frames.cell.slice(0, player.position), current: wanted });
      return this.caption();
    }
    if (wanted === this.shown) return this.prepareNext();
    const thrifty = this.hurried && player.computing;
    if (thrifty && player.deliveries < this.due) return;
    const gap = Math.max(SURFACE_GAP_MS, thrifty ? (1000 * this.shuffle.seconds) / PICTURE_SHARE || 0 : 0);
    const wait = this.shown ? this.shownAt + gap - performance.now() : 0;
    clearTimeout(this.timer);
    if (wanted && wait > 0) return void (this.timer = setTimeout(() => this.advance(), wait));
    this.busy = true;
    this.due = player.deliveries + DELIVERIES_PER_PICTURE;
    const frame = wanted ? await this.picture({ shuffle: wanted }) : { sides: this.setting.observed.sides };
    if (!frame) await pause(RETRY_MS);
    this.busy = false;
    if (this.gone || player.ended) return;
    if (frame && !player.held && this.tab === "shuffle" && (this.hurried || wanted === this.wanted)) this.present(wanted, frame);
    this.advance();
  }

  present(shuffle, frame) {
    Object.assign(this, { shown: shuffle, shuffle: frame, shownAt: performance.now() });
    this.second.show(frame, this.hurried || !shuffle ? "fade" : "step");
    this.caption();
    this.player.onShown(shuffle);
  }

  // So that a step has its picture at once.
  prepareNext() {
    const next = this.player.position + 1;
    if (!this.hurried && !this.player.fault && next <= this.player.arrived && this.has(next)) this.picture({ shuffle: next });
  }

  caption() {
    const { config, frames, position } = this.player;
    const shuffle = this.tab === "shuffle" ? this.shown : this.wanted;
    const value = shuffle && this.tab !== "truth" ? `${config.name} = ${formatNumber(frames.value[shuffle - 1])}` : "";
    const details = {
      shuffle: shuffle ? this.shuffle.detail : "The same rows, before any shuffle",
      truth: "The ratio that the fit tries to find",
      beside: "",
      map: position ? `What ${formatCount(position)} ${position === 1 ? "shuffle" : "shuffles"} chose` : "No shuffle has chosen yet",
    };
    this.write('[data-tab="shuffle"]', shuffle ? `Shuffle ${formatCount(shuffle)}` : "Shuffle");
    if (this.tab !== "beside") this.write(".second .value", this.tab === "shuffle" ? value : "");
    if (this.tab !== "bumps") this.write(".second .detail", details[this.tab]);
    this.root.dataset.shuffle = this.shown;
  }
}

// The two pictures: the observed samples, and beside them the current shuffle, the truth or the map.

// No two surfaces come closer together than this, so that nothing flashes.
const SURFACE_GAP_MS = 350;
// While values are being computed, pictures get about this share of the processor.
const PICTURE_SHARE = 0.08;
// A busy server delivers values seldom, and is asked for one picture in this many deliveries.
const DELIVERIES_PER_PICTURE = 3;
const KEPT_PICTURES = 12;
const MAP_WORDS =
  "The discs count the shuffles that chose each cell. They disagree, so each must be tuned " +
  "anew. Greener cells fit the observed samples better on held-out rows. Click one to preview it.";

class Stage {
  // load(query) resolves to a picture. `player` is told of each shuffle that comes on show.
  constructor(player, setting, threeD, load) {
    Object.assign(this, { player, setting, load, root: player.root });
    this.find = (selector) => this.root.querySelector(selector);
    const ground = new Ground(setting);
    const camera = threeD && !ground.flat ? { turn: 0.5, moved: (angle) => this.turn(angle) } : null;
    const panel = (name) => new Panel(this.find(`.${name} .panel`), ground, camera);
    Object.assign(this, { camera, first: panel("first"), second: panel("second"), kept: new Map() });
    this.map = setting.map && new CvMap(this.find(".cells"), { ...setting.map, choices: [] }, (cell) => this.preview(cell));
    this.shown = this.wanted = 0;
    this.shuffle = { sides: setting.observed.sides };
    this.drawKey();
    this.preview(null);
  }

  destroy() {
    this.gone = true;
    clearTimeout(this.timer);
    for (const part of [this.first, this.second, this.map]) part?.destroy();
  }

  write(selector, text) {
    this.player.readout.write(selector, text);
  }

  drawKey() {
    const { names, colors, scale, title, remark, truth, map, labels } = this.setting;
    const entry = (name, side) => element("span", {}, element("i", { style: `color: ${colors[side]}` }, "●▲"[side]), name);
    this.find(".legend").replaceChildren(...names.map(entry));
    // Five labels of equal width, so the scale runs from the middle of the first to that of the last.
    const stop = ([r, g, b, a], k) => `rgba(${[r, g, b, a / 255]}) ${10 + (80 * k) / (scale.ramp.length - 1)}%`;
    const stops = scale.ramp.map(stop);
    const ramp = this.find(".ramp");
    ramp.style.backgroundImage = `linear-gradient(to right, ${stops})`;
    ramp.replaceChildren(...scale.labels.map((label) => element("span", {}, label)));
    this.write(".scale-title", title);
    this.write(".remark", remark);
    this.write(".ties", this.setting.tieWords);
    for (const { host } of [this.first, this.second]) host.ariaDescription = `${title}, over ${labels.join(" and ")}`;
    this.find('[data-tab="truth"]').hidden = !truth;
    this.find('[data-tab="map"]').hidden = !map;
    this.find(".tabs").classList.toggle("single", !truth && !map);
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
    this.write(".about", { shuffle: this.setting.about, truth: this.setting.truth, map: MAP_WORDS }[tab]);
    this.second.host.ariaLabel = tab === "truth" ? "The true ratio" : "The shuffled samples";
    if (tab !== "map" && this.previewed) this.preview(null);
    this.caption();
    const frame = tab === "truth" ? await this.picture({ truth: 1 }) : this.shuffle;
    if (frame && !this.gone && this.tab === tab) this.second.show(frame, "fade");
  }

  // A cell of the map, or null for the observed fit.
  async preview(cell) {
    const chosen = !cell || `${cell}` === `${this.setting.map.chosen}`;
    const previewed = (this.previewed = chosen ? null : cell);
    const frame = chosen ? this.setting.observed : await this.picture({ cell });
    if (!frame || this.gone || previewed !== this.previewed) return;
    this.first.show(frame, "fade");
    this.map?.update({ preview: previewed });
    const { name, observed } = this.player.config;
    this.write(".first-title", chosen ? "Observed" : "Preview");
    this.write(".first .value", chosen ? `${name} = ${formatNumber(observed)}` : "p is unchanged");
    this.write(".first .detail", frame.detail);
    this.find(".back").hidden = chosen;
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
    if (this.busy || this.gone) return;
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
    if (frame && this.tab === "shuffle" && (this.hurried || wanted === this.wanted)) this.present(wanted, frame);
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
      shuffle: shuffle ? this.shuffle.detail : "The same rows, waiting for new labels",
      truth: "What the fit tries to find",
      map: position ? `What ${formatCount(position)} ${position === 1 ? "shuffle" : "shuffles"} chose` : "No shuffle has chosen yet",
    };
    this.write('[data-tab="shuffle"]', shuffle ? `Shuffle ${formatCount(shuffle)}` : "Shuffle");
    this.write(".second .value", this.tab === "shuffle" ? value : "");
    this.write(".second .detail", details[this.tab]);
    this.root.dataset.shuffle = this.shown;
  }
}

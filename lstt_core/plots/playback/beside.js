// @ts-check
// A second test on the same rows and shuffles, which keeps step with the player.

/**
 * @typedef {object} Rival
 * @property {string} key
 * @property {Record<string, number[]>} frames
 * @property {any} [chunk]  the latest
 * @property {any} [histogram]
 * @property {boolean} [loading]
 * @property {string} [fault]
 */

class Beside {
  /** @param {any} player  a Player @param {string | undefined} key  of one of `config.besides` */
  constructor(player, key) {
    this.player = player;
    /** @type {{key: string, title: string, meaning: string}[]} */
    this.tests = player.config.besides ?? [];
    /** @type {HTMLElement} */
    this.host = player.root.querySelector(".beside");
    /** @type {HTMLSelectElement} */
    this.select = player.root.querySelector(".rival");
    this.select.replaceChildren(...this.tests.map((test) => new Option(test.title, test.key, false, test.key === key)));
    this.select.onchange = () => player.open("beside");
    /** @type {Rival | null} */
    this.rival = null;
    this.destroy();
  }

  destroy() {
    this.rival?.histogram?.destroy();
    this.host.querySelector(".plot")?.remove();
  }

  get about() {
    const advice = "Choose your test before you look at the data. If you take the smaller p, you get more false alarms.";
    return `${this.tests[this.select.selectedIndex]?.meaning} It gets the same rows and the same shuffles. ${advice}`;
  }

  /** @param {Rival} rival */
  async load(rival) {
    const { player } = this;
    const have = rival.frames.value.length;
    const stop = Math.min(player.config.total, Math.max(player.goal, player.position + (player.long ? 1 : LOOKAHEAD)));
    if (rival.loading || rival.fault || player.held || document.hidden || (have >= stop && rival.histogram)) return;
    rival.loading = true;
    try {
      const chunk = await player.loadChunk(have, stop, player.stopped.signal, rival.key);
      if (chunk.axes) {
        rival.chunk = chunk;
        for (const name in rival.frames) rival.frames[name].push(...chunk[name]);
      }
    } catch (error) {
      rival.fault = /** @type {{explained?: string}} */ (error).explained;
      if (!rival.fault) await pause(RETRY_MS);
    }
    rival.loading = false;
    player.update();
  }

  /** Called whenever the player draws, while this view is open. @param {boolean} dotted */
  draw(dotted) {
    const { player, select } = this;
    if (this.rival?.key !== select.value) {
      this.destroy();
      this.rival = { key: select.value, frames: { value: [], extreme: [], pvalue: [], threshold: [] } };
    }
    const { rival } = this;
    const { frames, chunk } = rival;
    const position = Math.min(player.position, frames.value.length);
    if (chunk && !rival.histogram) {
      const plot = element("div", { className: "plot" });
      this.host.prepend(plot);
      const config = { ...player.config, name: chunk.name, spelt: chunk.name, observed: chunk.observed };
      rival.histogram = new Histogram(plot, config, null);
    }
    if (chunk && rival.histogram.axes !== (rival.histogram.all ??= chunk.axes)[player.axis]) {
      rival.histogram.setAxes(rival.histogram.all[player.axis]);
    }
    rival.histogram?.show(frames, position, { dotted, threshold: frames.threshold[position - 1] ?? null, marked: frames.value[position - 1] });
    const ending = position === player.config.total ? chunk.ending : null;
    const reached = frames.extreme.slice(0, position).reduce((sum, count) => sum + count, 0);
    const count = `${formatCount(reached)} of ${formatCount(position)} reached the observed value.`;
    const verdict = ending && !player.concealed ? ending.verdict.split(/(?<=\.) /)[0] : "";
    const p = ending ? `p = ${ending.pvalue}` : position ? `p ≈ ${formatNumber(frames.pvalue[position - 1])}` : "";
    player.readout.write(".second .value", player.concealed ? "" : p);
    player.readout.write(".beside p", rival.fault || verdict || (chunk ? count : "Starting this test…"));
    this.host.classList.toggle("decided", Boolean(verdict));
    this.load(rival);
  }
}

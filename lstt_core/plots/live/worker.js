// @ts-check
// A null distribution that builds in a worker, with σ and λ chosen anew in every shuffle.

/** What the worker runs. @param {typeof Live} fitting @param {typeof LiveShuffles} shuffles */
function liveWorker(fitting, shuffles) {
  self.onmessage = (/** @type {MessageEvent<{problem: Problem, total: number}>} */ { data }) => {
    const { problem, total } = data;
    const pooled = fitting.pool(problem);
    for (let index = 1; index <= total; index++) {
      self.postMessage(fitting.statistic(problem, shuffles.deal(problem, index), pooled));
    }
  };
}

class LiveNull {
  // A page that was opened from a file can start a worker only from a Blob, and not as a module.
  static #address = "";
  #worker;
  /** @type {{count: number, resolve: (value?: unknown) => void, reject: (error: Error) => void}[]} */
  #waiting = [];
  /** @type {Error | undefined} */
  #failure;

  /** @param {Problem} problem @param {number} total @param {(run: LiveNull) => void} [onProgress] */
  constructor(problem, total, onProgress) {
    if (!problem.free) throw new RangeError("The browser can shuffle only independent rows.");
    const { value, cell } = Live.statistic(problem, LiveShuffles.deal(problem, 0));
    this.observed = value;
    this.cell = cell;
    this.total = total;
    /** @type {number[]} */
    this.values = [];
    /** @type {number[][]} */
    this.cells = [];
    const source = `(${liveWorker})((${liveFit})(), (${liveShuffles})());`;
    LiveNull.#address ||= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.#worker = new Worker(LiveNull.#address);
    this.#worker.onmessage = ({ data }) => {
      this.values.push(data.value);
      this.cells.push(data.cell);
      if (this.values.length === total) this.stop();
      onProgress?.(this);
      this.#answer();
    };
    this.#worker.onerror = ({ message }) => {
      this.#failure = new Error(`The shuffles could not be computed: ${message}`);
      this.#answer();
    };
    this.#worker.postMessage({ problem, total });
  }

  /** Settles when that many shuffles are done, and never if the run is stopped first. @param {number} count */
  reach(count) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ count: Math.min(count, this.total), resolve, reject });
      this.#answer();
    });
  }

  /** The p-value, once all shuffles are done. */
  get done() {
    return this.reach(this.total).then(() => LiveShuffles.pvalue(this.values, this.observed));
  }

  stop() {
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }

  #answer() {
    this.#waiting = this.#waiting.filter(({ count, resolve, reject }) => {
      if (count <= this.values.length) return resolve();
      return this.#failure ? reject(this.#failure) : true;
    });
  }
}

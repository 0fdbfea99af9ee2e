// @ts-check
// The shuffles of the free design, and p. They are those of design/splits.py, bit for bit: the
// same seed gives the same p in the browser as in Python.

function liveShuffles() {
  // numpy's SeedSequence and PCG64, whose raw bits are the same in every release.
  const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
  const POOL_WORDS = 4;
  // These are those of numerics/seeds.py and permutation/pvalue.py.
  const SPLIT_STREAM = 1;
  const ABSOLUTE_TOLERANCE = 1e-10;
  const RELATIVE_TOLERANCE = 1e-9;

  /** @param {number} word */
  const folded = (word) => (word ^ (word >>> 16)) >>> 0;

  /** A hash of 32-bit words, whose constant moves on with each. @param {number} constant @param {number} step */
  const hasher = (constant, step) => (/** @type {number} */ word) =>
    folded(Math.imul(word ^ constant, (constant = Math.imul(constant, step))));

  /** The generator's starting state and its stream. @param {string} seed @param {number} index */
  function seeded(seed, index) {
    const entropy = [];
    for (let rest = BigInt(seed); rest || entropy.length < POOL_WORDS; rest >>= 32n) {
      entropy.push(Number(BigInt.asUintN(32, rest)));
    }
    entropy.push(SPLIT_STREAM, index);
    const hash = hasher(0x43b0d7e5, 0x931e8875);
    const pool = entropy.slice(0, POOL_WORDS).map((word) => hash(word));
    entropy.forEach((word, from) => {
      for (let to = 0; to < POOL_WORDS; to++) {
        if (to === from) continue;
        const hashed = hash(from < POOL_WORDS ? pool[from] : word);
        pool[to] = folded(Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hashed));
      }
    });
    const draw = hasher(0x8b51f9dd, 0x58f38ded);
    return [0, 1].map(() => {
      const [a, b, c, d] = pool.map((word) => BigInt(draw(word)));
      return (b << 96n) | (a << 64n) | (d << 32n) | c;
    });
  }

  /** One random sort key for each row. @param {string} seed @param {number} index @param {number} length */
  function keys(seed, index, length) {
    const [start, stream] = seeded(seed, index);
    const increment = 2n * stream + 1n;
    let state = (increment + start) * MULTIPLIER + increment;
    return Array.from({ length }, () => {
      state = BigInt.asUintN(128, state * MULTIPLIER + increment);
      const bits = BigInt.asUintN(64, (state >> 64n) ^ state);
      const turn = state >> 122n;
      return BigInt.asUintN(64, (bits >> turn) | (bits << (64n - turn)));
    });
  }

  /**
   * The pooled row numbers of a split: the m of P and then those of Q. Split 0 is the observed one.
   * @param {Pick<Problem, "rows" | "m" | "seed">} problem @param {number} index
   */
  function order({ rows, m, seed }, index) {
    const sorting = keys(seed, index, rows.length).map((key, row) =>
      index ? key : BigInt.asUintN(63, key) | (BigInt(row >= m) << 63n),
    );
    return rows.map((_, row) => row).sort((a, b) => (sorting[a] < sorting[b] ? -1 : 1));
  }

  /**
   * The first rows of x are the centres, and each sample is dealt to the folds like cards.
   * @param {Problem} problem @param {number} index
   * @returns {Deal}
   */
  function deal(problem, index) {
    const { m, folds, centers, direction } = problem;
    const rows = order(problem, index);
    const samples = [rows.slice(0, m), rows.slice(m)];
    if (direction === "q/p") samples.reverse();
    const [x, y] = samples.map((sample) =>
      Array.from({ length: folds }, (_, fold) => sample.filter((_, card) => card % folds === fold)),
    );
    return { x, y, centers: samples[0].slice(0, centers) };
  }

  /** Whether a shuffle's value is at least the observed one, ties included. @param {number} value @param {number} observed */
  const isExtreme = (value, observed) =>
    value >= observed - ABSOLUTE_TOLERANCE - RELATIVE_TOLERANCE * Math.abs(observed);

  /** @param {number[]} values @param {number} observed */
  function pvalue(values, observed) {
    if ([observed, ...values].some(Number.isNaN)) {
      throw new RangeError("A statistic is not a number, so there is no p-value.");
    }
    return (1 + values.filter((value) => isExtreme(value, observed)).length) / (values.length + 1);
  }

  return { order, deal, isExtreme, pvalue };
}

const LiveShuffles = liveShuffles();

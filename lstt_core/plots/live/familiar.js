// @ts-check
// The two statistics of stats/familiar.py, for free rows. Each prepares itself from the pooled
// rows, and then gives the value of a split from its `LiveShuffles.order`.

/** @type {Record<string, (problem: Pick<Problem, "rows" | "m" | "scale">) => (order: number[]) => number>} */
const LiveFamiliar = {
  means({ rows, m, scale }) {
    const units = Live.unitsOf({ rows, scale });
    return (order) => {
      const gaps = units.map((unit, j) =>
        order.reduce((gap, row, k) => gap + (rows[row][j] - rows[0][j]) / unit / (k < m ? m : m - rows.length), 0),
      );
      return Math.hypot(...gaps);
    };
  },

  ks({ rows, m }) {
    const rising = rows[0].map((_, j) => [...rows.keys()].sort((a, b) => rows[a][j] - rows[b][j]));
    return (order) => {
      const inP = new Set(order.slice(0, m));
      let largest = 0;
      rising.forEach((sorted, j) => {
        let gap = 0;
        for (let k = 0; k + 1 < sorted.length; k++) {
          gap += 1 / (inP.has(sorted[k]) ? m : m - rows.length);
          // A distribution function takes all of a tied value in one step.
          if (rows[sorted[k]][j] !== rows[sorted[k + 1]][j]) largest = Math.max(largest, Math.abs(gap));
        }
      });
      return largest;
    };
  },
};

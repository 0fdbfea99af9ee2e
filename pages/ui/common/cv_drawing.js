// The cross-validation map as SVG, σ across and λ up. It needs no style sheet, so it can be saved.

// With more columns than this, the losses do not fit in the cells.
const LABELLED_COLUMNS = 6;

function shortLoss(loss) {
  const size = Math.abs(loss);
  const text = size < 1e5 ? loss.toFixed(size < 100 ? 2 : 0) : loss.toExponential(0);
  return text.replace("-", "−");
}

// Returns the picture's nodes. `em` is the size of its type, and the ink is currentColor.
function drawCvMap(data, width, height, em) {
  const { sigmas, lams } = data;
  const labelled = sigmas.length <= LABELLED_COLUMNS;
  const left = (1.9 + 0.52 * Math.max(...lams.map((lam) => formatNumber(lam).length))) * em;
  const [top, bottom] = [1.7 * em, height - 2.9 * em];
  const [across, up] = [(width - left) / sigmas.length, (bottom - top) / lams.length];
  const text = (x, y, words, more) =>
    svgNode("text", { x, y, dy: "0.35em", fill: "currentColor", "text-anchor": "middle", ...more }, words);
  const quiet = { opacity: 0.7 };
  const frame = (kind) => ({ stroke: "currentColor", "stroke-width": 2, "stroke-dasharray": kind === "preview" ? "5 3" : "" });
  const kinds = ["chosen", "preview"].filter((kind) => data[kind]);

  const cell = (i, j) => {
    const kind = kinds.find((name) => data[name][0] === i && data[name][1] === j) ?? "";
    const [x, y, loss] = [left + i * across, bottom - (j + 1) * up, data.losses[i][j]];
    const label = `σ ${formatNumber(sigmas[i])}, λ ${formatNumber(lams[j])}: loss ${loss.toPrecision(4)}`;
    const group = svgNode("g", { class: `cell ${kind}`, "data-cell": [i, j] });
    const box = { x: x + 1.5, y: y + 1.5, width: across - 3, height: up - 3, rx: 4 };
    const fill = { fill: "#14958a", "fill-opacity": data.shades[i][j] };
    const type = { "font-size": "0.92em", "font-weight": kind === "chosen" ? 700 : 400 };
    group.append(
      svgNode("title", {}, kind === "chosen" ? `${label}, chosen` : label),
      svgNode("rect", { ...box, ...fill, ...(kind && frame(kind)) }),
      text(x + across / 2, y + up / 2, labelled ? shortLoss(loss) : "", type),
    );
    return group;
  };
  const key = (kind, k) => [
    svgNode("rect", { x: 1 + 5.5 * em * k, y: 0.25 * em, width: 0.7 * em, height: 0.7 * em, rx: 2, fill: "none", ...frame(kind) }),
    text((1.2 + 5.5 * k) * em, 0.6 * em, kind, { "text-anchor": "start" }),
  ];
  const sigmaTick = (sigma, i) =>
    text(left + (i + 0.5) * across, bottom + 0.8 * em, labelled || i % 2 === 0 ? formatNumber(sigma) : "", quiet);
  const lamTick = (lam, j) =>
    text(left - 0.3 * em, bottom - (j + 0.5) * up, formatNumber(lam), { ...quiet, "text-anchor": "end" });
  return [
    ...kinds.flatMap(key),
    ...sigmas.flatMap((_, i) => lams.map((_, j) => cell(i, j))),
    ...sigmas.map(sigmaTick),
    ...lams.map(lamTick),
    text((left + width) / 2, height - 0.7 * em, data.across, quiet),
    text(-(top + bottom) / 2, 0.6 * em, "penalty λ", { ...quiet, transform: "rotate(-90)" }),
  ];
}

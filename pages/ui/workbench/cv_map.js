// The cross-validation map as a grid of buttons: σ across and λ up.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

export default function ({ parentElement, data, setTriggerValue }) {
  const same = (cell, i, j) => cell?.[0] === i && cell?.[1] === j;
  const button = (i, j) => {
    const chosen = same(data.chosen, i, j);
    const label = `${data.details[i][j]}${chosen ? ", chosen" : ""}`;
    return element("button", {
      className: chosen ? "chosen" : same(data.preview, i, j) ? "preview" : "",
      textContent: data.labelled ? data.losses[i][j] : "",
      title: label,
      ariaLabel: label,
      style: `--shade: ${100 * data.shades[i][j]}%`,
      tabIndex: same(data.preview ?? data.chosen, i, j) ? 0 : -1,
      onclick: () => setTriggerValue("cell", [i, j]),
      onkeydown: (event) => {
        const move = MOVES[event.key];
        if (!move) return;
        event.preventDefault();
        buttons[i + move[0]]?.[j + move[1]]?.focus();
      },
    });
  };
  const buttons = data.sigmas.map((_, i) => data.lams.map((_, j) => button(i, j)));
  const part = (className, ...children) => element("div", { className }, ...children);
  const spans = (texts) => texts.map((text) => element("span", {}, text));
  const keys = data.preview ? ["chosen", "preview"] : ["chosen"];
  const map = part(
    data.labelled ? "map" : "map crowded",
    part("key", ...keys.map((text) => element("span", {}, element("i"), text))),
    part("lam-title", data.titles[1]),
    part("lams", ...spans(data.lams)),
    part("cells", ...buttons.map((column) => part("", ...column))),
    part("sigmas", ...spans(data.sigmas)),
    part("sigma-title", data.titles[0]),
  );
  const focused = parentElement.activeElement;
  parentElement.querySelector(".map")?.remove();
  parentElement.append(map);
  if (focused) map.querySelector('[tabindex="0"]').focus({ preventScroll: true });
}

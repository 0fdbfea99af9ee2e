// The cross-validation map, with its cells as buttons.

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const observers = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const svg = parentElement.querySelector("svg");
  const cellAt = (cell) => svg.querySelector(`[data-cell="${cell}"]`);

  function draw() {
    if (!svg.clientWidth) return;
    const focused = parentElement.activeElement;
    const em = parseFloat(getComputedStyle(svg).fontSize);
    svg.replaceChildren(...drawCvMap(data, svg.clientWidth, svg.clientHeight, em));
    const current = cellAt(data.preview ?? data.chosen);
    for (const node of svg.querySelectorAll(".cell")) {
      const [i, j] = node.dataset.cell.split(",").map(Number);
      setAttributes(node, { role: "button", tabindex: node === current ? 0 : -1 });
      node.onclick = () => setTriggerValue("cell", [i, j]);
      node.onkeydown = (event) => {
        const move = MOVES[event.key];
        if (move) cellAt([i + move[0], j + move[1]])?.focus();
        else if (event.key === "Enter" || event.key === " ") node.onclick();
        else return;
        event.preventDefault();
      };
    }
    if (focused) current.focus({ preventScroll: true });
  }

  // An observer also calls back once when it starts, which draws the new data.
  observers.get(svg)?.disconnect();
  observers.set(svg, new ResizeObserver(draw));
  observers.get(svg).observe(svg);
}

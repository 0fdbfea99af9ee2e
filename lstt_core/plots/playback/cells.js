// @ts-check
// Lets a pointer sweep over the cells of a cross-validation map.

/**
 * `onCell` is called with each cell that a pressed pointer comes to.
 * @param {SVGElement} svg  of a CvMap @param {(cell: number[]) => void} onCell
 */
function dragOverCells(svg, onCell) {
  /** @type {string | undefined} */
  let last;
  /** @param {PointerEvent} event */
  const cellAt = ({ clientX, clientY }) => {
    const root = /** @type {Document | ShadowRoot} */ (svg.getRootNode());
    return /** @type {SVGElement | null | undefined} */ (root.elementFromPoint(clientX, clientY)?.closest(".cell"))?.dataset.cell;
  };
  svg.onpointermove = (event) => {
    const cell = svg.hasPointerCapture(event.pointerId) ? cellAt(event) : undefined;
    if (cell && cell !== last) onCell((last = cell).split(",").map(Number));
  };
  svg.onpointerdown = (event) => {
    if (event.button) return;
    last = undefined;
    // The cells are drawn anew at each change, so the map itself holds the pointer.
    svg.setPointerCapture(event.pointerId);
    svg.onpointermove?.(event);
  };
}

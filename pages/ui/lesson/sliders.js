// @ts-check
// Sliders that tell the picture beside them of each move, and never the server.

/** @param {{parentElement: ShadowRoot, data: Knob[]}} component */
export default function ({ parentElement, data }) {
  const root = /** @type {HTMLElement} */ (parentElement.querySelector(".sliders"));
  const show = () =>
    data.forEach((knob, i) => {
      const [, shown, input] = root.children[i].children;
      const [place, text] = [Knobs.place(knob), formatTick(Knobs.value(knob))];
      shown.textContent = text;
      Object.assign(input, { value: place, ariaValueText: text });
    });
  // Made once, so that a slider stays under the hand while the page is drawn again.
  for (const knob of root.children.length ? [] : data) {
    const input = element("input", { type: "range", min: 0, max: knob.values.length - 1 });
    input.oninput = () => Knobs.set(knob, input.valueAsNumber);
    root.append(element("label", {}, element("span", {}, knob.label), element("b", { ariaHidden: "true" }), input));
  }
  show();
  return Knobs.watch(show);
}

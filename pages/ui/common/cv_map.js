// Mounts the cross-validation map by itself.

const maps = new WeakMap();

export default function ({ parentElement, data, setTriggerValue }) {
  const svg = parentElement.querySelector("svg");
  maps.get(svg)?.destroy();
  maps.set(svg, new CvMap(svg, data, (cell) => setTriggerValue("cell", cell)));
}

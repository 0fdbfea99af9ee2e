// What the hand-drawn pictures share: making nodes, and writing numbers.

// Children that are strings become text, never markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function svgNode(tag, attributes = {}, text = "") {
  const node = setAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  node.textContent = text;
  return node;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const formatCount = (count) => count.toLocaleString("en");

function formatTick(value) {
  const size = Math.abs(value);
  const text = size && (size < 1e-4 || size >= 1e6) ? value.toExponential() : String(value);
  return text.replaceAll("-", "−").replace("e+", "e");
}

function formatNumber(value) {
  return formatTick(Number(value.toPrecision(3)));
}

function roundTicks(low, high, wanted) {
  const rough = (high - low) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const first = Math.ceil(low / step);
  const count = Math.floor(high / step) - first + 1;
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(15)));
}

// For an axis from 10^low to 10^high: the finest round values of which there are at most `wanted`.
function logTicks(low, high, wanted) {
  if (high - low < 0.7) return roundTicks(10 ** low, 10 ** high, wanted);
  const powers = Array.from({ length: Math.ceil(high - low) + 1 }, (_, k) => Math.floor(low) + k);
  const ladders = [[1, 2, 5], [1, 3], [1]].map((factors) =>
    powers
      .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
      .filter((value) => value >= 10 ** low && value <= 10 ** high),
  );
  const every = Math.ceil(ladders[2].length / wanted);
  return ladders.find((ticks) => ticks.length <= wanted) ?? ladders[2].filter((_, k) => k % every === 0);
}

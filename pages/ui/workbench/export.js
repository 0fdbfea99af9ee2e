// Saves figures as SVG or PNG in the page, so the server needs no browser.

const SIZE = { width: 960, height: 600 };
const FONT = { family: "Helvetica, Arial, sans-serif", size: 18, color: "#1e2732" };

async function saveMap({ key, title, map }, format) {
  const { width, height } = SIZE;
  const svg = svgNode("svg", { ...SIZE, color: FONT.color, "font-family": FONT.family, "font-size": FONT.size });
  const inner = svgNode("g", { transform: "translate(40 70)" });
  inner.append(...drawCvMap(map, width - 80, height - 100, FONT.size));
  const heading = { x: "50%", y: 45, fill: FONT.color, "font-size": 25, "text-anchor": "middle" };
  svg.append(svgNode("rect", { ...SIZE, fill: "white" }), svgNode("text", heading, title), inner);
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
  if (format === "png") {
    const image = element("img", { src: href });
    await image.decode();
    const canvas = element("canvas", { width: 2 * width, height: 2 * height });
    canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
    href = canvas.toDataURL();
  }
  element("a", { href, download: `lstt-${key}.${format}` }).click();
}

async function saveFigure({ key, title, figure }, format) {
  while (!window.Plotly) await new Promise((resolve) => setTimeout(resolve, 100));
  const { data, layout } = JSON.parse(figure);
  const onWhite = {
    ...layout,
    title: { text: title, x: 0.5, y: 0.97 },
    font: FONT,
    annotations: layout.annotations?.map((text) => ({ ...text, font: { size: 16 } })),
    margin: { l: 110, r: 40, t: 90, b: 80 },
    paper_bgcolor: "white",
  };
  const options = { ...SIZE, format, scale: format === "png" ? 2 : 1, filename: `lstt-${key}` };
  return window.Plotly.downloadImage({ data, layout: onWhite }, options);
}

export default function ({ parentElement, data, setStateValue }) {
  const list = parentElement.querySelector(".figures");
  const number = list.querySelector("input") ?? element("input", { type: "number", min: 1, required: true, value: data.shuffle });
  Object.assign(number, { max: data.most, ariaLabel: "Shuffle to draw" });
  const isShuffle = (item) => item.key === `shuffle-${data.shuffle}`;
  const save = (item, format) => {
    if (!isShuffle(item)) return (item.map ? saveMap : saveFigure)(item, format);
    if (!number.reportValidity()) return;
    list.dataset.ticket = Date.now();
    setStateValue("wanted", { shuffle: number.valueAsNumber, format, ticket: list.dataset.ticket });
  };
  const row = (item) => [
    isShuffle(item) ? element("label", {}, "Shuffle ", number) : element("span", { textContent: item.title }),
    ...["SVG", "PNG"].map((format) =>
      element("button", {
        textContent: format,
        ariaLabel: `${isShuffle(item) ? "Shuffle" : item.title} as ${format}`,
        onclick: () => save(item, format.toLowerCase()),
      }),
    ),
  ];
  if (list.dataset.ticket && list.dataset.ticket === data.wanted.ticket) {
    delete list.dataset.ticket;
    saveFigure(data.figures.find(isShuffle), data.wanted.format);
  }
  if (!list.children.length) list.append(...data.figures.flatMap(row));
}

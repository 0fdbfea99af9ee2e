// Saves figures as SVG or PNG with the page's own Plotly, so the server needs no browser.

const SIZE = { width: 960, height: 600 };

async function save({ key, title, figure }, format) {
  while (!window.Plotly) await new Promise((resolve) => setTimeout(resolve, 100));
  const { data, layout } = JSON.parse(figure);
  const onWhite = {
    ...layout,
    title: { text: title, x: 0.5, y: 0.97 },
    font: { family: "Helvetica, Arial, sans-serif", size: 18, color: "#1e2732" },
    annotations: layout.annotations?.map((text) => ({ ...text, font: { size: 16 } })),
    margin: { l: 110, r: 40, t: 90, b: 80 },
    paper_bgcolor: "white",
  };
  const options = { ...SIZE, format, scale: format === "png" ? 2 : 1, filename: `lstt-${key}` };
  return window.Plotly.downloadImage({ data, layout: onWhite }, options);
}

export default function ({ parentElement, data }) {
  const row = (item) => [
    element("span", { textContent: item.title }),
    ...["SVG", "PNG"].map((format) =>
      element("button", {
        textContent: format,
        ariaLabel: `${item.title} as ${format}`,
        onclick: () => save(item, format.toLowerCase()),
      }),
    ),
  ];
  parentElement.querySelector(".figures").replaceChildren(...data.figures.flatMap(row));
}

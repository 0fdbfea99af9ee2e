const { figures, config } = JSON.parse(document.getElementById("figures").textContent);

function draw(place) {
  const { data, layout } = figures[place.id];
  const { color, fontFamily: family } = getComputedStyle(place);
  Plotly.react(place, data, { ...layout, font: { color, family, size: 12 } }, config);
}

// A closed section has no size to draw in, so its pictures wait until it opens.
function drawOpen() {
  document.querySelectorAll(".plot:not(details:not([open]) .plot)").forEach(draw);
}

drawOpen();
document.addEventListener("toggle", drawOpen, true);
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", drawOpen);
matchMedia("print").addEventListener("change", drawOpen);

// Saves a chart as it is shown, zoomed or not, as an SVG file in the light theme.
"use strict";

function standaloneChart(chart, title) {
  const { width, height } = chart.viewBox.baseVal;
  const lines = title.match(new RegExp(`.{1,${Math.floor(width / 8.2)}}(?: |$)|.{1,40}`, "gu"));
  const top = -12 - 14 * lines.length;
  const drawing = chart.cloneNode(true);
  drawing.querySelector(".cursor")?.remove();
  for (const element of drawing.querySelectorAll("*")) {
    if (element.dataset.tip) element.prepend(svg("title", {}, element.dataset.tip));
    for (const name of Object.keys(element.dataset)) delete element.dataset[name];
  }
  return svg(
    "svg",
    { class: "chart", viewBox: `0 ${top} ${width} ${height - top}`, width, height: height - top },
    svg("style", {}, document.getElementById("chart-style").textContent),
    svg("rect", { fill: "#fff", y: top, width, height: height - top }),
    ...lines.map((line, n) => svg("text", { class: "heading", x: 8, y: top + 18 + 14 * n }, line)),
    ...drawing.childNodes,
  );
}

function saveChart(figure) {
  const file = standaloneChart(shownChart(figure), figure.querySelector("h3").textContent);
  const text = new XMLSerializer().serializeToString(file);
  const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  html("a", { href, download: `${figure.id}.svg` }).click();
}

for (const figure of document.querySelectorAll("figure")) {
  const save = button("SVG", "Save the chart as SVG", () => saveChart(figure));
  figure.querySelector(".downloads").append(save);
}

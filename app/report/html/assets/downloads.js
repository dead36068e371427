// Saves a chart as it is shown, zoomed or not, as an SVG file in the light theme.
"use strict";

// A word is split only if it is wider than a line.
function headingLines(title, width) {
  const pen = html("canvas", {}).getContext("2d");
  pen.font = 'bold 14px "Helvetica Neue", Arial, sans-serif'; // as in chart.css
  const fits = (text) => pen.measureText(text.trim()).width <= width;
  const lines = [""];
  for (const piece of title.match(/\S+\s*/gu).flatMap((word) => (fits(word) ? [word] : [...word]))) {
    if (!fits(lines.at(-1) + piece)) lines.push("");
    lines.push(lines.pop() + piece);
  }
  return lines.map((line) => line.trim());
}

function standaloneChart(chart, title) {
  const { width, height } = chart.viewBox.baseVal;
  const lines = headingLines(title, width - 16);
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

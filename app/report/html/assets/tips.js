// Shows a chart's values under the pointer, or one by one with the arrow keys.
//
// A stop is something that has a tip: { x, y } in the chart's own pixels, the tip's `lines`, and
// the `shapes` that point it out. A reader finds a chart's stops: `at(point)` gives the one to
// show there, if any, and `all()` gives them in the keyboard's order.
"use strict";

const tip = document.getElementById("tip");
const REACH = 24; // how far from a point the pointer may be

function plotOf(chart) {
  const corners = chart.querySelector(".axis").getAttribute("d").match(/[\d.]+/g).map(Number);
  const [left, top, bottom, right] = corners;
  return { left, top, bottom, right, width: right - left, height: bottom - top };
}

function pointOf(chart, event) {
  const point = new DOMPoint(event.clientX, event.clientY);
  return point.matrixTransform(chart.getScreenCTM().inverse());
}

function hideTip() {
  tip.hidden = true;
  document.querySelector(".cursor")?.remove();
}

// The tip stands beside the stop, on the side that has room. It scrolls with the page.
function showTip(chart, stop) {
  hideTip();
  if (!stop) return;
  chart.append(svg("g", { class: "cursor" }, ...stop.shapes));
  tip.replaceChildren(...stop.lines.map((line) => html("div", {}, ...[line].flat())));
  tip.style.left = 0;
  tip.hidden = false;
  const { x, y } = new DOMPoint(stop.x, stop.y).matrixTransform(chart.getScreenCTM());
  const { clientWidth, clientHeight } = document.documentElement;
  const { offsetWidth: width, offsetHeight: height } = tip;
  const left = x + 14 + width < clientWidth ? x + 14 : Math.max(x - 14 - width, 4);
  const top = y - height - 10 > 0 ? y - height - 10 : Math.min(y + 18, clientHeight - height);
  tip.style.left = `${scrollX + left}px`;
  tip.style.top = `${scrollY + top}px`;
}

function markStop(mark) {
  const { x, y, width, height } = (mark.querySelector(".dot") ?? mark).getBBox();
  const outline = svg("rect", { x: x - 2, y: y - 2, width: width + 4, height: height + 4, rx: 2 });
  const lines = mark.dataset.tip.split("\n");
  return { x: x + width / 2, y: y + height / 2, lines, shapes: [outline] };
}

function distanceTo(mark, point) {
  const { x, y, width, height } = mark.getBBox();
  return Math.hypot(point.x - clamp(point.x, x, x + width), point.y - clamp(point.y, y, y + height));
}

// Of marks that overlap, the one on top is read. An empty cell does not borrow its neighbour's tip.
function markAt(marks, point, reach) {
  const mark = leastBy([...marks].reverse(), (each) => distanceTo(each, point));
  return mark && distanceTo(mark, point) <= (mark.querySelector(".cell") ? 0 : reach) ? mark : null;
}

// `data` is that of the same line in the figure's first drawing, which alone holds the values.
function readLine(path, data) {
  const texts = data.readings.split("\t");
  const points = path.getAttribute("d").slice(1).split("L").map((pair, n) => {
    const [x, y] = pair.split(" ").map(Number);
    return { x, y, place: texts[2 * n], value: texts[2 * n + 1] };
  });
  return { ...data, style: path.getAttribute("class"), points };
}

// Every line's point at the place of `chosen`. A line that has none there gives its nearest.
function linesStop(lines, chosen, plot) {
  const { place, measure, series: isNamed } = lines[0];
  const stop = {
    x: chosen.x,
    y: chosen.y,
    lines: [place ? `${place}: ${chosen.place}` : chosen.place, ...(isNamed ? [measure] : [])],
    shapes: [svg("path", { d: `M${chosen.x} ${plot.top}V${plot.bottom}` })],
  };
  for (const line of lines) {
    const gap = (point) => Math.abs(point.x - chosen.x) + (point.place === chosen.place ? 0 : 1e4);
    const point = line.points.includes(chosen) ? chosen : leastBy(line.points, gap);
    const sample = svg("path", { class: line.style, d: "M0 7h22" });
    const elsewhere = point.place === chosen.place ? "" : ` (at ${point.place})`;
    stop.lines.push([
      svg("svg", { class: "chart sample", viewBox: "0 0 22 14" }, sample),
      `${line.series || measure}: ${point.value}${elsewhere}`,
    ]);
    stop.shapes.push(svg("circle", { cx: point.x, cy: point.y, r: 3.5 }));
  }
  return stop;
}

function chartReader(chart) {
  const plot = plotOf(chart);
  const marks = [...chart.querySelectorAll(":scope > .mark")];
  const sources = chart.parentNode.querySelectorAll("[data-readings]");
  const lines = [...chart.querySelectorAll('.series > .line:not([d=""])')]
    .map((path, n) => readLine(path, sources[n].dataset));
  const points = lines.flatMap((line) => line.points);
  const at = (point) => {
    const mark = markAt(marks, point, lines.length > 0 ? 3 : REACH);
    if (mark) return markStop(mark);
    if (lines.length === 0 || point.y < plot.top - 8 || point.y > plot.bottom + 8) return null;
    // Height only chooses among points at one place.
    const gap = (each) => Math.abs(each.x - point.x) + Math.abs(each.y - point.y) / 1e4;
    return linesStop(lines, leastBy(points, gap), plot);
  };
  const all = () => {
    const isFirstAtPlace = (point) => points.find((other) => other.place === point.place) === point;
    const places = points.filter((point) => lines[0].points.includes(point) || isFirstAtPlace(point));
    const stops = [...places.map((point) => linesStop(lines, point, plot)), ...marks.map(markStop)];
    return chart.querySelector(".bar, .cell") ? stops : stops.sort((a, b) => a.x - b.x);
  };
  return { at, all };
}

// A reader may have `reveal(stop)`, which brings the stop into view and gives it as it then is.
function setUpTips(chart, reader, keys = "") {
  let stops = null;
  let current = -1;
  const follow = (event) => showTip(chart, reader.at(pointOf(chart, event)));
  const leave = () => chart.querySelector(".cursor") && hideTip();
  chart.addEventListener("pointermove", follow);
  chart.addEventListener("pointerdown", follow);
  chart.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && leave());
  chart.addEventListener("blur", leave);
  chart.addEventListener("keydown", (event) => {
    stops ??= reader.all();
    const next = {
      ArrowRight: current + 1, ArrowDown: current + 1, PageDown: current + 10, End: stops.length,
      ArrowLeft: current - 1, ArrowUp: current - 1, PageUp: current - 10, Home: 0,
    }[event.key];
    if (next === undefined || event.shiftKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    current = clamp(next, 0, stops.length - 1);
    showTip(chart, reader.reveal?.(stops[current]) ?? stops[current]);
  });
  setAttributes(chart, {
    tabindex: 0,
    role: "application",
    "aria-roledescription": "chart",
    "aria-label": `${chart.getAttribute("aria-label")}. The arrow keys read its values.${keys}`,
  }, []);
}

// A mark's <title> is its tip where scripts do not run, and would be a second one here.
for (const title of document.querySelectorAll(".mark > title")) {
  title.parentNode.dataset.tip = title.textContent.trim();
  title.remove();
}
for (const chart of document.querySelectorAll("figure > svg")) {
  if (!chart.querySelector(".boxes")) setUpTips(chart, chartReader(chart));
}
document.addEventListener("keydown", (event) => event.key === "Escape" && hideTip());
document.addEventListener("pointerdown", hideTip, { capture: true });
addEventListener("resize", hideTip);

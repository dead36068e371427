// The Gantt chart: draws the part that is in view from the chart's CSV, and finds jobs in it.
"use strict";

const DAY = 86400;
const CHARACTER = 7.7; // the width of a tick's digit
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200];

// The rows of a figure's CSV as objects, without the apostrophe that guards text in spreadsheets.
function readCsv(figure) {
  const address = figure.querySelector("a[download]").getAttribute("href");
  const bytes = address.slice(address.indexOf(",") + 1)
    .replace(/%(..)/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
  const text = new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"((?:[^"]|"")*)"|([^,\n]*))([,\n])/g)) {
    rows.at(-1).push((bare ?? quoted.replaceAll('""', '"')).replace(/^'(?=['\s]*[=+@-])/, ""));
    if (end === "\n") rows.push([]);
  }
  const named = (row) => Object.fromEntries(row.map((cell, n) => [rows[0][n], cell]));
  return rows.slice(1, -1).map(named);
}

function durationText(seconds) {
  const whole = Math.round(Math.abs(seconds));
  const counts = { d: whole / DAY, h: (whole / 3600) % 24, m: (whole / 60) % 60, s: whole % 60 };
  const parts = Object.entries(counts).filter(([, count]) => count >= 1);
  const text = parts.map(([unit, count]) => Math.floor(count) + unit).join(" ");
  return text ? (seconds < 0 ? "-" : "") + text : "0s";
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
  return power * [1, 2, 5, 10].find((multiple) => multiple * power >= least);
}

function multiplesBetween(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, n) => (first + n) * step);
}

// Turns the chart's times into those of the site's clocks; see app/measure/calendar.h.
class Calendar {
  constructor({ since, steps }) {
    const changes = steps.split(",").filter(Boolean).map((step) => step.split(" ").map(Number));
    this.hasDates = changes.length > 0;
    this.steps = (this.hasDates ? changes : [[0, 0]]).map(([from, lead], n) => ({
      from: n > 0 ? from - since : -Infinity,
      until: (changes[n + 1]?.[0] ?? Infinity) - since,
      lead: lead + Number(since),
    }));
  }

  clock(time) {
    return Math.round(time + this.steps.find((step) => time < step.until).lead);
  }

  label(time) {
    if (!this.hasDates) return durationText(this.clock(time));
    return new Date(1000 * this.clock(time)).toISOString().slice(0, 19).replace("T", " ");
  }

  // Follows a label in a sentence.
  get suffix() {
    return this.hasDates ? "" : " after the first job";
  }

  tickLabel(time, step, needsDay) {
    if (!this.hasDates) return this.label(time);
    const [, date, month, , clock] = new Date(1000 * this.clock(time)).toUTCString().split(" ");
    const day = `${Number(date)} ${month}`;
    if (clock === "00:00:00") return day;
    return (needsDay ? `${day} ` : "") + clock.slice(0, step < 60 ? 8 : 5);
  }

  // Where no midnight is in view, the first tick names the day.
  ticks({ from, span }, most) {
    const least = span / most;
    const step = CLOCK_STEPS.find((each) => each >= least) ?? DAY * roundStep(least / DAY);
    const times = this.steps.flatMap((part) =>
      multiplesBetween(step, from + part.lead, from + span + part.lead)
        .map((clock) => clock - part.lead)
        .filter((time) => time >= part.from && time < part.until));
    const showsDay = times.some((time) => this.clock(time) % DAY === 0);
    return times.map((time, n) => [time, this.tickLabel(time, step, n === 0 && !showsDay)]);
  }
}

// One drawing of a figure's boxes. It is also the reader of their tips.
class Gantt {
  constructor(chart, boxes, calendar) {
    Object.assign(this, { chart, boxes, calendar, plot: plotOf(chart) });
    this.layers = [".boxes", ".ticks"].map((name) => chart.querySelector(name));
    this.wholeLayers = this.layers.map((layer) => [...layer.children]);
  }

  xOf(time) {
    const { from, span } = this.view.x;
    return this.plot.left + this.plot.width * clamp((time - from) / span, 0, 1);
  }

  yOf(core) {
    const { from, span } = this.view.y;
    return this.plot.bottom - this.plot.height * clamp((core - from) / span, 0, 1);
  }

  isInView(box) {
    const overlaps = (low, high, axis) => low < axis.from + axis.span && high > axis.from;
    return overlaps(box.start, box.end, this.view.x) && overlaps(box.low, box.high, this.view.y);
  }

  edgesOf(box, margin = 0) {
    const [left, bottom] = [this.xOf(box.start), this.yOf(box.low)];
    const right = Math.max(this.xOf(box.end), left + 0.4);
    const top = Math.min(this.yOf(box.high), bottom - 0.4);
    return [left - margin, bottom + margin, right + margin, top - margin];
  }

  outline(boxes, className, margin) {
    const parts = boxes.filter((box) => this.isInView(box)).map((box) => {
      const [left, bottom, right, top] = this.edgesOf(box, margin).map((edge) => edge.toFixed(1));
      return `M${left} ${bottom}H${right}V${top}H${left}z`;
    });
    return svg("path", { class: className, d: parts.join("") });
  }

  ticks() {
    const { left, right, top, bottom, width } = this.plot;
    const { from, span } = this.view.y;
    const tick = (d, anchor, x, y, text) =>
      [svg("path", { class: "grid", d }), svg("text", { class: `tick ${anchor}`, x, y }, text)];
    const cores = multiplesBetween(roundStep(span / 7), from, from + span).flatMap((core) => {
      const y = this.yOf(core);
      const text = String(core);
      return tick(`M${left} ${y}H${right}`, "end", Math.max(left - 6, CHARACTER * text.length), y + 4, text);
    });
    const times = this.calendar.ticks(this.view.x, width / 100).flatMap(([time, text]) => {
      const x = this.xOf(time);
      const half = (CHARACTER * text.length) / 2;
      const middle = clamp(x, half, this.chart.viewBox.baseVal.width - half);
      return tick(`M${x} ${top}V${bottom}`, "middle", middle, bottom + 15, text);
    });
    return [...cores, ...times];
  }

  draw(found) {
    const shaded = (_, shade) =>
      this.outline(this.boxes.filter((box) => box.shade === shade), `box f${shade}`);
    const [boxes, ticks] =
      this.view.isWhole ? this.wholeLayers : [this.wholeLayers[0].map(shaded), this.ticks()];
    this.layers[0].replaceChildren(...boxes, this.outline(found, "found", 1.5));
    this.layers[1].replaceChildren(...ticks);
    this.chart.classList.toggle("zoomed", !this.view.isWhole);
  }

  stopOf(box) {
    const [left, bottom, right, top] = this.edgesOf(box);
    const { suffix } = this.calendar;
    const lines = [
      box.job,
      `start: ${this.calendar.label(box.started)}${suffix}`,
      `end: ${this.calendar.label(box.ended)}${suffix}`,
      `waited: ${durationText(box.wait)}`,
    ];
    const shapes = [this.outline(this.boxes.filter((other) => other.id === box.id), "")];
    return { x: (left + right) / 2, y: (top + bottom) / 2, lines, shapes };
  }

  at({ x, y }) {
    const gap = (box) => {
      const [left, bottom, right, top] = this.edgesOf(box);
      return Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
    };
    const box = leastBy(this.boxes.filter((each) => this.isInView(each)), gap);
    return box && gap(box) <= 3 ? { ...this.stopOf(box), x, y } : null;
  }

  all() {
    return stintsOf(this.boxes);
  }

  reveal(box) {
    if (!this.isInView(box)) this.view.centre(middleOf(box));
    return this.stopOf(box);
  }
}

function middleOf(box) {
  return [(box.start + box.end) / 2, (box.low + box.high) / 2];
}

// The largest box of each stint, by its start.
function stintsOf(boxes) {
  const stints = new Map([...boxes].reverse().map((box) => [`${box.started} ${box.id}`, box]));
  return [...stints.values()].sort((a, b) => a.started - b.started || a.low - b.low);
}

function boundsOf(boxes) {
  const each = (key) => boxes.map((box) => box[key]);
  return {
    start: Math.min(...each("start")), end: Math.max(...each("end")),
    low: Math.min(...each("low")), high: Math.max(...each("high")),
  };
}

// The boxes of a job, or else of an array's tasks, whose ids are such as 7_1, 7[1] or 7.1.
function boxesNamed(boxes, id) {
  const own = boxes.filter((box) => box.id === id);
  const isTask = (box) => box.id.startsWith(id) && /^[_[.]\d/.test(box.id.slice(id.length));
  return own.length > 0 || !id ? own : boxes.filter(isTask);
}

// For an array, or a job that was interrupted.
function describeStints(id, stints, calendar) {
  const period = (from, until) => `from ${calendar.label(from)} to ${calendar.label(until)}`;
  if (stints[0].id === id) {
    const periods = stints.map((stint) => period(stint.started, stint.ended)).join(", and ");
    return `Job ${id} was interrupted. On this chart it ran ${periods}${calendar.suffix}.`;
  }
  const tasks = new Set(stints.map((stint) => stint.id)).size;
  const whole = period(stints[0].started, Math.max(...stints.map((stint) => stint.ended)));
  return `This chart has ${tasks} of the tasks of array ${id}, which ran ${whole}${calendar.suffix}.`;
}

function readBoxes(figure, shades) {
  return readCsv(figure).map((row, n) => ({
    id: row.id, job: row.job, wait: Number(row.wait), shade: Number(shades[n]),
    start: Number(row.start), end: Number(row.end), started: Number(row.started), ended: Number(row.ended),
    low: Number(row.first_core), high: Number(row.end_core),
  }));
}

// `find(id)` gives the words of its answer.
function ganttControls(view, find) {
  const field = html("input", { type: "search", placeholder: "Job id", "aria-label": "Job id" });
  const answer = html("p", { role: "status" });
  const form = html("form", {}, field, html("button", {}, "Find"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    answer.textContent = find(field.value.trim());
  });
  const hint = "Drag to pan. To zoom, double-click, pinch, or hold Ctrl and scroll.";
  return html("div", { class: "controls" }, form, html("span", {}, ...zoomButtons(view)),
    html("span", { class: "legend" }, hint), answer);
}

function setUpGantt(figure) {
  const data = figure.querySelector(".boxes").dataset;
  const [start, end, low, high] = data.extent.split(" ").map(Number);
  const boxes = readBoxes(figure, data.shades);
  const calendar = new Calendar(data);
  const drawings = [...figure.querySelectorAll(":scope > svg")]
    .map((chart) => new Gantt(chart, boxes, calendar));
  let found = [];
  const view = new View({ low: start, high: end, least: 10 }, { low, high, least: 8 }, () => {
    hideTip();
    for (const drawing of drawings) drawing.draw(found);
  });
  for (const drawing of drawings) {
    drawing.view = view;
    setUpZoom(drawing.chart, view);
    setUpTips(drawing.chart, drawing, " Plus and minus zoom, and Shift with an arrow pans.");
  }
  figure.querySelector("figcaption").append(ganttControls(view, (id) => {
    found = boxesNamed(boxes, id);
    view.draw();
    if (found.length === 0) return id && `Job ${id} is not on this chart. ${figure.dataset.unseen}`;
    const stints = stintsOf(found);
    const box = boundsOf(stints);
    view.centre(middleOf(box), [3 * (box.end - box.start), Math.max(4 * (box.high - box.low), 24)]);
    const isSingle = stints.length === 1 && stints[0].id === id;
    return isSingle ? drawings[0].stopOf(stints[0]).lines.join("; ") : describeStints(id, stints, calendar);
  }));
}

for (const figure of document.querySelectorAll("figure[data-unseen]")) setUpGantt(figure);

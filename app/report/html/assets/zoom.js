// Zooms and pans a plot, by mouse, touch, keys and buttons.
"use strict";

// The part of the data that is in view. `x` and `y` each have the `low` and `high` of all the data,
// and the `least` span to show; `from` and `span` are kept here.
class View {
  constructor(x, y, draw) {
    const whole = (axis) => ({ ...axis, from: axis.low, span: axis.high - axis.low });
    Object.assign(this, { x: whole(x), y: whole(y), draw });
  }

  get isWhole() {
    return [this.x, this.y].every((axis) => axis.span === axis.high - axis.low);
  }

  // `change(axis, n)` gives a span, and a value that is to lie at some fraction of it.
  update(change) {
    [this.x, this.y].forEach((axis, n) => {
      const { span, value, fraction } = change(axis, n);
      axis.span = clamp(span, axis.least, axis.high - axis.low);
      axis.from = clamp(value - fraction * axis.span, axis.low, axis.high - axis.span);
    });
    this.draw();
  }

  // Magnifies, and moves what was at one place to another. Places are fractions of the plot.
  move(factor, before = [0.5, 0.5], after = before) {
    this.update((axis, n) => ({
      span: axis.span / factor, value: axis.from + before[n] * axis.span, fraction: after[n],
    }));
  }

  pan(right, up) {
    this.move(1, [right / 4, up / 4], [0, 0]);
  }

  centre(values, spans = [this.x.span, this.y.span]) {
    this.update((_, n) => ({ span: spans[n], value: values[n], fraction: 0.5 }));
  }
}

const ZOOM_ACTIONS = [
  { text: "+", label: "Zoom in", keys: ["+", "="], act: (view) => view.move(2) },
  { text: "−", label: "Zoom out", keys: ["-"], act: (view) => view.move(1 / 2) },
  { text: "←", label: "Earlier", keys: ["ShiftArrowLeft"], act: (view) => view.pan(-1, 0) },
  { text: "→", label: "Later", keys: ["ShiftArrowRight"], act: (view) => view.pan(1, 0) },
  { text: "↑", label: "Up", keys: ["ShiftArrowUp"], act: (view) => view.pan(0, 1) },
  { text: "↓", label: "Down", keys: ["ShiftArrowDown"], act: (view) => view.pan(0, -1) },
  { text: "All", label: "Show all", keys: ["0"], act: (view) => view.move(1e-12) },
];

function zoomButtons(view) {
  return ZOOM_ACTIONS.map(({ text, label, act }) => button(text, label, () => act(view)));
}

// One pointer drags, and two pinch.
function setUpDragging(chart, view, placeOf) {
  const pointers = new Map();
  const grip = () => {
    const [a, b = a] = pointers.values();
    const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    const spread = Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    return { place: placeOf(middle), spread: Math.max(spread, 1) };
  };
  chart.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, event);
    chart.setPointerCapture(event.pointerId);
  });
  chart.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, event);
    const after = grip();
    view.move(after.spread / before.spread, before.place, after.place);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    chart.addEventListener(type, (event) => pointers.delete(event.pointerId));
  }
}

function setUpZoom(chart, view) {
  const plot = plotOf(chart);
  const placeOf = (event) => {
    const { x, y } = pointOf(chart, event);
    return [(x - plot.left) / plot.width, (plot.bottom - y) / plot.height];
  };
  setUpDragging(chart, view, placeOf);
  chart.addEventListener("dblclick", (event) => view.move(event.shiftKey ? 1 / 2 : 2, placeOf(event)));
  // The bare wheel still scrolls the page. A touchpad's pinch arrives as the wheel with Ctrl.
  chart.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.move(2 ** clamp(-pixels / 100, -0.5, 0.5), placeOf(event));
  }, { passive: false });
  chart.addEventListener("keydown", (event) => {
    const names = [event.key, (event.shiftKey ? "Shift" : "") + event.key];
    const action = ZOOM_ACTIONS.find(({ keys }) => keys.some((key) => names.includes(key)));
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action.act(view);
  });
}

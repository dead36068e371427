// The theme, and helpers for the scripts that follow. The page is whole without any of them.
"use strict";

function setAttributes(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Children that are strings become text, never markup.
function html(name, attributes, ...children) {
  return setAttributes(document.createElement(name), attributes, children);
}

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  return setAttributes(element, attributes, children);
}

function button(text, label, action) {
  const element = html("button", { type: "button", title: label, "aria-label": label }, text);
  element.addEventListener("click", action);
  return element;
}

function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

function leastBy(items, measure) {
  return items.reduce((best, item) => (measure(item) < measure(best) ? item : best), items[0]);
}

// Of a figure's drawings, the one that the style sheet shows.
function shownChart(figure) {
  return [...figure.querySelectorAll(":scope > svg")].find((c) => c.getClientRects().length > 0);
}

function setUpTheme() {
  const root = document.documentElement;
  const toggle = document.getElementById("theme");
  const choose = (dark) => {
    root.classList.toggle("dark", dark);
    toggle.textContent = dark ? "Light" : "Dark";
  };
  const preference = matchMedia("(prefers-color-scheme: dark)");
  choose(preference.matches);
  preference.addEventListener("change", () => choose(preference.matches));
  toggle.addEventListener("click", () => choose(!root.classList.contains("dark")));
  toggle.hidden = false;
}

setUpTheme();

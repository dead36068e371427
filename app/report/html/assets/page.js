"use strict";

function setUpTheme() {
  const root = document.documentElement;
  const button = document.getElementById("theme");
  const choose = (dark) => {
    root.classList.toggle("dark", dark);
    button.textContent = dark ? "Light" : "Dark";
  };
  const preference = matchMedia("(prefers-color-scheme: dark)");
  choose(preference.matches);
  preference.addEventListener("change", () => choose(preference.matches));
  button.addEventListener("click", () => choose(!root.classList.contains("dark")));
  button.hidden = false;
}

// A mark's <title> is its tip where scripts do not run. Here it shows at once, and on a tap.
function setUpTips() {
  const tip = document.getElementById("tip");
  for (const title of document.querySelectorAll(".mark > title")) {
    title.parentNode.dataset.tip = title.textContent.trim();
    title.remove();
  }
  const follow = (event) => {
    const mark = event.target.closest?.(".mark");
    tip.hidden = !mark;
    if (!mark) return;
    tip.textContent = mark.dataset.tip;
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 8);
    const above = event.clientY - tip.offsetHeight - 10;
    tip.style.left = `${Math.max(left, 4)}px`;
    tip.style.top = `${above > 0 ? above : event.clientY + 18}px`;
  };
  document.addEventListener("pointermove", follow);
  document.addEventListener("pointerdown", follow);
  document.addEventListener("scroll", () => { tip.hidden = true; });
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.ariaSort === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => {
    if (header.classList.contains("text")) {
      return sign * a.textContent.localeCompare(b.textContent, "en", { numeric: true });
    }
    const missing = (a.dataset.value === undefined) - (b.dataset.value === undefined);
    return missing || sign * (a.dataset.value - b.dataset.value) || 0;
  };
  const cell = (row) => row.cells[header.cellIndex];
  body.append(...[...body.rows].sort((a, b) => compare(cell(a), cell(b))));
}

setUpTheme();
setUpTips();
for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => sortBy(header));
}

// Sorts tables, and stacks those that are wider than the page.
"use strict";

const UNITS = { "": 1, "%": 1, x: 1, s: 1, m: 60, h: 3600, d: 86400, k: 1e3, M: 1e6, G: 1e9 };
const TERM = /(\d[\d,]*\.?\d*)([%xsmhdkMG]?)/g;
const QUANTITY = new RegExp(`^([-+<>]|.+-)?((?:${TERM.source} ?)+)$`);

// The value of a text such as "1,250", "2h 11m", "10m-1h" or ">16h"; NaN for other texts.
function quantityOf(text) {
  const [, before = "", terms] = QUANTITY.exec(text) ?? [];
  if (!terms || (before.length > 1 && Number.isNaN(quantityOf(before.slice(0, -1))))) return NaN;
  let sum = 0;
  for (const [, digits, unit] of terms.matchAll(TERM)) sum += digits.replaceAll(",", "") * UNITS[unit];
  return sum * ({ "-": -1, "<": 1 - 1e-9, ">": 1 + 1e-9 }[before] ?? 1);
}

// Cells with no value go last in either direction.
function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keys = [...body.rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    const text = cell.textContent.trim();
    const isText = cell.classList.contains("text");
    const value = isText ? quantityOf(text) : Number(cell.dataset.value);
    return { row, text, value, isBlank: isText ? /^-?$/.test(text) : Number.isNaN(value) };
  });
  const hasValues = keys.every((key) => key.isBlank || !Number.isNaN(key.value));
  const order = (a, b) =>
    hasValues ? a.value - b.value : a.text.localeCompare(b.text, "en", { numeric: true });
  keys.sort((a, b) => a.isBlank - b.isBlank || sign * order(a, b) || 0);
  body.append(...keys.map((key) => key.row));
}

// Without scripts, stacked.css applies to narrow screens and to tables that are guessed not to fit.
function fitTables() {
  const tables = [...document.querySelectorAll("table")];
  for (const table of tables) table.classList.add("fits");
  const tooWide = tables.filter((table) => table.offsetWidth > table.parentNode.clientWidth);
  for (const table of tooWide) table.classList.remove("fits");
}

for (const header of document.querySelectorAll("th")) {
  header.addEventListener("click", () => sortBy(header));
}
document.getElementById("stacked").media = "screen";
fitTables();
addEventListener("resize", fitTables);

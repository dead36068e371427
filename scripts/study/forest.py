"""A forest plot as SVG: panels side by side, in which each row has an interval for each series."""
import math
from html import escape
from typing import Mapping, Sequence

from study.paired import Difference

# By row, then by series.
Panel = Mapping[str, Sequence[Difference]]

COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"  # Okabe and Ito's
LABELS, PANEL, GAP, TOP, BOTTOM, SERIES = 215, 290, 25, 78, 46, 9  # in pixels


def text(x: float, y: float, words: str, anchor: str = "middle", weight: str = "normal") -> str:
    return (f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" font-weight="{weight}">'
            f"{escape(words)}</text>")


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return (f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" '
            f'stroke-width="{width}"/>')


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.2" fill="{colour}"/>'


def ticks_for(panel: Panel) -> range:
    ends = [0, *(d.mean + side * d.margin for row in panel.values() for d in row
                 for side in (-1, 1))]
    step = next(step for step in (1, 2, 5, 10, 20, 100) if max(ends) - min(ends) <= 7 * step)
    return range(step * math.floor(min(ends) / step), step * (int(max(ends) / step) + 2), step)


def draw_panel(title: str, panel: Panel, left: int, row_height: int) -> list[str]:
    ticks, foot = ticks_for(panel), TOP + row_height * len(panel)

    def x_of(value: float) -> float:
        return left + PANEL * (value - ticks[0]) / (ticks[-1] - ticks[0])

    marks = [text(left + PANEL / 2, TOP - 8, title, weight="bold")]
    for tick in ticks:
        marks += [line(x_of(tick), TOP, x_of(tick), foot, "#e3e6ea" if tick else "#57606a"),
                  text(x_of(tick), foot + 16, str(tick).replace("-", "−"))]
    for number, row in enumerate(panel.values()):
        top = TOP + number * row_height
        marks.append(line(left, top + row_height, left + PANEL, top + row_height, "#e3e6ea"))
        for place, (mean, margin) in enumerate(row):
            y, colour = top + SERIES * (place + 1.5), COLOURS[place % len(COLOURS)]
            marks += [line(x_of(mean - margin), y, x_of(mean + margin), y, colour, 1.6),
                      dot(x_of(mean), y, colour)]
    return marks


def forest(title: str, axis: str, series: Sequence[str], panels: Mapping[str, Panel]) -> str:
    rows, row_height = list(next(iter(panels.values()))), SERIES * (len(series) + 2)
    width, height = LABELS + (PANEL + GAP) * len(panels), TOP + row_height * len(rows) + BOTTOM
    marks = [text(10, 20, title, "start", "bold"), text((LABELS + width) / 2, height - 9, axis)]
    for place, name in enumerate(series):
        x = LABELS + place * (width - LABELS) / len(series)
        marks += [dot(x, 40, COLOURS[place % len(COLOURS)]), text(x + 9, 44, name, "start")]
    marks += [text(LABELS - 12, TOP + (number + 0.5) * row_height + 4, row, "end")
              for number, row in enumerate(rows)]
    for place, (name, panel) in enumerate(panels.items()):
        marks += draw_panel(name, panel, LABELS + place * (PANEL + GAP), row_height)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" aria-label="{escape(title)}" fill="#24292f" '
        'font-family="Helvetica Neue, Arial, sans-serif" font-size="12.5">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>', *marks, "</svg>\n"])

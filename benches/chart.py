"""Draws the main table of docs/performance.md as docs/images/ratios.svg."""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LEFT, DECADE, ROW, TOP = 430, 150, 18, 50
LOWEST, HIGHEST = 0.25, 200
SERIES = {"Ratio": ("AVX-512", "#2563b0"), "With AVX2": ("AVX2", "#e08a1e")}


def table_rows() -> list[dict[str, str]]:
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = text[text.index("| Job | Peer |") :].split("\n\n")[0].splitlines()
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table)
    return [dict(zip(header, row, strict=True)) for row in rows]


def position(ratio: float) -> int:
    return LEFT + round(DECADE * math.log10(min(ratio, HIGHEST) / LOWEST))


def text(x: int, y: int, words: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def main() -> None:
    rows = table_rows()
    width, height = position(HIGHEST) + 20, TOP + ROW * len(rows) + 10
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    parts.append(text(10, 18, "Times faster than the peer, from the worst input to the best", ""))
    for number, (name, color) in enumerate(SERIES.values()):
        parts.append(text(LEFT + 80 * number, 18, name, f'fill="{color}" font-weight="bold"'))
    for tick in (0.5, 1, 2, 5, 10, 20, 50, 100):
        x, color = position(tick), "black" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{x} {TOP - 6}V{height - 6}" stroke="{color}"/>')
        parts.append(text(x, TOP - 10, f"{tick}x", 'text-anchor="middle"'))
    for number, row in enumerate(rows):
        y = TOP + ROW * number + 8
        parts.append(text(LEFT - 8, y + 4, f"{row['Job']} ({row['Peer']})", 'text-anchor="end"'))
        for offset, (column, (_, color)) in zip((-3, 3), SERIES.items(), strict=True):
            if ends := [position(float(n)) for n in re.findall(r"\d+\.?\d*", row[column])]:
                line = f'd="M{min(ends)} {y + offset}H{max(ends)}" stroke="{color}"'
                parts.append(f'<path {line} stroke-width="5" stroke-linecap="round"/>')
    size = f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12"'
    svg = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"]
    (DOCS / "images" / "ratios.svg").write_text("\n".join(svg), encoding="utf-8")


if __name__ == "__main__":
    main()

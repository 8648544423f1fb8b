"""The chart of rating against search depth, as SVG."""

from __future__ import annotations

import math
from dataclasses import dataclass
from html import escape

WIDTH, HEIGHT = 720, 480
LEFT, RIGHT, TOP, BOTTOM = 64, 690, 48, 390
GRID = 500
OURS, THEIRS = "#1f5fa8", "#b5501a"
# Name, depth and rating.
HISTORY = [("MacHack 6", 4, 1200), ("Belle", 8, 2000), ("Deep Blue", 13, 2900)]
WARNING = "The historical machines had ratings against people, and searched every move of a ply."


@dataclass
class Rating:
    depth: int
    elo: float
    error: float


def text(x: float, y: float, words: object, anchor: str = "middle", colour: str = "#333") -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(str(words))}</text>'


def line(points: list[tuple[float, float]], colour: str, width: int = 1) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>'


def draw(ratings: list[Rating], caption: str) -> str:
    extremes = [rating.elo + sign * rating.error for rating in ratings for sign in (-1, 1)]
    extremes += [elo for _, _, elo in HISTORY]
    low, high = math.floor(min(extremes) / GRID) * GRID, math.ceil(max(extremes) / GRID) * GRID

    def x(depth: float) -> float:
        return LEFT + (RIGHT - LEFT) * (depth - 0.5) / ratings[-1].depth

    def y(elo: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (elo - low) / (high - low)

    middle = (LEFT + RIGHT) / 2
    parts = [text(middle, 28, "Rating against search depth")]
    for elo in range(low, high + 1, GRID):
        parts.append(line([(LEFT, y(elo)), (RIGHT, y(elo))], "#ddd"))
        parts.append(text(LEFT - 8, y(elo) + 4, elo, "end"))
    parts.append(line([(x(rating.depth), y(rating.elo)) for rating in ratings], OURS, 2))
    for rating in ratings:
        at = x(rating.depth)
        parts.append(line([(at, y(rating.elo + sign * rating.error)) for sign in (-1, 1)], OURS))
        parts += [dot(at, y(rating.elo), OURS), text(at, BOTTOM + 20, rating.depth)]
    parts.append(text(x(ratings[-3].depth) - 12, y(ratings[-3].elo) - 14, "Plumbline", "end", OURS))
    for name, depth, elo in HISTORY:
        parts.append(dot(x(depth), y(elo), THEIRS))
        parts.append(text(x(depth) - 8, y(elo) + 16, name, "end", THEIRS))
    for row, words in enumerate(["Depth in plies", caption, WARNING]):
        parts.append(text(middle, BOTTOM + 40 + 20 * row, words))
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            'font-family="sans-serif" font-size="13">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            "</svg>\n",
        ]
    )

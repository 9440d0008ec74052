"""Results, and their form as Markdown."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from timing import Ratio

LINE_WIDTH = 100


@dataclass(frozen=True)
class Target:
    text: str
    met: bool


@dataclass(frozen=True)
class Row:
    work: str
    figure: str
    target: Target | None = None
    others: Mapping[str, str] = field(default_factory=dict)

    def cells(self) -> list[str]:
        verdict = ["", ""]
        if self.target:
            verdict = [self.target.text, "met" if self.target.met else "**missed**"]
        others = "; ".join(f"{name} {figure}" for name, figure in self.others.items())
        return [self.work, self.figure, *verdict, others]


@dataclass(frozen=True)
class Section:
    title: str
    method: str
    rows: Sequence[Row]

    def markdown(self) -> str:
        header = ["Work", "sketch", "Target", "Result", "Others"]
        lines = [header, ["---"] * len(header), *(row.cells() for row in self.rows)]
        table = "".join(f"| {' | '.join(cells)} |\n" for cells in lines) if self.rows else ""
        return f"### {self.title}\n\n{paragraph(self.method)}\n\n{table}"


def paragraph(text: str) -> str:
    words = " ".join(text.split())
    return textwrap.fill(words, LINE_WIDTH, break_on_hyphens=False, break_long_words=False)


def at_most(value: float, limit: float, unit: str = "") -> Target:
    return Target(f"≤ {limit:,g}{unit}", value <= limit)


def at_least(value: float, limit: float, unit: str = "") -> Target:
    return Target(f"≥ {limit:,g}{unit}", value >= limit)


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:,.{1 if seconds < 0.1 else 0}f} ms"


def size(byte_count: float) -> str:
    return f"{byte_count / 1e6:,.1f} MB" if byte_count >= 1e6 else f"{byte_count / 1e3:,.0f} kB"


def ratio_row(work: str, ours: Ratio, limit: float, others: Mapping[str, Ratio]) -> Row:
    figure = f"{ours.value:.2f}× ({duration(ours.seconds)} / {duration(ours.baseline_seconds)})"
    figures = {name: f"{ratio.value:.2f}×" for name, ratio in others.items()}
    return Row(work, figure, at_most(ours.value, limit, "×"), figures)


def gain_row(work: str, ratio: Ratio, least: float | None = None) -> Row:
    times = f"{duration(ratio.seconds)} / {duration(ratio.baseline_seconds)}"
    target = at_least(1 / ratio.value, least, "×") if least else None
    return Row(work, f"{1 / ratio.value:.1f}× as fast ({times})", target)

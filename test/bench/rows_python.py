"""The Python package, beside that of DataSketches."""

import json
import os
import subprocess
from pathlib import Path

from report import Row, Section, Target, at_least
from workload import Workload

TITLE = "The Python package"


def nanoseconds(seconds: float) -> str:
    return f"{seconds * 1e9:.{1 if seconds < 1e-8 else 0}f} ns"


def against_datasketches(workload: Workload) -> Section:
    python = os.environ.get("BENCH_PYTHON")
    if not python:
        return Section(TITLE, "Without micromamba, DataSketches' package is not installed.", [])
    race = [python, str(Path(__file__).with_name("python_race.py")), str(workload.repeats)]
    found = json.loads(subprocess.check_output(race))
    rows = [
        Row(
            f"`add` to {work}",
            nanoseconds(ours),
            Target("no slower", ours <= theirs),
            {peer: nanoseconds(theirs)},
        )
        for work, peer, ours, theirs in found["adds"]
    ]
    array, listed, loop = found["updates"]
    for work, ours in [("an array", array), ("a list", listed)]:
        figure = f"{nanoseconds(ours)}, {loop / ours:.0f}× as fast"
        target = at_least(loop / ours, 20, "×") if ours is array else None
        others = {"a loop over a list, to HLL_8": nanoseconds(loop)}
        rows.append(Row(f"`Hll.update` with {work} of integers", figure, target, others))
    return Section(
        TITLE,
        f"""The time for each of a million seeded items, with {found["versions"]}. A loop takes its
        items from a list. Our times include turning the sketch into bytes.""",
        rows,
    )

"""Overlaps of many sets: their errors, how often their bounds cover, and their times."""

import math
from dataclasses import dataclass
from statistics import fmean

from database import DATASKETCHES, SKETCH, Database, Server
from report import Row, Section, Target, at_most, duration
from timing import Query, race
from workload import Workload

OURS, PLAIN, THETA = "sketch, 2.5 kB", "inclusion and exclusion", "DataSketches theta, 32 kB"
UNION = 50_000


@dataclass(frozen=True)
class Question:
    title: str
    sets: int
    # The items in just the sets whose bits are set in each key.
    regions: dict[int, int]
    # A tenth above the least error that simpler estimators have shown for such a question.
    goal: float
    excludes_last: bool = False

    @property
    def wanted(self) -> int:
        return (1 << self.sets - self.excludes_last) - 1

    @property
    def truth(self) -> int:
        return self.regions[self.wanted]

    def members(self) -> str:
        """A FROM item with each set's number and items, which differ from trial to trial."""
        regions = ", ".join(f"({region}, {size})" for region, size in self.regions.items())
        return f"""(
            SELECT member, (trial * 1024 + region) * 100000::bigint + generate_series(1, size) AS id
            FROM (VALUES {regions}) regions (region, size),
              generate_series(0, {self.sets - 1}) member
            WHERE region >> member & 1 = 1) members"""

    def overlap(self) -> str:
        last = self.sets - self.excludes_last
        return f"hll_overlap(sets[:{last}], sets[{last + 1}])"


def by_habit(sets: int, keen: float) -> dict[int, int]:
    """Each user comes on each day by chance, and a keen fifth of them more often."""

    def size(days: int) -> int:
        chances = [p**days * (1 - p) ** (sets - days) for p in (keen, 0.25)]
        return round(UNION * (0.2 * chances[0] + 0.8 * chances[1]))

    return {region: size(region.bit_count()) for region in range(1, 1 << sets)}


FOUR_STEPS = {
    1: 33000,
    2: 1500,
    3: 9000,
    4: 700,
    5: 400,
    7: 2700,
    8: 700,
    9: 500,
    11: 500,
    15: 1000,
}
QUESTIONS = [
    Question(
        "a funnel of three",
        3,
        {1: 30000, 2: 3000, 3: 8000, 4: 2500, 5: 2000, 6: 2000, 7: 2500},
        0.0594,
    ),
    Question(
        "A and B, not C",
        3,
        {1: 12000, 2: 12000, 3: 3500, 4: 12000, 5: 4000, 6: 4000, 7: 2500},
        0.0583,
        True,
    ),
    Question("a funnel of four", 4, FOUR_STEPS, 0.0374),
    Question("all of seven days", 7, by_habit(7, 0.83), 0.0418),
]


def stored_sets(database: Database, question: Question, aggregate: str, trials: int) -> str:
    return database.table(
        f"built.sets_of_{question.sets}_{question.truth}",
        f"""SELECT ARRAY(SELECT {aggregate}(id) FROM {question.members()} GROUP BY member
            ORDER BY member) AS sets
            FROM generate_series(1, {trials}) trial""",
    )


def errors(server: Server, question: Question, trials: int) -> dict[str, float]:
    """The root mean square of each method's relative error."""
    table = stored_sets(server.ours, question, "hll_add_agg", trials)
    everything = (1 << question.sets) - 1
    plain = f"""(SELECT sum((bit_count((subset & {question.wanted})::bit(16)) % 2 * 2 - 1) * (
                   SELECT hll_count(sets[i + 1]) FROM generate_series(0, {question.sets - 1}) i
                   WHERE subset >> i & 1 = 1))
                 FROM generate_series(1, {everything}) subset
                 WHERE subset | {question.wanted} = {everything})"""
    methods = {OURS: (SKETCH, f"({question.overlap()}).estimate"), PLAIN: (SKETCH, plain)}
    if DATASKETCHES in server.databases:
        stored_sets(server.databases[DATASKETCHES], question, "theta_sketch_build", trials)
        theta = "sets[1]"
        for i in range(1, question.sets):
            step = "intersection" if question.wanted >> i & 1 else "a_not_b"
            theta = f"theta_sketch_{step}({theta}, sets[{i + 1}])"
        methods[THETA] = (DATASKETCHES, f"theta_sketch_get_estimate({theta})")

    def error(extension: str, estimate: str) -> float:
        found = server.databases[extension].rows(f"SELECT ({estimate})::float8 FROM {table}")
        return math.sqrt(fmean((each / question.truth - 1) ** 2 for (each,) in found))

    return {name: error(*method) for name, method in methods.items()}


def overlaps(workload: Workload) -> Section:
    database = workload.server.ours
    trials = workload.scaled(300, 20)
    rows = []
    for question in QUESTIONS:
        others = errors(workload.server, question, trials)
        ours = others.pop(OURS)
        covered = database.value(f"""
            SELECT avg(({question.truth} BETWEEN lower_bound AND upper_bound)::int)
            FROM {stored_sets(database, question, "hll_add_agg", trials)}, {question.overlap()}""")
        share = question.truth / sum(question.regions.values())
        rows += [
            Row(
                f"{question.title}, {share:.0%} of the union: error",
                f"{ours:.1%}",
                at_most(100 * ours, 100 * question.goal, "%"),
                {name: f"{error:.1%}" for name, error in others.items()},
            ),
            Row(
                "its 95% bounds cover",
                f"{covered:.1%}",
                Target("93% to 99%", 0.93 <= covered <= 0.99),
            ),
        ]
    for question, count, limit in [
        (QUESTIONS[2], trials, 1),
        (Question("", 10, by_habit(10, 0.88), 0), 10, 50),
    ]:
        table = stored_sets(database, question, "hll_add_agg", count)
        (seconds,) = race([Query(database, f"SELECT count(hll_overlap(sets)) FROM {table}")], 3)
        each = seconds / count
        rows.append(
            Row(
                f"the time for {question.sets} sets",
                duration(each),
                at_most(1000 * each, limit, " ms"),
            )
        )
    return Section(
        "Overlaps of many sets",
        f"""`hll_overlap` at the default size, on sets whose union is about {UNION:,} items. The
            error
        is the root mean square over {trials} trials. Inclusion and exclusion uses the same
        sketches.""",
        rows,
    )

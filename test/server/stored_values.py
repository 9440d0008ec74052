"""The values in test/fixtures, which every release must open, and the answers that they give.

To add one, inside with-server:  stored_values.py NAME TYPE 'QUERY' [PROBE ...]
"""

import json
import sys
from dataclasses import dataclass

from cluster import Cluster
from database import CHECKOUT, Database
from sketch_types import ENTRIES

DIRECTORY = CHECKOUT / "test/fixtures"
MANIFEST = DIRECTORY / "answers.jsonl"


@dataclass(frozen=True)
class Fixture:
    name: str
    type: str
    query: str
    probes: list[str]
    answers: list

    @property
    def path(self):
        return DIRECTORY / "values" / f"{self.name}.bin"

    def ask(self, database, source, parameters=None):
        """The answers of the sketch that the query `source` gives."""
        once, probe = ENTRIES[self.type].fixture_questions
        questions = ", ".join([once, *(probe.format(each) for each in self.probes)])
        return list(database.row(f"SELECT {questions} FROM ({source}) source (s)", parameters))


FIXTURES = [Fixture(**json.loads(line)) for line in MANIFEST.read_text().splitlines()]
EXTENSIONS = ("sketch", "citext")


def add(database, name, kind, query, *probes):
    fixture = Fixture(name, kind, query, list(probes), [])
    fixture.answers.extend(fixture.ask(database, query))
    # A fixture is never replaced.
    with fixture.path.open("xb") as file:
        file.write(database.value(f"SELECT ({query})::bytea"))
    with MANIFEST.open("a") as manifest:
        print(json.dumps(vars(fixture), ensure_ascii=False), file=manifest)


if __name__ == "__main__":
    with Cluster() as cluster:
        add(Database(cluster, extensions=EXTENSIONS), *sys.argv[1:])

"""The examples in the README and docs/. A text block straight after one is its output."""

import re
import sys
from dataclasses import dataclass

from database import CHECKOUT

PAGES = [
    "README.md",
    *(str(path.relative_to(CHECKOUT)) for path in sorted(CHECKOUT.glob("docs/*.md"))),
]
EXAMPLE = re.compile(
    r"^```(sql|python|sh)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL
)


@dataclass(frozen=True)
class Example:
    section: str
    language: str
    code: str
    output: str | None

    def run(self, database):
        command = {
            "sql": ["psql", "-Xq", "--pset=footer=off"],
            "python": [sys.executable],
            "sh": ["bash", "-e", "-o", "pipefail"],
        }[self.language]
        lines = database.program(*command, stdin=self.code).rstrip().splitlines()
        return "".join(f"{line.rstrip()}\n" for line in lines)

    def check(self, database):
        printed = self.run(database)
        if self.output is None:
            assert "ERROR:" not in printed, f"{self.code}\n{printed}"
        else:
            assert printed == self.output, f"{self.code}\nprinted\n{printed}"


def read(page):
    return (CHECKOUT / page).read_text()


def examples(page, section=None):
    found = []
    for text in re.split(r"^## ", read(page), flags=re.MULTILINE):
        title = text.partition("\n")[0]
        if section in (None, title):
            found += [Example(title, *match.groups()) for match in EXAMPLE.finditer(text)]
    assert found or not section, f"{page} has no example under {section}"
    return found

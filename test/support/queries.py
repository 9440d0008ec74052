"""What the tests and the benchmark ask of a connection."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg

Parameters = Sequence[object] | None


class Queries:
    connection: "psycopg.Connection[Any]"

    def run(self, sql: str, parameters: Parameters = None) -> "psycopg.Cursor[Any]":
        return self.connection.execute(sql, parameters)

    def rows(self, sql: str, parameters: Parameters = None) -> list[Any]:
        return self.run(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Parameters = None) -> Any:
        (row,) = self.rows(sql, parameters)
        return row

    def value(self, sql: str, parameters: Parameters = None) -> Any:
        (value,) = self.row(sql, parameters)
        return value

    def column(self, sql: str, parameters: Parameters = None) -> list[Any]:
        return [value for (value,) in self.rows(sql, parameters)]

    def plan(self, sql: str) -> str:
        return "\n".join(self.column(f"EXPLAIN (VERBOSE, COSTS OFF) {sql}"))

    @contextmanager
    def settings(self, settings: Mapping[str, str]) -> Iterator[None]:
        for name, value in settings.items():
            self.run(f"SET {name} = '{value}'")
        yield
        for name in settings:
            self.run(f"RESET {name}")

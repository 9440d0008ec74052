"""A database of a throwaway cluster, and what tests ask of one."""

import itertools
import subprocess
from pathlib import Path

from queries import Queries

CHECKOUT = Path(__file__).resolve().parents[2]
_numbers = itertools.count()


class Database(Queries):
    def __init__(self, cluster, name=None, *, extensions=("sketch",), options=""):
        self.cluster = cluster
        self.name = name or f"test{next(_numbers)}"
        with cluster.connect() as connection:
            connection.execute(f"CREATE DATABASE {self.name} {options}")
        self.reconnect()
        for extension in extensions:
            self.run(f"CREATE EXTENSION {extension}")

    @classmethod
    def existing(cls, cluster, name):
        database = cls.__new__(cls)
        database.cluster, database.name = cluster, name
        database.reconnect()
        return database

    def connect(self):
        return self.cluster.connect(self.name, client_encoding="UTF8")

    def reconnect(self):
        self.connection = self.connect()

    def program(self, *command, stdin=""):
        """Runs a client program against this database, and returns all that it printed."""
        result = subprocess.run(
            command,
            env=self.cluster.environment(self.name) | {"PGCLIENTENCODING": "UTF8"},
            cwd=CHECKOUT,
            input=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        assert result.returncode == 0, result.stdout
        return result.stdout

    def script(self, sql):
        return self.program("psql", "-Xq", "--set=ON_ERROR_STOP=1", stdin=sql)

    def load_sample(self):
        self.run((CHECKOUT / "docs/sample.sql").read_text())

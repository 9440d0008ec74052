"""Seeded tables whose times cross a change of the clocks, and expressions of those times."""

import random

# A moment at which the zone's clocks changed, in ways that are awkward for a span of times.
CHANGES = [
    ("Europe/Berlin", "2025-10-26 01:00+00"),
    ("Europe/Berlin", "2025-03-30 01:00+00"),
    ("America/St_Johns", "2009-11-01 02:31+00"),
    ("America/Sao_Paulo", "2017-10-15 03:00+00"),
    ("Australia/Lord_Howe", "2024-04-06 15:00+00"),
    ("Pacific/Apia", "2011-12-30 10:00+00"),
    ("Asia/Kolkata", "2024-01-30 20:00+00"),
]
GRAINS = ["1 hour", "1 hour", "20 minutes", "7 hours", "1 day", "1 week"]
UNITS = ["minute", "hour", "day", "day", "week", "month"]
FIELDS = ["minute", "hour", "day", "dow", "month", "epoch", "second", "doy"]
FORMATS = ["YYYY-MM-DD", "HH24", "HH12:MI", "AM", "Dy", "SSSS", "TZ"]
INTERVALS = ["1 hour", "90 minutes", "1 day", "364 days", "1 month", "1 month 1 day", "-7 days"]
FAR_TIMES = ["'infinity'", "'-infinity'", "'3000-01-01'", "'0044-03-15 BC'"]
ROWS = 6000


class TimeGenerator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.zone, self.change = CHANGES[seed % len(CHANGES)]
        self.pick = self.random.choice

    def statements(self):
        yield f"""SET TimeZone = '{self.zone}'; SELECT setseed({self.random.random()});
            CREATE TABLE t WITH (autovacuum_enabled = off) AS
            SELECT at, start::timestamp + since AS local, at::date AS day, at::time AS clock,
              nullif(i % 3, 2) AS k, i
            FROM (SELECT i, timestamptz '{self.change}' AS start, interval '1 minute'
                    * (i / 2 - {ROWS // 4} - (random() < 0.01)::int * floor(random() * 900))
                    AS since
                  FROM generate_series(1, {ROWS}) i) offsets,
              LATERAL (SELECT CASE i WHEN 7 THEN NULL WHEN 5007 THEN {self.pick(FAR_TIMES)}
                              ELSE start + since END) times (at)"""
        yield "VACUUM ANALYZE t"
        self.times = self.pick([["at"], ["at"], ["local"], ["at", "local", "day"], ["at", "clock"]])
        yield f"""CREATE INDEX ON t USING sketch ({", ".join(self.times)}, k, i sum_ops, i hll_ops)
            WITH (grain = '{self.pick(GRAINS)}', pages_per_range = {self.pick([1, 2, 5, 16])})"""
        yield "DELETE FROM t WHERE i = 1000"
        yield self.pick(["SELECT", "VACUUM t"])

    def bound(self, kind):
        minutes = self.pick([self.random.randrange(-1500, 1500), self.random.randrange(-9, 9) * 10])
        moment = f"(timestamptz '{self.change}' + interval '{minutes} minutes')"
        return self.pick([f"{moment}::{kind}", f"(SELECT {moment}::{kind})"])

    def time(self, depth=2):
        """An expression of a timestamp or a timestamptz."""
        if depth == 0 or self.random.random() < 0.3:
            return self.pick([name for name in self.times if name in {"at", "local"}])
        inner, zone = self.time(depth - 1), self.pick([self.zone, self.zone, "Asia/Kathmandu"])
        return self.pick(
            [
                f"({inner} AT TIME ZONE '{zone}')",
                f"{inner}::{self.pick(['timestamp', 'timestamptz'])}",
                f"({inner} {self.pick('+-')} interval '{self.pick(INTERVALS)}')",
                f"date_trunc('{self.pick(UNITS)}', {inner})",
                f"date_trunc('{self.pick(UNITS)}', {inner}::timestamptz, '{zone}')",
                f"({inner}::date + interval '{self.pick(INTERVALS)}')",
            ]
        )

    def key(self):
        time = self.time()
        return self.pick(
            [
                f"{time}::date",
                f"date_trunc('{self.pick(UNITS)}', {time})",
                f"date_bin('{self.pick(['3 hours', '100 minutes'])}', {time}, '1999-01-01')",
                f"floor(extract({self.pick(FIELDS)} FROM {time}))",
                f"floor(date_part('epoch', {time}) / {self.pick([3600, -86400, 5000])})",
                f"to_char({time}, '{self.pick(FORMATS)}')",
                f"CASE WHEN {self.condition(0)} THEN k END",
                f"CASE k WHEN 1 THEN {time}::date END",
                self.pick(["k", *self.times]),
            ]
        )

    def condition(self, depth=1):
        operator = self.pick(["<", "<=", ">", ">=", ">=", "=", "<>"])
        kind = self.pick(["timestamptz", "timestamp", "date"])
        choices = [
            f"{self.time()} {operator} {self.bound(kind)}",
            f"{self.bound(kind)} {operator} {self.time()}",
            f"{self.time()}::time {operator} {self.bound('time')}",
            f"{self.time()}::date {operator} {self.bound(kind)}",
            f"extract(hour FROM {self.time()}) {operator} {self.random.randrange(4)}",
            f"""{self.time()}::timestamptz <@ tstzrange({self.bound("timestamptz")},
                  timestamptz '{self.change}' + interval '26 hours',
                  '{self.pick(["[)", "(]"])}')""",
            f"{self.pick(self.times)} IS NOT NULL",
            f"k {operator} 1",
        ]
        if depth > 0:
            both = f"{self.condition(0)} {self.pick(['OR', 'AND'])} {self.condition(0)}"
            choices += [f"({both})", f"NOT ({both})"]
        return self.pick(choices)

    def query(self):
        conditions = (
            " AND ".join(self.condition() for _ in range(self.pick([0, 1, 1, 2]))) or "true"
        )
        only = f"FILTER (WHERE {self.condition()})" if self.random.random() < 0.3 else ""
        key = self.key() if self.random.random() < 0.6 else ""
        return f"""SELECT {f"({key})::text," if key else ""} count(*), sum(i) {only},
              hll_count(i, 6), min({self.pick(self.times)})::text
            FROM t WHERE {conditions} {f"GROUP BY {key}" if key else ""}"""

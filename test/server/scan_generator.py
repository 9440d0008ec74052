"""Seeded tables, and queries on them of the kinds that the batched scan serves."""

import os
import random

SEEDS = range(int(os.environ.get("SEEDS", "12")))
ROWS = 3000
ZONES = ["UTC", "America/St_Johns", "America/Sao_Paulo", "Australia/Lord_Howe"]
# Each type's values for row i, from a number r that repeats. Times cross a change of offset.
VALUES = {
    "smallint": "r - 20",
    "integer": "r * 1000 - 5000",
    "bigint": "(r - 9) * 3000000000",
    "boolean": "r % 2 = 0",
    "real": "r / 4.0",
    "numeric": "r / 4.0",
    "date": "date '2009-10-20' + r",
    "time": "time '00:00' + r * interval '7 minutes'",
    "timestamp": "timestamp '1999-12-30' + i * interval '3 minutes'",
    "timestamptz": "timestamptz '2009-10-31 12:00+00' + i * interval '25 seconds'",
    "text": "repeat('x', r * 9) || r",
    "varchar": "CASE WHEN i % 97 = 0 THEN repeat(md5(r::text), 300) ELSE r::text END",
    "bytea": "CASE WHEN i % 211 = 0 THEN noise ELSE int4send(r) END",
    "char(4)": "r",
    "name": "r",
    "uuid": "md5(r::text)",
    "interval": "r * interval '5 hours'",
    "integer[]": "ARRAY[r, 1]",
    "jsonb": "jsonb_build_array(r)",
}
STARTS = {"timestamp": "1999-12-30", "timestamptz": "2009-10-31 12:00+00"}
INTEGERS = {"smallint", "integer", "bigint"}
TIMES = {"timestamp", "timestamptz"}
NO_MAXIMUM = {"boolean", "bytea", "uuid", "jsonb", "name"}
NOISE = "(SELECT string_agg(sha512(int4send(n)), '') FROM generate_series(1, 60) n)"


class Generator:
    def __init__(self, seed, *, may_partition=True):
        self.random = random.Random(seed)
        kinds = [*self.random.sample(list(VALUES), 6), "integer", self.random.choice(sorted(TIMES))]
        self.random.shuffle(kinds)
        self.columns = {f"c{number}": kind for number, kind in enumerate(kinds)}
        self.is_partitioned = may_partition and seed % 3 == 2

    def insert(self, first, last):
        def value(kind):
            share_of_nulls = self.random.choice([0, 0, 0, 0.01, 0.5])
            return f"CASE WHEN random() >= {share_of_nulls} THEN ({VALUES[kind]})::{kind} END"

        return f"""INSERT INTO t (i, {", ".join(self.columns)})
            SELECT i, {", ".join(map(value, self.columns.values()))}
            FROM (SELECT i, (random() * 40)::int AS r, {NOISE} AS noise
                  FROM generate_series({first}, {last}) i OFFSET 0) source"""

    def statements(self):
        """A table with a dropped and two added columns, and with dead and aborted rows."""
        columns = [f"{name} {kind}" for name, kind in self.columns.items()]
        columns.insert(self.random.randrange(len(columns)), "gone text DEFAULT 'gone'")
        yield """CREATE DOMAIN truth AS boolean;
                 CREATE FUNCTION is_odd(day date) RETURNS truth IMMUTABLE PARALLEL SAFE
                 LANGUAGE plpgsql AS 'BEGIN RETURN extract(day FROM day) % 2 = 1; END'"""
        yield f"SELECT setseed({self.random.random()})"
        if self.is_partitioned:
            yield f"CREATE TABLE t (i int, {', '.join(columns)}) PARTITION BY RANGE (i)"
            yield "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (1000)"
            # A partition may have its columns in another order.
            yield f"CREATE TABLE high ({', '.join(reversed(columns))}, i int)"
            yield "ALTER TABLE t ATTACH PARTITION high DEFAULT"
        else:
            yield f"CREATE TABLE t (i int, {', '.join(columns)})"
        yield self.insert(1, ROWS // 2)
        yield "ALTER TABLE t DROP gone, ADD late text DEFAULT 'old', ADD later bigint"
        self.columns |= {"late": "text", "later": "bigint"}
        yield self.insert(ROWS // 2 + 1, ROWS)
        yield "DELETE FROM t WHERE i % 17 = 0 OR i BETWEEN 400 AND 700"
        yield "UPDATE t SET later = 5 WHERE i % 31 = 0"
        yield f"BEGIN; {self.insert(1, 200)}; ROLLBACK"
        yield self.random.choice(["ANALYZE t", "VACUUM ANALYZE t"])

    def column(self, kinds=VALUES):
        return self.random.choice([name for name, kind in self.columns.items() if kind in kinds])

    def condition(self):
        name = self.column()
        operator = self.random.choice(["<", "<=", ">=", ">", "<>", "="])
        time, hours = self.column(TIMES), self.random.randrange(30)
        start = STARTS[self.columns[time]]
        bound = self.random.choice(["date", *sorted(TIMES)])
        stored = f"(SELECT {name} FROM t WHERE i = {self.random.randrange(ROWS)})"
        return self.random.choice(
            [
                f"{name} {operator} {stored}",
                f"{stored} {operator} {name}",
                f"{self.column(INTEGERS)} {operator} {self.random.randrange(-9000, 9000)}",
                f"i >= {self.random.randrange(ROWS // 2)}",
                f"{name} IS NOT NULL",
                f"i % 3 {operator} 1",
                f"{time} {operator} (timestamptz '{start}' + interval '{hours} hours')::{bound}",
                f"(extract(day FROM {time}::date) {operator} 1)::truth",
                f"is_odd({time}::date)",
                self.probe(name),
            ]
        )

    def probe(self, name):
        kind, negation = self.random.choice(["bloom", "cuckoo"]), self.random.choice(["", "NOT"])
        some = f"(SELECT {kind}_add_agg({name}) FROM t WHERE i % 97 < {self.random.randrange(3)})"
        return f"{negation} {kind}_contains({some}, {name})"

    def key(self):
        time = self.column(TIMES)
        return self.random.choice(
            [
                self.column(set(VALUES) - TIMES),
                f"{time}::date",
                f"date_trunc('{self.random.choice(['minute', 'hour', 'day', 'month'])}', {time})",
                f"to_char(date_trunc('day', {time}), 'Dy')",
                f"date_bin('5 hours', {time}, '2005-01-01 00:07')",
                "i % 7",
                "i / 2",
            ]
        )

    def first_aggregate(self):
        """Without a sketch, only a condition that probes a filter brings the batched scan."""
        return self.random.choice([f"hll_add_agg({self.column()})"] * 7 + ["count(*)"])

    def aggregate(self):
        item, number = self.column(), self.column(INTEGERS)
        only = f" FILTER (WHERE {self.condition()})" if self.random.random() < 0.3 else ""
        return self.random.choice(
            [
                f"hll_add_agg({item}, 5){only}",
                f"hll_count(({item}, {number})){only}",
                f"bloom_add_agg({item}, {ROWS}){only}",
                f"cms_weighted_agg({item}, abs({number}), 0.05){only}",
                # The slots of a dense cuckoo depend on order, and a list's bytes do not.
                f"cuckoo_add_agg({item}, 1e6){only}",
                f"topk_add_agg({item}, 5, {ROWS}){only}",
                f"sample_add_agg({item}, 5){only}",
                f"sample_weighted_agg({item}, abs({number} % 1000)){only}",
                f"hll_count(100 / ({number} - 1000)){only}",
                f"count({item}){only}",
                f"count(*){only}",
                f"sum({number}){only}",
                f"avg({number}){only}",
                f"max({self.column(set(VALUES) - NO_MAXIMUM)}){only}",
            ]
        )

    def query(self):
        def some(make, counts):
            return [make() for _ in range(self.random.choice(counts))]

        keys = list(dict.fromkeys(some(self.key, [0, 1, 1, 2])))
        outputs = [*keys, self.first_aggregate(), *some(self.aggregate, [0, 1, 3])]
        conditions = " AND ".join(some(self.condition, [0, 1, 2])) or "true"
        grouping = f"GROUP BY {', '.join(keys)}" if keys else ""
        having = self.random.choice(["", "", "HAVING count(*) > 20"])
        return f"SELECT {', '.join(outputs)} FROM t WHERE {conditions} {grouping} {having}"

    def settings(self):
        workers = self.random.choice([0, 0, 0, 2])
        return f"""SET TimeZone = '{self.random.choice(ZONES)}';
            SET work_mem = '{self.random.choice(["64kB", "4MB", "64MB"])}';
            SET enable_partitionwise_aggregate = {self.random.random() < 0.3};
            SET max_parallel_workers_per_gather = {workers}; SET min_parallel_table_scan_size = 0;
            SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0"""


class IndexGenerator(Generator):
    """The table has a sketch index, and most queries ask only for what it holds."""

    def statements(self):
        yield from super().statements()
        self.time, self.number = self.pick_from(TIMES), self.pick_from(INTEGERS)
        self.plain, self.item = self.pick_from(set(VALUES) - TIMES), self.pick_from(VALUES)
        yield "VACUUM (ANALYZE, INDEX_CLEANUP ON) t"
        yield f"""CREATE INDEX ON t USING sketch ({self.time}, {self.plain},
            {self.item} hll_ops, {self.item} cms_ops, {self.item} topk_ops, {self.item} sample_ops,
            {self.number} sum_ops, {self.number} quantiles_ops) WITH (grain = '1 week')"""
        yield f"UPDATE t SET {self.number} = 1 WHERE i = 5"
        yield "VACUUM (INDEX_CLEANUP AUTO) t"
        yield self.insert(ROWS - 20, ROWS)
        yield "VACUUM t"

    def pick_from(self, kinds):
        return Generator.column(self, kinds)

    def column(self, kinds=VALUES):
        return self.time if kinds == TIMES else self.plain

    def condition(self):
        stored = f"(SELECT {self.plain} FROM t WHERE i = {self.random.randrange(ROWS)} LIMIT 1)"
        return self.random.choice(
            [
                f"{self.plain} {self.random.choice(['<', '>=', '<>', '='])} {stored}",
                f"length({self.plain}::text) % 2 = 1",
                f"{self.time} > '{self.random.choice(sorted(STARTS.values()))}'",
                f"{self.plain} IS NOT NULL",
                self.probe(self.plain),
            ]
        )

    def key(self):
        return self.random.choice(
            [self.plain, f"md5({self.plain}::text)", f"date_trunc('year', {self.time})"]
        )

    def first_aggregate(self):
        return self.random.choice([f"hll_add_agg({self.item})"] * 3 + ["count(*)", "1"])

    def aggregate(self):
        only = f" FILTER (WHERE {self.condition()})" if self.random.random() < 0.3 else ""
        of_item = ["cms_add_agg", "topk_add_agg", "sample_add_agg", "count"]
        of_number = ["sum", "avg", "min", "max", "count", "quantiles_add_agg"]
        return self.random.choice(
            [
                f"{self.random.choice(of_item)}({self.item}){only}",
                f"{self.random.choice(of_number)}({self.number}){only}",
                f"count({self.plain}){only}",
            ]
        )


class ShardGenerator(Generator):
    """The table has a twin, sharded.t. Two of its partitions are on the foreign server "here"."""

    def __init__(self, seed):
        super().__init__(seed, may_partition=False)

    def statements(self):
        yield from super().statements()
        yield """CREATE SCHEMA sharded; SET search_path = sharded, public;
            CREATE TABLE sharded.t (LIKE public.t) PARTITION BY RANGE (i);
            CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (1000)
              PARTITION BY LIST ((i % 2));
            CREATE TABLE even PARTITION OF low FOR VALUES IN (0);
            CREATE TABLE odd_rows (LIKE t); CREATE TABLE high_rows (LIKE t);
            CREATE FOREIGN TABLE odd PARTITION OF low DEFAULT
              SERVER here OPTIONS (table_name 'odd_rows');
            CREATE FOREIGN TABLE high PARTITION OF t FOR VALUES FROM (2200) TO (MAXVALUE)
              SERVER here OPTIONS (table_name 'high_rows');
            CREATE TABLE middle PARTITION OF t DEFAULT"""
        yield "INSERT INTO t TABLE public.t"
        yield self.random.choice(["ANALYZE t", "ANALYZE middle"])

    def aggregate(self):
        """Half of them are sure to be of a kind that postgres_fdw sends."""
        plain = f"{self.random.choice(['sum', 'avg', 'min'])}({self.column(INTEGERS)})"
        return self.random.choice([super().aggregate(), plain])

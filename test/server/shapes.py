"""A seeded generator of queries of many shapes. One seed gives one query, in either dialect.

Every relation has a number k and a sketch s. Numbers run from 0 to 11, so that probes often hit.
"""

import random
from dataclasses import dataclass, replace

from dialects import (
    BUILDERS,
    COUNTERS,
    EXACT_FUNCTIONS,
    GROUP_NUMBERS,
    PERCENTILES,
    PROBES,
    Exact,
    Sketched,
)
from sketch_types import TYPES

SETS, FACTS = 6, 2100
# A subquery is left out where it would take the rows that a query visits beyond this.
MOST_VISITS = 80_000
SWITCHES = ["hashjoin", "mergejoin", "nestloop", "material", "memoize", "hashagg", "seqscan"]


def schema(item):
    """Two of the sets are large enough to lie in the TOAST table, and one is NULL."""
    dialects = [Sketched(kind, item) for kind in TYPES]
    sketches = ", ".join(
        f"{each.write(BUILDERS[each.kind][0], 'm')} AS {each.kind}" for each in dialects
    )
    labels = ", ".join(f"'label {n}'" for n in range(160))
    yield f"""{EXACT_FUNCTIONS};
        CREATE DOMAIN amount AS int; CREATE DOMAIN truth AS boolean;
        CREATE TYPE label AS ENUM ({labels});
        CREATE FUNCTION opaque(x anyelement) RETURNS anyelement VOLATILE LANGUAGE plpgsql
          AS 'BEGIN RETURN x; END';
        CREATE TABLE sets WITH (toast_tuple_target = 128) AS
          SELECT id, array_agg(m) AS members, {sketches}
          FROM generate_series(1, {SETS - 1}) id, generate_series(0, 159) m, generate_series(1, 3) c
          WHERE (m < 12 OR id > 3) AND abs(hashint4(id * 1000 + m)) % 6 >= c + 1 GROUP BY id;
        INSERT INTO sets VALUES (0); ALTER TABLE sets ADD PRIMARY KEY (id);
        CREATE TABLE facts AS SELECT i % 5 AS k, nullif(i * i % 7 + i % 5, 9) AS n,
          timestamp '2025-01-01' + i * interval '5 minutes' AS at
          FROM generate_series(1, {FACTS}) i;
        CREATE TABLE parts (LIKE facts) PARTITION BY LIST (k);
        CREATE TABLE low PARTITION OF parts FOR VALUES IN (0, 1);
        CREATE TABLE high PARTITION OF parts DEFAULT;
        INSERT INTO parts TABLE facts; CREATE INDEX ON high (n); ANALYZE"""
    # An index would load the library, so only copies that the oracle never reads have one.
    yield """CREATE SCHEMA indexed; CREATE TABLE indexed.facts AS TABLE facts;
        CREATE TABLE indexed.parts (LIKE facts) PARTITION BY LIST (k);
        CREATE TABLE indexed.low PARTITION OF indexed.parts FOR VALUES IN (0, 1);
        CREATE TABLE indexed.high PARTITION OF indexed.parts DEFAULT;
        INSERT INTO indexed.parts TABLE facts"""
    yield "VACUUM ANALYZE indexed.facts, indexed.parts"
    # An enum can't be an item of an index.
    kept = "n" if "enum" in item else item.format("n")
    for table in ["indexed.facts", "indexed.parts"]:
        yield f"""CREATE INDEX ON {table} USING sketch (at, k, n, n quantiles_ops, ({kept}) hll_ops,
            ({kept}) topk_ops, ({kept}) cms_ops, ({kept}) sample_ops) WITH (grain = day)"""
    # The foreign partitions lead back to this database.
    yield """CREATE EXTENSION postgres_fdw; CREATE SCHEMA sharded;
        DO $$ BEGIN EXECUTE format('CREATE SERVER here FOREIGN DATA WRAPPER postgres_fdw OPTIONS
          (host %L, dbname %L, extensions %L, async_capable %L)',
          current_setting('unix_socket_directories'), current_database(), 'sketch', 'on'); END $$;
        CREATE USER MAPPING FOR CURRENT_USER SERVER here;
        CREATE TABLE sharded.parts (LIKE facts) PARTITION BY LIST (k);
        CREATE FOREIGN TABLE sharded.low PARTITION OF sharded.parts FOR VALUES IN (0, 1)
          SERVER here OPTIONS (schema_name 'public');
        CREATE TABLE sharded.high PARTITION OF sharded.parts DEFAULT;
        INSERT INTO sharded.high TABLE high;
        CREATE FOREIGN TABLE sharded.far (k int, n int, at timestamp)
          SERVER here OPTIONS (schema_name 'public', table_name 'high');
        CREATE VIEW sharded.facts AS TABLE sharded.low UNION ALL TABLE sharded.far"""
    for each in [*dialects, Exact("hll", item)]:
        yield f"""CREATE VIEW {each.column}_view AS SELECT id AS k, {each.column} AS s FROM sets;
            CREATE FUNCTION {each.column}_from(least_id int) RETURNS TABLE (k int, s {each.type})
              STABLE LANGUAGE sql AS 'SELECT id, {each.column} FROM sets WHERE id >= least_id'"""


@dataclass(frozen=True)
class Scope:
    """What an expression may refer to, and about how often it will be worked out."""

    numbers: tuple[str, ...] = ()
    sketches: tuple[str, ...] = ()
    depth: int = 4
    visits: int = 1

    def deeper(self):
        return replace(self, depth=self.depth - 1)

    def having(self, alias, rows):
        numbers, sketches = (*self.numbers, f"{alias}.k"), (*self.sketches, f"{alias}.s")
        return Scope(numbers, sketches, self.depth, self.visits * rows)

    def affords(self, rows):
        return self.depth > 0 and self.visits * rows <= MOST_VISITS


class Shapes:
    def __init__(self, seed, dialect):
        self.random = random.Random(seed)
        self.dialect = dialect
        self.names = 0
        self.reads_indexed_tables = seed % 7 < 3
        self.reads_foreign_tables = seed % 7 in (3, 4)

    def name(self):
        self.names += 1
        return f"r{self.names}"

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def maybe(self, make):
        return make() if self.random.random() < 0.4 else ""

    def nearest(self, columns):
        """Mostly a column of the query's own level, and otherwise one of any level."""
        return self.random.choice(columns[-2:] if self.random.random() < 0.6 else columns)

    def inner(self, scope):
        """The scope of a subquery, which is often not correlated."""
        scope = scope.deeper()
        return scope if self.random.random() < 0.6 else replace(scope, numbers=(), sketches=())

    def probe(self, scope):
        pair = self.random.choice(PROBES[self.dialect.kind])
        scope = scope.deeper()
        return f"({self.dialect.write(pair, self.number(scope), s=self.sketch(scope))})::int"

    def number(self, scope):
        def leaf():
            if scope.numbers and self.random.random() < 0.85:
                return self.nearest(scope.numbers)
            return str(self.random.randrange(12))

        def subquery():
            tables, inner = self.tables(self.inner(scope))
            value = f"coalesce({self.probe(inner)}, {inner.numbers[-1]})"
            return f"(SELECT max({value}) % 12 FROM {tables}{self.where(inner)})"

        if not scope.affords(SETS * SETS) or self.random.random() < 0.55:
            return leaf()
        return self.one_of(
            lambda: f"(({leaf()} + {leaf()}) % 12)",
            lambda: f"({self.probe(scope)} % 12)",
            lambda: f"opaque({leaf()})",
            lambda: f"(CASE WHEN {self.condition(scope.deeper())} THEN {leaf()} END)",
            subquery,
        )

    def sketch(self, scope):
        def stored():
            number = self.number(self.inner(scope))
            return f"(SELECT {self.dialect.column} FROM sets WHERE id = (SELECT {number}) / 2)"

        def built():
            return f"(SELECT s FROM ({self.aggregation(self.inner(scope), keys=0)}) built)"

        if scope.sketches and (scope.depth <= 0 or self.random.random() < 0.6):
            return self.nearest(scope.sketches)
        lower = scope.deeper()
        makers = [
            stored,
            lambda: self.dialect.add(f"NULL::{self.dialect.type}", self.number(lower)),
        ]
        if scope.affords(FACTS):
            makers += [built, built]
        if scope.depth > 0:
            makers += [
                lambda: self.dialect.add(self.sketch(lower), self.number(lower)),
                lambda: f"({self.sketch(lower)} || {self.sketch(lower)})",
                lambda: f"opaque({self.sketch(lower)})",
            ]
        return self.one_of(*makers)

    def condition(self, scope):
        def plain():
            return self.one_of(
                lambda: f"{self.probe(scope)} % 2 = 1",
                lambda: f"({self.probe(scope)} % 3 > 0)::truth",
                lambda: f"{self.number(scope.deeper())} <= {self.number(scope.deeper())}",
            )

        def exists():
            tables, inner = self.tables(self.inner(scope))
            # An equality with the outer row lets the server plan the subquery as a hash table too.
            link = f"{inner.numbers[-1]} = {self.number(replace(scope, depth=0))}"
            test = f"{self.probe(inner)} % 2 = 1"
            return f"EXISTS (SELECT FROM {tables} WHERE {link} AND {test})"

        def within():
            tables, inner = self.tables(self.inner(scope))
            column = f"{self.probe(inner)} % 12"
            return f"{self.number(scope.deeper())} IN (SELECT {column} FROM {tables})"

        if not scope.affords(SETS * SETS):
            return plain()
        negation = self.maybe(lambda: "NOT ")
        return f"{negation}({self.one_of(plain, plain, exists, exists, within)})"

    def where(self, scope):
        return self.maybe(lambda: f" WHERE {self.condition(scope)}")

    def aggregation(self, scope, keys):
        """A query of the batched scan's kind, with no more than one row for each number."""
        alias = self.name()
        row = Scope((*scope.numbers, f"{alias}.k", f"{alias}.n"), scope.sketches, 0)
        day = f"extract(day FROM {alias}.at::date)::int"

        def own():
            # An aggregate of outer columns alone would belong to the outer query.
            return self.random.choice([f"{alias}.n", f"(({alias}.n + {self.number(row)}) % 12)"])

        def test():
            return self.one_of(
                lambda: f"{alias}.n < {self.number(row)}",
                lambda: f"{alias}.at >= date '2025-01-01' + {self.number(replace(scope, depth=0))}",
                lambda: f"({day} % 2 = 0)::truth",
                lambda: f"opaque({alias}.k) <> {self.number(row)}",
                lambda: f"{self.number(replace(scope, depth=0))} < 4",
                lambda: f"{self.probe(row)} % 2 = 1",
            )

        def call(pairs):
            tail = self.maybe(lambda: f" FILTER (WHERE {test()})")
            pair = self.random.choice(pairs)
            text = self.dialect.write(pair, own(), tail=tail)
            return text if pairs is GROUP_NUMBERS else text + tail

        key = (
            self.random.choice([f"{alias}.k", day, own()])
            if keys
            else f"({call(GROUP_NUMBERS)})::int"
        )
        table = self.random.choice(["facts", "facts", "parts"])
        text = f"SELECT {key} AS k, {call(BUILDERS[self.dialect.kind])} AS s FROM {table} {alias}"
        text += self.maybe(lambda: f" WHERE {test()}")
        if keys:
            text += self.random.choice([" GROUP BY 1"] * 3 + [" GROUP BY ROLLUP (1)"])
            text += self.maybe(
                lambda: f" HAVING {call(GROUP_NUMBERS)} > {self.random.randrange(5)}"
            )
        return text

    def select(self, scope):
        tables, inner = self.tables(scope, most=1)
        columns = f"{self.number(inner)} AS k, {self.sketch(inner)} AS s"
        return f"SELECT {columns} FROM {tables}{self.where(inner)}"

    def merging(self, scope):
        alias = self.name()
        source = f"FROM {self.relation(scope)} {alias}"
        call = self.one_of(
            lambda: self.dialect.union_agg(f"{alias}.s"),
            lambda: self.dialect.write(
                self.random.choice(BUILDERS[self.dialect.kind]), f"{alias}.k"
            ),
        )
        frame = self.random.choice(["GROUPS 1 PRECEDING", "RANGE UNBOUNDED PRECEDING"])
        over = f" OVER (ORDER BY {alias}.k {frame})"
        counted = self.dialect.write(self.random.choice(COUNTERS), f"{alias}.k", tail=over)
        return self.random.choice(
            [
                f"SELECT min({alias}.k) AS k, {call} AS s {source}",
                f"SELECT {alias}.k / 2 AS k, {call} AS s {source} GROUP BY 1",
                f"SELECT ({counted})::int % 12 AS k, {call}{over} AS s {source}",
            ]
        )

    def with_query(self, scope):
        name = self.name()
        how = self.random.choice(["", "MATERIALIZED", "NOT MATERIALIZED"])
        inner = scope.having(name, SETS)
        body = f"SELECT * FROM {self.relation(scope)} {self.name()}"
        least = f"(SELECT {self.dialect.union_agg('s')} FROM {name} w WHERE w.k < 3)"
        inner = replace(inner, sketches=(*inner.sketches, least))
        columns = f"{self.probe(inner)} % 12 AS k, {self.sketch(inner)} AS s"
        return f"WITH {name} AS {how} ({body}) SELECT {columns} FROM {name}"

    def recursion(self, scope):
        name = self.name()
        inner = scope.having(name, 4)
        step = self.dialect.add(self.sketch(inner), f"{self.probe(inner)} % 12")
        return f"""WITH RECURSIVE {name} (k, s) AS (SELECT 0, {self.sketch(scope)}
            UNION ALL SELECT {name}.k + 1, {step} FROM {name} WHERE {name}.k < 3) TABLE {name}"""

    def relation(self, scope):
        column = self.dialect.column
        if not scope.affords(SETS * SETS) or self.random.random() < 0.35:
            return self.one_of(
                lambda: f"(SELECT id AS k, {column} AS s FROM sets)",
                lambda: f"{column}_view",
                lambda: f"{column}_from({self.number(replace(scope, depth=0))} / 4)",
            )
        scope = scope.deeper()
        makers = [
            lambda: self.select(scope) + self.maybe(lambda: " OFFSET 0"),
            lambda: f"({self.select(scope)}) UNION ALL ({self.select(scope)})",
            lambda: self.merging(scope),
            lambda: self.merging(scope),
            lambda: self.with_query(scope),
            lambda: self.recursion(scope),
        ]
        if scope.affords(FACTS):
            makers += [lambda: self.aggregation(scope, self.random.choice([0, 1, 1]))] * 3
        return f"({self.one_of(*makers)})"

    def tables(self, scope, most=2):
        """A FROM clause, and the scope that it gives."""
        first, second = self.name(), self.name()
        text, inner = f"{self.relation(scope)} {first}", scope.having(first, SETS)
        if most == 1 or self.random.random() < 0.4:
            return text, inner
        both = inner.having(second, SETS)
        join = self.random.choice(["JOIN", "LEFT JOIN", "FULL JOIN", "CROSS JOIN"])
        if join == "FULL JOIN":
            return f"{text} {join} {self.relation(scope)} {second} ON {first}.k = {second}.k", both
        is_lateral = self.random.random() < 0.5
        other = self.relation(inner if is_lateral else scope)
        lateral = "LATERAL" if is_lateral and not other.endswith("_view") else ""
        on = "" if join == "CROSS JOIN" else f" ON {self.condition(both.deeper())}"
        return f"{text} {join} {lateral} {other} {second}{on}", both

    def query(self, scope):
        """It gives two numbers, a and b."""

        def select(scope):
            tables, inner = self.tables(scope)
            answer = self.one_of(
                lambda: self.probe(inner), lambda: f"({self.condition(inner)})::int"
            )
            return (
                f"SELECT {inner.numbers[-1]} AS a, {answer} AS b FROM {tables}{self.where(inner)}"
            )

        if self.random.random() < 0.85:
            return select(scope)
        operation = self.random.choice(["UNION", "INTERSECT", "EXCEPT ALL"])
        return f"({select(scope.deeper())}) {operation} ({select(scope.deeper())})"

    def panel(self, scope):
        """The same, from aggregates that nothing tests. So the settings replace them."""
        tables, inner = self.tables(replace(scope, depth=2))
        own = inner.numbers[-1]

        def call(pairs):
            tail = self.maybe(lambda: f" FILTER (WHERE {self.condition(inner.deeper())})")
            value = f"({own} + {self.number(inner)})"
            return f"({self.dialect.write(self.random.choice(pairs), value, tail=tail)})::int"

        key = self.random.choice(["{}", "ROLLUP ({})"]).format(own)
        grouping = self.maybe(lambda: f" GROUP BY {key}")
        return (
            f"SELECT {call(PERCENTILES)} AS a, {call(GROUP_NUMBERS)} AS b FROM {tables}{grouping}"
        )

    def read(self, scope):
        """A query that goes straight to the client."""
        return self.panel(scope) if self.random.random() < 0.35 else self.query(scope)

    def settings(self):
        off = self.random.sample(SWITCHES, self.random.randrange(3))
        settings = {f"enable_{name}": "off" for name in off}
        settings["work_mem"] = self.random.choice(["64kB", "4MB", "4MB"])
        if self.reads_indexed_tables:
            settings |= {"search_path": "indexed', 'public", "seq_page_cost": 1000}
        if self.reads_foreign_tables:
            settings["search_path"] = "sharded', 'public"
        settings["enable_partitionwise_aggregate"] = self.random.random() < 0.2
        for setting in ["count_distinct", "percentiles"]:
            settings[f"sketch.approximate_{setting}"] = self.random.random() < 0.7
        if self.random.random() < 0.1:
            free = ["parallel_setup_cost", "parallel_tuple_cost", "min_parallel_table_scan_size"]
            settings |= dict.fromkeys(free, 0) | {"max_parallel_workers_per_gather": 2}
        return "; ".join(f"SET LOCAL {name} = '{value}'" for name, value in settings.items())

    def statements(self, *, has_merge):
        """The rows of all of them together are the answer. They run in one transaction."""
        uses = [self.plain] * 4 + [self.prepared, self.view, self.inlined, self.loop, self.cursor]
        uses += [self.update, self.upsert, self.merge if has_merge else self.update]
        return [self.settings(), *self.one_of(*uses)]

    def plain(self):
        return [self.read(Scope())]

    def prepared(self):
        scope = Scope(("$1",), ("$2",), visits=3)
        first = f"NULL::{self.dialect.type}"
        return [
            "SET LOCAL plan_cache_mode = force_generic_plan",
            f"PREPARE q (int, {self.dialect.type}) AS {self.read(scope)}",
            *(f"EXECUTE q({n}, {self.dialect.add(first, n)})" for n in (1, 2, 3)),
        ]

    def view(self):
        barrier = self.random.random() < 0.5
        view = f"CREATE VIEW v WITH (security_barrier = {barrier}) AS {self.read(Scope())}"
        return [view, "SELECT * FROM v WHERE a <> 2"]

    def inlined(self):
        body = Scope(("$1",), ("$2",), 3, SETS)
        head = f"(int, {self.dialect.type}) RETURNS"
        return [
            f"CREATE FUNCTION f{head} int LANGUAGE sql AS $$ SELECT {self.probe(body)} $$",
            f"""CREATE FUNCTION g{head} TABLE (a int, b int) STABLE LANGUAGE sql
                AS $$ {self.query(body)} $$""",
            f"SELECT f(k, s), g.* FROM {self.dialect.column}_view LEFT JOIN g(k, s) ON true",
        ]

    def loop(self):
        scope = Scope(("turn",), ("held",), 3, 8)
        return [
            f"""CREATE FUNCTION f() RETURNS TABLE (x int, y int) LANGUAGE plpgsql AS $$
                DECLARE held {self.dialect.type};
                BEGIN FOR turn IN 0..7 LOOP
                  held := {self.dialect.add(self.sketch(scope), "turn")};
                  x := turn; y := {self.probe(scope)}; RETURN NEXT;
                  RETURN QUERY {self.query(scope)};
                END LOOP; END $$""",
            "SELECT * FROM f()",
        ]

    def cursor(self):
        declare = f"DECLARE c SCROLL CURSOR FOR {self.read(Scope())}"
        return [declare, "FETCH ALL c", "FETCH BACKWARD ALL c", "MOVE ABSOLUTE 0 c", "FETCH ALL c"]

    def change(self, statement):
        """The statement changes `target`, whose rows may meet those of `source`."""
        scope = Scope(depth=3).having("target", SETS).having("source", 1)
        rows = f"SELECT k, {self.dialect.union_agg('s')} AS s FROM {self.relation(Scope())} r"
        parts = {
            "source": f"({rows} WHERE k IS NOT NULL GROUP BY k) source",
            "set": f"SET s = {self.sketch(scope)}, b = {self.probe(scope)}",
            "test": self.condition(scope),
        }
        return [
            f"CREATE TABLE target (k int PRIMARY KEY, s {self.dialect.type}, b int)",
            f"INSERT INTO target TABLE {self.dialect.column}_view",
            statement(**parts),
            f"SELECT k, b, {self.probe(Scope(depth=0).having('target', SETS))} FROM target",
        ]

    def update(self):
        return self.change(
            "UPDATE target {set} FROM {source} WHERE source.k = target.k AND {test}".format
        )

    def upsert(self):
        def statement(source, **parts):
            action = "DO UPDATE {set} WHERE {test}".format(**parts).replace("source.", "excluded.")
            return f"INSERT INTO target SELECT * FROM {source} ON CONFLICT (k) {action}"

        return self.change(statement)

    def merge(self):
        return self.change(
            """MERGE INTO target USING {source} ON source.k = target.k
               WHEN MATCHED AND {test} THEN UPDATE {set}
               WHEN NOT MATCHED THEN INSERT VALUES (source.k, source.s)""".format
        )

"""Against the real DataSketches and the real Redis, both ways."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from database import Database
from plans import PARALLEL, Session
from psycopg import errors
from redis_server import redis_server

ITEMS = {"integer": "i - 5", "text": "repeat('é', mod(i, 20)) || i"}
SIZES = [0, 1, 7, 8, 24, 25, 384, 385, 600, 5000, 100_000]


def items(kind, first, end):
    return f"(SELECT {ITEMS[kind]} AS item FROM generate_series({first}, {end - 1}) i) items"


@pytest.fixture(scope="module")
def db(cluster):
    return Database(cluster)


@pytest.fixture(scope="module")
def peer():
    python = os.environ.get("DATASKETCHES_PYTHON")
    if not python:
        pytest.skip("DATASKETCHES_PYTHON names no Python that has DataSketches")
    command = [python, "-I", Path(__file__).with_name("datasketches_peer.py")]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def call(*arguments):
            print(json.dumps(arguments), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield call


@pytest.fixture(scope="module")
def redis():
    with redis_server() as client:
        yield client


def check_import(db, value, registers, scheme, source):
    """The source has the items that went into the value."""
    assert db.row(
        f"""SELECT hll_registers(h), (hll_info(h)).scheme, hll_add_all(h, ARRAY(SELECT item
            FROM {source})) = h,
              hll_registers(h || (SELECT hll_{scheme}_agg(item) FROM {source} WHERE false))
            FROM (SELECT %s::bytea::hll AS h) imported""",
        [value],
    ) == (registers, scheme, True, registers)


@pytest.mark.parametrize(
    ("log2m", "size", "kind"),
    [
        *((12, size, kind) for size in SIZES for kind in ITEMS),
        *((log2m, size, "integer") for log2m in (4, 7, 8, 17) for size in (5, 20, 30, 9000)),
        (12, 1_000_000, "integer"),
    ],
)
def test_datasketches(db, peer, log2m, size, kind):
    for width in (4, 6, 8):
        for compact in (True, False):
            theirs = peer("build", log2m, width, compact, 0, size, kind)
            estimate, registers = peer("merge", log2m, theirs)
            check_import(
                db,
                bytes.fromhex(theirs),
                registers,
                "datasketches",
                items(kind, 0, min(size, 9000)),
            )
    again = db.value("SELECT encode(hll_export(%s::bytea::hll), 'hex')", [bytes.fromhex(theirs)])
    assert peer("merge", log2m, again) == [
        pytest.approx(estimate, rel=2 / 2 ** (log2m / 2)),
        registers,
    ]

    more = f"(SELECT hll_datasketches_agg(item, {log2m}) FROM {items(kind, size // 2, size + 9)})"
    _, together = peer("merge", log2m, peer("build", log2m, 8, True, 0, size + 9, kind))
    assert (
        peer("merge", log2m, theirs, db.value(f"SELECT encode(hll_export({more}), 'hex')"))[1]
        == together
    )
    assert (
        db.value(f"SELECT hll_registers(%s::bytea::hll || {more})", [bytes.fromhex(theirs)])
        == together
    )


def test_the_exceptions_of_four_bit_registers(db, peer):
    for compact in (True, False):
        theirs = peer("build", 17, 4, compact, 0, 200_000, "integer")
        assert int.from_bytes(bytes.fromhex(theirs)[36:40], "little") > 0
        registers = db.value("SELECT hll_registers(%s::bytea::hll)", [bytes.fromhex(theirs)])
        assert registers == peer("merge", 17, theirs)[1]


def test_folding_gives_what_their_union_does(db, peer):
    theirs = peer("build", 13, 6, True, 0, 30_000, "integer")
    folded = db.value("SELECT hll_registers(%s::bytea::hll(9))", [bytes.fromhex(theirs)])
    assert folded == peer("merge", 9, theirs)[1]


def test_another_kind_of_sketch_is_named(db, peer):
    for name, value in peer("other_kinds").items():
        with pytest.raises(errors.InvalidBinaryRepresentation, match=f"DataSketches {name} sketch"):
            db.run("SELECT %s::bytea::hll", [bytes.fromhex(value)])


def redis_registers(redis, value):
    redis.set("copy", value)
    return redis.execute_command("PFDEBUG", "GETREG", "copy")


@pytest.mark.parametrize(
    ("size", "kind"), [*((size, kind) for size in SIZES for kind in ITEMS), (1_000_000, "integer")]
)
def test_redis(db, redis, size, kind):
    def add(key, first, end):
        found = db.column(f"SELECT item FROM {items(kind, first, end)}")
        return max(
            redis.pfadd(key, *found[i : i + 50_000]) for i in range(0, len(found) + 1, 50_000)
        )

    redis.flushall()
    add("theirs", 0, size)
    theirs = redis.get("theirs")
    registers = redis_registers(redis, theirs)
    check_import(db, theirs, registers, "redis", items(kind, 0, size))
    redis.set("again", db.value("SELECT hll_export(%s::bytea::hll)", [theirs]))
    assert redis.pfcount("again") == redis.pfcount("theirs")
    assert add("again", 0, min(size, 9000)) == 0

    more = f"(SELECT hll_redis_agg(item) FROM {items(kind, size // 2, size + 9)})"
    redis.set("more", db.value(f"SELECT hll_export({more})"))
    redis.pfmerge("merged", "theirs", "more")
    add("theirs", size, size + 9)
    together = redis_registers(redis, redis.get("theirs"))
    assert redis_registers(redis, redis.get("merged")) == together
    assert db.value(f"SELECT hll_registers(%s::bytea::hll || {more})", [theirs]) == together


def test_redis_takes_bytes_and_empty_text(db, redis):
    redis.pfadd("bytes", b"\0\xff", "")
    ours = db.value(r"""SELECT hll_registers(hll_add(hll_redis_agg('\x00ff'::bytea), ''))""")
    assert ours == redis_registers(redis, redis.get("bytes"))


AGGREGATES = {
    "hll_redis_agg(i)": "redis",
    "hll_datasketches_agg(i)": "datasketches",
    "hll_datasketches_agg(i, 9)": "datasketches",
}
NUMBERS = """CREATE TABLE IF NOT EXISTS numbers AS
             SELECT i, NULL::int AS nothing FROM generate_series(1, 5000) i; ANALYZE numbers"""
NO_ROWS = "(SELECT {} FROM numbers WHERE i < 0)"
# Each query gives a sketch of no items, by a plan that has the node.
NO_ITEMS = [
    (NO_ROWS, "SketchScan", ""),
    (NO_ROWS, "Seq Scan", "SET sketch.enable_batch_scan = off"),
    (NO_ROWS, "Gather", PARALLEL),
    (NO_ROWS, "Gather", f"{PARALLEL}; SET sketch.enable_batch_scan = off"),
    ("(SELECT {} FROM (SELECT nothing AS i FROM numbers) n)", "SketchScan", ""),
    ("(SELECT {} FILTER (WHERE i < 0) FROM numbers GROUP BY i % 2 LIMIT 1)", "SketchScan", ""),
    ("(SELECT {} FROM numbers WHERE false GROUP BY ROLLUP (i))", "Aggregate", ""),
    (
        "(SELECT {} OVER (ROWS 0 PRECEDING EXCLUDE CURRENT ROW) FROM numbers LIMIT 1)",
        "WindowAgg",
        "",
    ),
    (f"(SELECT hll_union_agg(h) FROM unnest(ARRAY[{NO_ROWS}, NULL, hll_empty()]) h)", "Result", ""),
    (f"(SELECT hll_union_agg({NO_ROWS}) OVER (ROWS 1 PRECEDING))", "WindowAgg", ""),
    (f"(SELECT hll_empty() || {NO_ROWS} || {NO_ROWS}::text::hll)", "Result", ""),
]


def empty_exports(db, aggregate):
    db.run(NUMBERS)
    for query, node, setup in NO_ITEMS:
        session = Session(db, setup)
        with session.connection:
            yield session.value(f"SELECT hll_export({query.replace('{}', aggregate)})")
            assert node in {n.get("Custom Plan Provider", n["Node Type"]) for n in session.nodes}


def test_a_sketch_of_no_rows_goes_to_redis(db, redis):
    redis.delete("full")
    redis.pfadd("full", *range(100))
    for value in empty_exports(db, "hll_redis_agg(i)"):
        redis.set("empty", value)
        assert redis.pfcount("empty") == 0
        redis.pfmerge("empty", "full")
        assert redis.pfcount("empty") == redis.pfcount("full")


@pytest.mark.parametrize("aggregate", ["hll_datasketches_agg(i)", "hll_datasketches_agg(i, 9)"])
def test_a_sketch_of_no_rows_goes_to_datasketches(db, peer, aggregate):
    theirs = peer("build", 14, 8, True, 0, 30_000, "integer")
    for value in empty_exports(db, aggregate):
        assert peer("merge", 14, value.hex())[0] == 0
        assert peer("merge", 14, value.hex(), theirs)[1] == peer("merge", 14, theirs)[1]


@pytest.mark.parametrize(("aggregate", "scheme"), AGGREGATES.items())
def test_a_sketch_of_no_rows_takes_any_size_of_its_scheme(db, aggregate, scheme):
    db.run(NUMBERS)
    empty = NO_ROWS.format(aggregate)
    for log2m in (4, 10, 14, 21):
        full = f"SELECT hll_add_all({empty}::hll({log2m}), array_agg(i)) AS h FROM numbers"
        assert db.row(f"""SELECT hll_log2m(h), (hll_info(h)).scheme, h || {empty} = h,
                            {empty} || h = h FROM ({full}) built""") == (log2m, scheme, True, True)
    assert db.value(f"SELECT hll_add({empty}, 7) = hll_{scheme}_agg(7)")
    with pytest.raises(errors.DatatypeMismatch, match="hash schemes"):
        db.run(f"SELECT {empty} || hll_add_agg(7)")

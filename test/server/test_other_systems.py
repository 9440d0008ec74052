"""Against the real DataSketches and the real Redis, both ways."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from database import Database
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

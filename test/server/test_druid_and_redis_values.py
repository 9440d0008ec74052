"""Values in the forms that Druid and Redis really hand out."""

import base64

import manual
import pytest
from psycopg import errors
from redis_server import redis_server

# DataSketches writes these as a list, a set and registers.
SIZES = [3, 100, 5000]


def druid_values(db, size):
    """Gives the count, and the sketch as Druid's native queries and as its SQL show it."""
    count, value = db.row(
        """SELECT #hll_export(s)::hll, hll_export(s)
           FROM (SELECT hll_datasketches_agg(i) FROM generate_series(1, %s) i) built (s)""",
        [size],
    )
    assert count == pytest.approx(size, rel=0.05)
    bare = base64.b64encode(value).decode()
    return count, [bare, f'"{bare}"']


@pytest.mark.parametrize("size", SIZES)
def test_the_manual_reads_druids_values_with_and_without_quotes(db, size):
    (example,) = manual.examples("docs/other-systems.md", "From Druid")
    expression = example.code.partition(" AS ")[0]
    count, values = druid_values(db, size)
    for value in values:
        assert db.value(f"{expression} FROM (SELECT %s::text) druid (value)", [value]) == count


@pytest.mark.parametrize("size", SIZES)
def test_base64_that_is_cast_gets_a_hint_that_works(db, size):
    count, values = druid_values(db, size)
    for value in values:
        with pytest.raises(errors.InvalidBinaryRepresentation, match="base64") as refusal:
            db.run("SELECT %s::text::hll", [value])
        advised = refusal.value.diag.message_hint.removeprefix("Write ").removesuffix(".")
        assert db.value(f"SELECT #{advised} FROM (SELECT %s::text) druid (value)", [value]) == count


@pytest.mark.parametrize("compression", ["yes", "no"])
def test_the_output_of_dump_gets_a_hint_to_use_get(db, compression):
    with redis_server("--rdbcompression", compression) as redis:
        for size in (0, 1, 100, 1000, 50_000):
            redis.pfadd("key", *range(size))
            dumped = redis.dump("key")
            for cast, value in [("bytea::hll", dumped), ("text::hll", rf"\x{dumped.hex()}")]:
                with pytest.raises(errors.InvalidBinaryRepresentation, match="DUMP") as refusal:
                    db.run(f"SELECT %s::{cast}", [value])
                assert "GET" in refusal.value.diag.message_hint
            count = db.value("SELECT #%s::bytea::hll", [redis.get("key")])
            assert count == pytest.approx(redis.pfcount("key"), rel=0.01)

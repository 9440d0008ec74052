"""The aggregates that Citus is given in place of ours. They need no Citus to run."""

import pytest
from calls import all_calls
from psycopg import errors
from sketch_types import TYPES

ROWS = "FROM generate_series(1, 9) i"


def test_each_gives_what_the_aggregate_that_it_names_does(db):
    calls = [c for c in all_calls(db) if c.is_aggregate and c.name != "hll_count"]
    assert len(calls) > 30
    for call in calls:
        kind = call.name.partition("_")[0]
        arguments = ", ".join(call.arguments)
        if kind in ("bloom", "cuckoo"):
            # Nothing casts the arguments of a disguised call.
            arguments = arguments.replace(", 100", ", 100::float8")
        disguised = f"topn_add_agg(NULL::{kind}, '{call.name}', {arguments})"
        assert db.value(f"SELECT {disguised} = {call.sql} {ROWS}"), disguised


@pytest.mark.parametrize("kind", TYPES)
def test_each_type_has_the_union_that_citus_looks_for(db, kind):
    parts = f"(SELECT {kind}_add_agg(i) AS s {ROWS} GROUP BY i % 2) parts"
    assert db.value(f"SELECT topn_union_agg(s) = {kind}_union_agg(s) FROM {parts}")


@pytest.mark.parametrize(
    "arguments",
    [
        "NULL::hll, 'topk_add_agg', i",
        "NULL::hll, 'hll_count', i",
        "NULL::hll, 'hll_empty', i",
        "NULL::hll, 'topn_union_agg', hll_empty()",
        "NULL::hll, 'hll_union_agg', i",
        "NULL::hll, 'hll_union_agg', 'a'::bytea",
        "NULL::hll, 'hll_add_agg', 'a'",
        "NULL::hll, 'hll_add_agg', i, 'a'::text",
        "NULL::hll, NULL, i",
        "NULL::cms, 'cms_add_agg', i, 1",
        "NULL::cms, 'cms_weighted_agg', i",
    ],
)
def test_a_call_that_the_parser_would_refuse_is_refused(db, arguments):
    with pytest.raises(errors.UndefinedFunction, match="sketch has no aggregate"):
        db.run(f"SELECT topn_add_agg({arguments}) {ROWS}")


def test_two_aggregates_never_share_a_state(db):
    name = "CASE i WHEN 1 THEN 'hll_add_agg' ELSE 'hll_redis_agg' END"
    with pytest.raises(errors.InvalidParameterValue, match="must not change"):
        db.run(f"SELECT topn_add_agg(NULL::hll, {name}, i) {ROWS}")


def test_a_disguise_gives_no_right_to_an_aggregate(db):
    db.run("""REVOKE ALL ON FUNCTION cms_add_agg(anycompatible) FROM PUBLIC;
              CREATE ROLE disguiser; SET ROLE disguiser""")
    with pytest.raises(errors.UndefinedFunction, match="that you may call"):
        db.run(f"SELECT topn_add_agg(NULL::cms, 'cms_add_agg', i) {ROWS}")

"""The library's description of each aggregate, and the tests' list of types, fit the catalog."""

from calls import all_calls
from plans import Session
from sketch_types import TYPES


def test_every_type_has_an_entry(db):
    unions = [call.name for call in all_calls(db) if call.name.endswith("_union_agg")]
    assert sorted(unions) == sorted(f"{kind}_union_agg" for kind in TYPES)


def test_every_aggregate_is_batched_if_it_builds_and_not_if_it_merges(db):
    db.run("CREATE TABLE t AS SELECT i % 50 AS i FROM generate_series(1, 2000) i; ANALYZE t")
    session = Session(db)
    aggregates = [call for call in all_calls(db) if call.is_aggregate]
    assert len(aggregates) > 30
    for call in aggregates:
        merges = call.name.endswith("_union_agg")
        first, *parameters = call.arguments
        query = f"SELECT {call.template.format(first if merges else 'i', *parameters)} FROM t"
        session.compare(query, must_run=not merges)
        assert bool(session.scans) != merges, query


def test_hll_count_merges_only_a_column_of_hll(db):
    db.run("""CREATE DOMAIN visitors AS hll;
              CREATE TABLE t AS SELECT i % 50 AS i, hll_add(NULL, i % 7)::visitors AS s
              FROM generate_series(1, 2000) i; ANALYZE t""")
    session = Session(db)
    assert session.compare("SELECT hll_count(i) FROM t") == [(50,)]
    assert session.compare("SELECT hll_count(s) FROM t", must_run=False) == [(7,)]
    assert not session.scans

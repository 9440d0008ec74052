"""An UPDATE that changes no sketch writes none."""

import pytest
from sketch_types import ENTRIES

FOR_ANY_TYPE = ["T_add(s, NULL::int)", "T_add_all(s, '{}'::int[])", "s || NULL"]


def logged_bytes(database, expression):
    explain = "EXPLAIN (ANALYZE, WAL, FORMAT JSON)"
    (result,) = database.value(f"{explain} UPDATE kept SET s = {expression}")
    return result["Plan"]["WAL Bytes"]


@pytest.mark.parametrize("kind", ENTRIES)
def test_an_unchanged_sketch_is_not_logged_again(db, kind):
    entry = ENTRIES[kind]
    db.run(f"CREATE TABLE kept AS SELECT {entry.large} AS s FROM generate_series(1, 400000) i")
    for expression in [
        *(each.replace("T_", f"{kind}_") for each in FOR_ANY_TYPE),
        *entry.no_changes,
    ]:
        assert logged_bytes(db, expression) < 20_000, expression
    assert logged_bytes(db, f"{kind}_add_all(s, ARRAY(SELECT generate_series(-99, 0)))") > 20_000


@pytest.mark.parametrize("aggregate", ["hll_add_agg", "hll_datasketches_agg"])
def test_nor_is_one_in_a_column_that_declares_its_size(db, aggregate):
    db.run(f"""CREATE TABLE kept (s hll(18));
               INSERT INTO kept SELECT {aggregate}(i, 18) FROM generate_series(1, 400000) i""")
    assert logged_bytes(db, "hll_add(s, 7)") < 20_000

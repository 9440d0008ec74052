"""An UPDATE that changes no sketch writes none."""

import pytest

BUILT = {
    "hll": "hll_add_agg(i, 18)",
    "bloom": "bloom_add_agg(i, 500000)",
    "cuckoo": "cuckoo_add_agg(i, 500000)",
    "cms": "cms_add_agg(i, 1e-5)",
    "topk": "topk_add_agg(i, 10, 100000)",
    "quantiles": "quantiles_add_agg(i, 1000000)",
}
FOR_ANY_TYPE = ["T_add(s, NULL::int)", "T_add_all(s, '{}'::int[])", "s || NULL"]
NO_CHANGE = {
    "hll": ["hll_add(s, 7)", "hll_add_all(s, ARRAY[7, 8])", "s || hll_add(hll_empty(18), 7)"],
    "bloom": ["bloom_add(s, 7)", "s || bloom_add(bloom_empty(500000), 7)", "bloom_resize(s, 5e5)"],
    "cuckoo": ["cuckoo_remove(s, -1)"],
    "cms": ["cms_add(s, 7, 0)", "cms_scale(s, 1)"],
    "topk": ["topk_add(s, 7, 0)", "topk_scale(s, 1)"],
    "quantiles": ["quantiles_add(s, 7, 0)"],
}


def logged_bytes(database, expression):
    explain = "EXPLAIN (ANALYZE, WAL, FORMAT JSON)"
    (result,) = database.value(f"{explain} UPDATE kept SET s = {expression}")
    return result["Plan"]["WAL Bytes"]


@pytest.mark.parametrize("kind", BUILT)
def test_an_unchanged_sketch_is_not_logged_again(db, kind):
    db.run(f"CREATE TABLE kept AS SELECT {BUILT[kind]} AS s FROM generate_series(1, 400000) i")
    for expression in [
        *(each.replace("T_", f"{kind}_") for each in FOR_ANY_TYPE),
        *NO_CHANGE[kind],
    ]:
        assert logged_bytes(db, expression) < 20_000, expression
    assert logged_bytes(db, f"{kind}_add_all(s, ARRAY(SELECT generate_series(-99, 0)))") > 20_000


@pytest.mark.parametrize("aggregate", ["hll_add_agg", "hll_datasketches_agg"])
def test_nor_is_one_in_a_column_that_declares_its_size(db, aggregate):
    db.run(f"""CREATE TABLE kept (s hll(18));
               INSERT INTO kept SELECT {aggregate}(i, 18) FROM generate_series(1, 400000) i""")
    assert logged_bytes(db, "hll_add(s, 7)") < 20_000

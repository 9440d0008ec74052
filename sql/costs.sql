\i sql/include/setup.sql
-- Only these of the library's functions are as cheap as a built-in operator.
SELECT DISTINCT regexp_replace(proname, '^[a-z]+_union', 'T_union') COLLATE "C" AS cheap
FROM pg_proc WHERE probin = '$libdir/sketch' AND procost = 1 ORDER BY 1;

-- So a cheap condition runs before a comparison of sketches, whichever is written first.
CREATE TABLE sets AS SELECT id, hll_add(NULL, id) AS h FROM generate_series(1, 100) id;
ANALYZE sets;
EXPLAIN (COSTS OFF)
SELECT FROM sets a, sets b WHERE hll_jaccard(a.h, b.h) > 0.5 AND (a.id + b.id) % 50 = 0;

CREATE FUNCTION rows_expected(query text) RETURNS int LANGUAGE plpgsql AS $$
DECLARE
  plan json;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
  RETURN plan->0->'Plan'->>'Plan Rows';
END $$;
SELECT * FROM each_type($$
  SELECT rows_expected('SELECT * FROM $T_items($E)') AS usual,
    rows_expected('SELECT * FROM $T_items($E, 500)') AS given $$, '{cms,topk}');

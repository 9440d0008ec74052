\i sql/include/setup.sql
CALL for_each_type($$
  CREATE TABLE $T_values AS
  SELECT n, (SELECT $T_add_agg(i, $P) FROM generate_series(1, n) i) AS s
  FROM unnest('{0,1,30,30,5000}'::int[]) n $$);

SELECT * FROM each_type($$ SELECT s FROM $T_values WHERE n = 1 $$);

-- Text is hex whatever the setting, and the bytes are the same by every way.
SET bytea_output = escape;
SELECT holds_for($$
  SELECT bool_and(s::text::$T = s AND s::bytea::$T = s AND $T_send(s) = s::bytea
                  AND s::text = '\x' || encode(s::bytea, 'hex'))
  FROM $T_values $$);
RESET bytea_output;

-- Every prefix survives, on both sides of the change of form.
SELECT holds_for($$
  SELECT bool_and(s::text::$T = s), count(DISTINCT ($T_info(s)).form) = 2
  FROM (SELECT $T_add_agg(i, 1500) OVER (ORDER BY i) AS s FROM generate_series(1, 1500) i) prefixes
  $$, '{bloom,cuckoo}');
SELECT holds_for($$
  SELECT bool_and(s::text::$T = s), count(DISTINCT ($T_info(s)).form) = 2
  FROM (SELECT $T_add_agg(i) OVER (ORDER BY i) AS s FROM generate_series(1, 1500) i) prefixes
  $$, '{hll,cms}');
-- The heavy items let a topk that grows drop the light ones.
SELECT bool_and(s::text::topk = s), count(DISTINCT (topk_info(s)).form) AS forms
FROM (SELECT topk_weighted_agg(i, CASE WHEN i % 100 = 0 THEN 1000 ELSE 1 END) OVER (ORDER BY i) AS s
      FROM generate_series(1, 1500) i) prefixes;

-- Sketches sort and hash.
SELECT holds_for($$
  SELECT count(DISTINCT s) = 4, count(*) FILTER (WHERE s <> (SELECT s FROM $T_values WHERE n = 1)) = 4,
    (SELECT count(*) = 4 FROM (SELECT s FROM $T_values UNION SELECT s FROM $T_values) merged)
  FROM $T_values $$);
SET enable_sort = off;
EXPLAIN (COSTS OFF) SELECT s FROM hll_values GROUP BY s;
SELECT holds_for($$ SELECT count(*) = 4 FROM (SELECT s FROM $T_values GROUP BY s) groups $$);
RESET enable_sort;

-- Bytes are checked on the way in.
SELECT * FROM each_type($$ SELECT 'a'::$T $$);
SELECT ''::topk;
SELECT '\xzz'::cms;
SELECT s::bytea::hll FROM bloom_values;
SELECT '\x4809'::hll;
SELECT holds_for($$
  SELECT bool_and(outcome(format('SELECT %L::$T', substr(s::bytea, 1, length)))
                  = '22P03: invalid $T value')
  FROM $T_values, generate_series(3, octet_length(s::bytea) - 1) length WHERE n = 30 $$);

-- A list that claims 2^32 entries.
SELECT '\x4801010c008080808010'::hll;
SELECT '\x5401010a640001008080808010'::topk;

-- A label that is not UTF-8 never becomes text.
SELECT topk_list(overlay(s PLACING '\xff' FROM position('~' IN s))::topk)
FROM CAST(topk_add(NULL, '~') AS bytea) s;

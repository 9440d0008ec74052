\i sql/include/setup.sql
CREATE FUNCTION has(s bloom, item int) RETURNS boolean RETURN bloom_contains(s, item);
CREATE FUNCTION has(s cuckoo, item int) RETURNS boolean RETURN cuckoo_copies(s, item) > 0;
CREATE FUNCTION has(s cms, item int) RETURNS boolean RETURN cms_frequency(s, item) > 0;
CREATE FUNCTION has(s topk, item int) RETURNS boolean RETURN (topk_bounds(s, item)).estimate > 0;

-- Sketch n holds the items that leave n when divided by 4. They are sized to make no mistake here.
CREATE TABLE sketches AS
SELECT n, size, bloom_add_agg(i, 38000, 1e-9) AS bloom, cuckoo_add_agg(i, 38000, 1e-9) AS cuckoo,
  cms_add_agg(i, 1e-5, 1e-6) AS cms, topk_add_agg(i, 10, 20000) AS topk
FROM generate_series(0, 3) n, unnest('{100,3000,20000}'::int[]) size,
  generate_series(n, 4 * size - 1, 4) i
GROUP BY n, size;

-- A join that takes the sketches in turn, each for every item.
SET enable_material = off;
CREATE FUNCTION probes_of(sketches text) RETURNS text RETURN holds_for(format($$
  SELECT bool_and(has(s, i) = (i %% 4 = n)) FROM generate_series(0, 99) i,
    LATERAL (SELECT $T AS s, n FROM %s WHERE i >= 0 OFFSET 0) each_sketch $$, sketches),
  '{bloom,cuckoo,cms,topk}');
SELECT probes_of('sketches') AS inline_and_out_of_line;

-- Labels and free slots compress, and a user may ask for that.
CREATE TABLE compressed (LIKE sketches) WITH (toast_tuple_target = 128);
ALTER TABLE compressed ALTER cms SET STORAGE extended, ALTER bloom SET STORAGE extended,
  ALTER cuckoo SET STORAGE extended, ALTER topk SET STORAGE main;
INSERT INTO compressed
SELECT n, size, bloom::text::bloom, cuckoo::text::cuckoo, cms::text::cms, topk::text::topk FROM sketches;
SELECT bool_or(pg_column_compression(topk) IS NOT NULL) AS topk,
  bool_or(pg_column_compression(cuckoo) IS NOT NULL) AS cuckoo FROM compressed;
SELECT probes_of('compressed') AS compressed;

-- More sketches than the cache has room for.
SET work_mem = '64kB';
SELECT probes_of('(SELECT * FROM compressed WHERE size = 3000) some_sketches') AS evicted;
RESET work_mem;

-- A lone probe reads slices, and a constant is decoded.
SELECT holds_for($$
  SELECT bool_and((SELECT has($T, 400 + n)) AND NOT (SELECT has($T, 401 + n)))
  FROM sketches WHERE size > 100 $$, '{bloom,cuckoo,cms,topk}');
SELECT holds_for($$
  SELECT outcome(format('SELECT bool_and(has(%L::$T, i) = (i %% 4 = 1)) FROM generate_series(0, 399) i',
                        $T))::boolean
  FROM sketches WHERE n = 1 AND size = 20000 $$, '{bloom,cuckoo,cms,topk}');

-- A variable that changes between probes, in memory and in a table.
CREATE TABLE slots (bloom bloom, cuckoo cuckoo, cms cms, topk topk);
INSERT INTO slots SELECT bloom, cuckoo, cms, topk FROM sketches WHERE n = 0 AND size = 3000;
CREATE FUNCTION follows_changes(s anyelement) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  type text := pg_typeof(s);
BEGIN
  FOR i IN 1..40 LOOP
    IF has(s, -i) OR has(s, -i) OR has(s, -i) THEN RETURN false; END IF;
    IF i % 10 < 5 THEN
      EXECUTE format('UPDATE slots SET %1$s = %1$s_add($1, $2)', type) USING s, -i;
      EXECUTE format('SELECT %s FROM slots', type) INTO s;
    ELSE
      EXECUTE format('SELECT %s_add($1, $2)', type) INTO s USING s, -i;
    END IF;
    IF NOT has(s, -i) THEN RETURN false; END IF;
  END LOOP;
  RETURN true;
END $$;
SELECT holds_for('SELECT follows_changes($T) FROM slots', '{bloom,cuckoo,cms,topk}');

-- A subquery's sketch is taken as fixed only where it cannot change from row to row.
CREATE FUNCTION counts_from(source text, sketch text) RETURNS text RETURN holds_for(format($$
  SELECT bool_and(found = (i = n)), count(*) = 16 FROM generate_series(1, 4) n, LATERAL (
    SELECT i, ($T_bounds(%s, i)).estimate = 1 AS found FROM generate_series(1, 4) i %s OFFSET 0) probed $$,
  sketch, source), '{cms,topk}');
SELECT counts_from('', '(SELECT $T_add_agg(j) FROM generate_series(n, n) j)') AS correlated,
  counts_from(', (SELECT $T_add_agg(j) AS s FROM generate_series(n, n) j) built', 's') AS in_from,
  counts_from('', '(WITH own AS MATERIALIZED (SELECT n AS j) SELECT $T_add_agg(j) FROM own)') AS in_with;
SELECT holds_for($$
  SELECT bool_and(estimate = 1) FROM generate_series(1, 4) n, LATERAL (
    SELECT * FROM $T_bounds((SELECT $T_add_agg(j) FROM generate_series(n, n) j), n)) pulled_up $$,
  '{cms,topk}') AS in_a_function_scan;
SELECT holds_for($$
  SELECT bool_and((($T_bounds(s, i)).estimate = 1) = (i = n))
  FROM (SELECT n, $T_add_agg(n) AS s FROM generate_series(1, 4) n GROUP BY n) grouped, generate_series(1, 4) i $$,
  '{cms,topk}') AS grouped;
SELECT holds_for($$
  WITH RECURSIVE steps (n, found) AS (
    SELECT 0, true UNION ALL
    (WITH last AS (TABLE steps)
     SELECT n + 1, ($T_bounds((SELECT $T_add_agg(n) FROM last), n)).estimate = 1 FROM last WHERE n < 5))
  SELECT bool_and(found) FROM steps $$, '{cms,topk}') AS recursive;

-- Equal in size, and at the same address each time round.
DO $$
DECLARE
  f bloom;
BEGIN
  FOR i IN 1..1000 LOOP
    f := bloom_add(bloom_empty(1000, 1e-9), i);
    ASSERT bloom_contains(f, i) AND NOT bloom_contains(f, i - 1);
  END LOOP;
END $$;

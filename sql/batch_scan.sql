\i sql/include/setup.sql
SET sketch.enable_batch_scan = on;
CREATE TABLE events AS
SELECT timestamp '2025-01-01' + i * interval '1 minute' AS at, nullif(i % 900, 7) AS id, 'k' || i % 5 AS kind
FROM generate_series(0, 9999) i;
ANALYZE events;

EXPLAIN (COSTS OFF) SELECT hll_count(id) FROM events;
CREATE FUNCTION scan_node(query text) RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
  plan json;
BEGIN
  EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
  RETURN jsonb_path_query_first(plan::jsonb, 'strict $.** ? (@."Custom Plan Provider" == "SketchScan")');
END $$;

-- EXPLAIN shows the keys, the conditions and the rows.
SELECT key, value FROM jsonb_each_text(scan_node($$
  SELECT at::date, kind, hll_count(id) FROM events WHERE at >= '2025-01-03' AND id % 2 = 0 GROUP BY 1, 2 $$))
WHERE key IN ('Group Key', 'Filter', 'Rows Removed by Filter', 'Rows Aggregated') ORDER BY key COLLATE "C";
SELECT count(*) FROM events WHERE at >= '2025-01-03' AND id % 2 = 0;

-- Runs a query with the node and without, and says whether the node ran and the rows were the same.
CREATE FUNCTION compared(query text, OUT ran boolean, OUT same boolean) LANGUAGE plpgsql AS $$
BEGIN
  ran := scan_node('CREATE TABLE batched AS ' || query) IS NOT NULL;
  SET LOCAL sketch.enable_batch_scan = off;
  ASSERT scan_node('CREATE TABLE ordinary AS ' || query) IS NULL;
  SET LOCAL sketch.enable_batch_scan = on;
  EXECUTE 'SELECT ARRAY(SELECT b::text FROM batched b ORDER BY 1) = ARRAY(SELECT o::text FROM ordinary o ORDER BY 1)'
    INTO same;
  DROP TABLE batched, ordinary;
END $$;

CREATE TABLE parts AS SELECT kind, id, hll_add(NULL, id) AS h, repeat(md5((id % 20)::text), 200) AS long FROM events;
CREATE TABLE keyed (id int PRIMARY KEY, name text);
INSERT INTO keyed SELECT i, 'n' || i FROM generate_series(1, 5000) i;
-- ANALYZE would take values this long to be all different.
ALTER TABLE parts ALTER long SET (n_distinct = 20);
ANALYZE keyed, parts;
CREATE AGGREGATE own_sum(int) (SFUNC = int4pl, STYPE = int, COMBINEFUNC = int4pl);
SELECT query, compared.* FROM unnest(ARRAY[
  'SELECT hll_add_agg(id), bloom_add_agg(id, 900), cms_add_agg(kind), topk_add_agg(id, 9, 900) FROM events',
  'SELECT kind, quantiles_add_agg(id), quantiles_weighted_agg(id / 7.0, id, 50) FROM events GROUP BY 1',
  'SELECT at::date + 1 AS day, hll_count(id), count(*), sum(id), avg(id), min(kind) FROM events GROUP BY at::date',
  'SELECT kind, hll_count(id) FILTER (WHERE id < 9) FROM events GROUP BY 1 HAVING max(id) > 896',
  'SELECT kind, cms_weighted_agg(kind, id), rank() OVER (ORDER BY hll_count(at)) FROM events GROUP BY 1',
  'SELECT hll_count(id), count(id), sum(id), max(kind) FROM events WHERE id % 2 = 5',
  'SELECT kind, topk_add_agg(long, 3, 900) FROM parts GROUP BY 1',
  'SELECT md5(long), hll_count(ROW(id, long)) FROM parts GROUP BY long',
  'SELECT id # 1 AS key, hll_count(name) FROM keyed GROUP BY 1',
  'SELECT n, (SELECT hll_count(id) FROM events WHERE id < n) FROM generate_series(0, 3) n',
  -- The rest get the ordinary plan.
  'SELECT kind, hll_union_agg(h) FROM parts GROUP BY 1',
  'SELECT hll_count(h, 8) FROM parts',
  'SELECT hll_count(name) FROM events JOIN keyed USING (id)',
  'SELECT hll_count(name) FROM keyed WHERE id < 9',
  'SELECT hll_count(DISTINCT id) FROM events',
  'SELECT hll_count(id ORDER BY at) FROM events',
  'SELECT kind, hll_count(id) FROM events GROUP BY ROLLUP (kind)',
  'SELECT hll_count(events), hll_count(tableoid) AS tables FROM events',
  'SELECT hll_count(id), own_sum(id) FROM events',
  'SELECT hll_count(id) FROM events TABLESAMPLE system (50) REPEATABLE (1)',
  'SELECT count(id) FROM events'
]) query, compared(query);

-- Workers share the pages.
CREATE TABLE serial AS SELECT kind, hll_add_agg(id), count(*) FROM events GROUP BY 1;
ALTER TABLE events SET (parallel_workers = 2);
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SELECT scan_node('CREATE TABLE parallel AS SELECT kind, hll_add_agg(id), count(*) FROM events GROUP BY 1')
  ->'Parallel Aware' AS is_parallel;
SELECT count(*) AS same FROM (TABLE serial INTERSECT TABLE parallel) both_ways;

\i sql/include/setup.sql
CREATE TABLE numbers WITH (parallel_workers = 2) AS SELECT generate_series(1, 30000) AS i;
CREATE TABLE built AS
SELECT hll_export(hll_datasketches_agg(i))::hll AS spark, hll_export(hll_redis_agg(i))::hll AS redis,
  hll_datasketches_agg(i + 20000) AS later, hll_add_agg(i) AS own, hll_redis_agg(NULL::int) AS no_items
FROM numbers;

SELECT log2m, family, scheme, form, cardinality, highest_rank_only
FROM built, unnest(ARRAY[spark, redis, later, no_items, redis::hll(10)]) h, hll_info(h);
SELECT #(spark || later) AS either, hll_overlap(ARRAY[spark, later]) AS both,
  hll_add(redis, 7) = redis AND hll_add(redis, '7') = redis AS known, #hll_add(no_items, 'a') AS first_add,
  hll_empty() || redis = redis AND NULL || redis = redis AS yield
FROM built;

-- Every plan gives the same sketch.
CALL in_parallel('split', 'SELECT hll_datasketches_agg(i + 20000) AS later FROM numbers');
SET sketch.enable_batch_scan = on;
EXPLAIN (COSTS OFF) CREATE TABLE batched AS SELECT hll_datasketches_agg(i + 20000) AS later FROM numbers;
CREATE TABLE batched AS SELECT hll_datasketches_agg(i + 20000) AS later FROM numbers;
SELECT split.later = built.later AS in_parallel, batched.later = built.later AS in_batches FROM split, batched, built;

-- Different schemes never merge, even when one has no items yet.
SELECT spark || own FROM built;
SELECT call, outcome('SELECT ' || call || ' FROM built') FROM unnest(ARRAY[
  'spark || redis', 'own || no_items', '(SELECT hll_count(h) FROM unnest(ARRAY[redis, spark]) h)',
  '(SELECT #hll_union_agg(h) FROM unnest(ARRAY[own, no_items]) h)',
  'hll_jaccard(redis, spark)', 'no_items || hll_hash_integer(1)', 'hll_export(redis::hll(10))']) call;
SELECT hll_redis_agg(1.5);
SELECT hll_add(spark, now()) FROM built;

-- A few bytes that claim a large size are refused.
SELECT value, outcome(format('SELECT %L::hll', value))
FROM unnest(ARRAY['\x0a0107150008000a', '\x0301071515080001ffffff7f', '\x48594c4c000000000000000000000000']) value;

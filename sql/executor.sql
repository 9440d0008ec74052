\i sql/include/setup.sql
CREATE TABLE events WITH (parallel_workers = 3) AS
SELECT i, i % 6000 AS item, i % 10 AS part FROM generate_series(1, 30000) i;
ANALYZE events;
CALL for_each_type($$
  CREATE TABLE $T_parts WITH (parallel_workers = 3) AS
  SELECT part, $T_add_agg(item, $P) AS s FROM events GROUP BY part;
  CREATE TABLE $T_whole AS SELECT $T_add_agg(item, $P) AS s FROM events $$);
CREATE TABLE serial AS SELECT hll_count(item), cms_weighted_agg(item, part) AS cms,
  topk_weighted_agg(item, part, 10, 8000) AS topk, cms_topk_agg(item, 2000) AS listed FROM events;

-- Every way of getting the rows together gives the sketch of one pass.
SELECT holds_for($$
  SELECT same($T_union_agg(s ORDER BY part), (TABLE $T_whole)),
    same($T_union_agg(s ORDER BY part DESC), (TABLE $T_whole))
  FROM $T_parts $$);
SELECT holds_for($$
  SELECT same($T_add_agg(item, $P ORDER BY i DESC), (TABLE $T_whole)),
    same($T_add_all($E, array_agg(item)), (TABLE $T_whole))
  FROM events $$);
SELECT holds_for($$
  SELECT bool_and(same(r.s, coalesce(p.s, (TABLE $T_whole)))), count(*) = 11
  FROM (SELECT part, $T_add_agg(item, $P) AS s FROM events GROUP BY ROLLUP (part)) r
    LEFT JOIN $T_parts p USING (part) $$);

-- Parallel plans. The comparisons come afterwards, because same() would make a plan serial.
CALL for_each_type($$
  CALL in_parallel('$T_added', 'SELECT $T_add_agg(item, $P) AS s FROM events');
  CALL in_parallel('$T_united', 'SELECT $T_union_agg(s) AS s FROM $T_parts') $$);
SELECT holds_for($$
  SELECT same((TABLE $T_added), s) AS added, same((TABLE $T_united), s) AS united FROM $T_whole $$);
CALL in_parallel('parallel', $$
  SELECT hll_count(item), cms_weighted_agg(item, part) AS cms,
    topk_weighted_agg(item, part, 10, 8000) AS topk, cms_topk_agg(item, 2000) AS listed
  FROM events $$);
SELECT parallel::text = serial::text AS same FROM parallel, serial;
CALL in_parallel('counted', 'SELECT hll_count(s), hll_count(s, 6) AS folded FROM hll_parts');
SELECT hll_count = #s AS same, folded = #s::hll(6) AS folded FROM counted, hll_whole;

-- FILTER leaves half of the groups with no partial state.
CALL for_each_type($$ CALL in_parallel('$T_filtered',
  'SELECT part, $T_add_agg(item, $P) FILTER (WHERE part < 5) AS s FROM events GROUP BY part') $$);
SELECT holds_for($$
  SELECT bool_and(CASE WHEN part < 5 THEN same(f.s, p.s) ELSE ($T_info(f.s)).form = 'blank' END),
    count(*) = 10
  FROM $T_filtered f JOIN $T_parts p USING (part) $$);

-- One worker may take every row, but each partition is sure to have its own partial state.
CREATE TABLE halves (half int, item int) PARTITION BY LIST (half);
CREATE TABLE half_1 PARTITION OF halves FOR VALUES IN (10);
CREATE TABLE half_2 PARTITION OF halves FOR VALUES IN (11);
INSERT INTO halves SELECT 10 + i / 15001, item FROM events;
ANALYZE halves;
SET enable_partitionwise_aggregate = on;
CREATE FUNCTION by_halves(aggregates text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  query text = format('SELECT %s FROM halves', aggregates);
  plan json;
BEGIN
  EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
  ASSERT jsonb_array_length(jsonb_path_query_array(
    plan::jsonb, 'strict $.** ? (@."Partial Mode" == "Partial")')) = 2, plan;
  RETURN outcome(query);
END $$;
SELECT holds_for($$ SELECT same(by_halves('$T_add_agg(item, $P)')::$T, (TABLE $T_whole)) $$);

-- Partial states whose parameters differ are refused too.
SELECT by_halves(call) FROM unnest(ARRAY['hll_add_agg(item, half)', 'hll_add_agg(NULL::int, half)',
  'hll_count(hll_add(NULL, item), half)', 'topk_add_agg(item, half)']) call;

-- Stored sketches of different sizes merge, even when each size has its own partial state.
SELECT by_halves('hll_union_agg(hll_add(hll_empty(half), item))')::hll = hll_resize(s, 10) AS folded
FROM hll_whole;

-- A partial state that saw only NULL items has no size yet, and yields to the other.
SELECT half, by_halves(format('hll_add_agg(CASE half WHEN %s THEN item END)', half))::hll = s AS same
FROM generate_series(10, 11) half, hll_whole;

-- A partial topk is not cut to its capacity: 0 is third in each half, and first overall.
TRUNCATE halves;
INSERT INTO halves
SELECT half, item FROM (VALUES (10, 1, 300), (10, 2, 300), (10, 0, 200),
                               (11, 3, 300), (11, 4, 300), (11, 0, 200)) counts (half, item, n),
  generate_series(1, n);
ANALYZE halves;
SELECT item, estimate FROM topk_items(by_halves('topk_add_agg(item, 1, 2)')::topk);

-- Windows: growing, sliding, shrinking, with gaps, and with rows taken out.
CALL for_each_type('UPDATE $T_parts SET s = NULL WHERE part IN (4, 5, 6)');
SELECT frame, holds_for(format($$
  SELECT bool_and(same(slid, (SELECT $T_union_agg(s) FROM unnest(members) s))) FROM (
    SELECT $T_union_agg(s) OVER w AS slid, array_agg(s) OVER w AS members
    FROM $T_parts WINDOW w AS (ORDER BY part %s)
  ) frames $$, frame))
FROM unnest(ARRAY['ROWS UNBOUNDED PRECEDING', 'ROWS 2 PRECEDING', 'ROWS CURRENT ROW',
  'RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING', 'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING',
  'ROWS 3 PRECEDING EXCLUDE CURRENT ROW']) frame;
SELECT bool_and(sketches = #merged AND folded = #merged::hll(6)) AS same FROM (
  SELECT hll_count(s) OVER w AS sketches, hll_count(s, 6) OVER w AS folded,
    hll_union_agg(s) OVER w AS merged
  FROM hll_parts WINDOW w AS (ORDER BY part ROWS 2 PRECEDING)
) frames;
SELECT item, hll_count(item) OVER w, topk_list(topk_add_agg(item) OVER w)
FROM unnest('{a,b,a,a,NULL,c}'::text[]) WITH ORDINALITY AS items (item, n)
WINDOW w AS (ORDER BY n ROWS 2 PRECEDING);

-- Equal aggregates share a state, and reading a sketch doesn't change it.
SELECT holds_for($$
  SELECT $T_add_agg(item, $P) = $T_add_agg(item, $P)::text::$T,
    $T_add_agg(item, $P) = (TABLE $T_whole)
  FROM events $$);
SELECT #a AS before, hll_jaccard(a, b) < 0.1 AS apart, #(a || b) > #a AS larger, #a AS after
FROM (SELECT s FROM hll_parts WHERE part = 0) a (a), (SELECT s FROM hll_parts WHERE part = 1) b (b);

-- Many small groups, in little memory.
SET work_mem = '4MB';
SET enable_sort = off;
SELECT count(*) FILTER (WHERE count = 3) AS threes
FROM (SELECT hll_count(i) AS count FROM generate_series(0, 599999) i GROUP BY i / 3) groups;

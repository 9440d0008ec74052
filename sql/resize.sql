\i sql/include/setup.sql
CREATE VIEW few AS SELECT i FROM generate_series(1, 20) i;
CREATE VIEW many AS SELECT i FROM generate_series(1, 6000) i;
CREATE TABLE sizes (type text, coarse text, fine text);
INSERT INTO sizes VALUES ('hll', '10', '14'), ('cms', '0.01, 0.1', '0.001, 0.01'),
  ('bloom', '8000, 0.01', '8000, 1e-6'), ('cuckoo', '8000, 0.01', '8000, 1e-6');

-- In a query, $C and $F are the coarse and the fine parameters.
CREATE FUNCTION with_sizes(query text) RETURNS TABLE (type text, answer text) LANGUAGE sql AS $$
  SELECT type, answer FROM sizes,
    LATERAL (SELECT answer FROM each_type(replace(replace(query, '$C', coarse), '$F', fine), ARRAY[type])) asked
$$;

-- The operator never lowers an accuracy, even that of an empty sketch.
SELECT bloom_empty(1e6, 1e-6) || bloom_add_agg(i, 1e6) FROM few;
SELECT hll_empty(16) || hll_add_agg(i) FROM few;
SELECT cms_add_agg(i, 1e-5) || cms_add_agg(42) FROM many;
SELECT call, count(*) FILTER (WHERE answer ~ '^22023: cannot combine') AS refused
FROM unnest(ARRAY['$T_add_agg(i, $F) || $T_add_agg(i, $C)', '$T_union($T_add_agg(i, $C), $T_add_agg(i, $F))',
                  '$T_empty($F) || $T_add_agg(i, $C)', '$T_add_agg(i, $C) || $T_empty($F)']) call,
  with_sizes('SELECT ' || call || ' FROM many')
GROUP BY 1 ORDER BY call COLLATE "C";
SELECT outcome('SELECT ' || call) AS neither_is_finer FROM unnest(ARRAY[
  'bloom_empty(100, 0.001) || bloom_empty(1000, 0.01)', 'cms_empty(0.1, 0.01) || cms_empty(0.01, 0.1)']) call;

-- An empty sketch yields to a finer one, and one with no size to any.
SELECT * FROM with_sizes($$
  SELECT $T_empty($C) || s = s, s || $T_empty($C) = s AS "right", $T_empty($C) || $T_empty($F) = $T_empty($F) AS empties
  FROM (SELECT $T_add_agg(i, $F) AS s FROM many) built $$);
SELECT hll_log2m(hll_empty() || hll_add_agg(i, 4)) AS coarser, hll_log2m(hll_add_agg(i, 16) || hll_empty()) AS finer
FROM many;

-- Lists take the larger length.
SELECT k, capacity FROM (SELECT topk_add_agg(i) AS s FROM many) built,
  unnest(ARRAY[topk_empty(100, 5000) || s, s || topk_empty(100, 5000)]) united, topk_info(united);
SELECT (cms_info(cms_empty(k => 7) || cms_topk_agg(i, 3))).k FROM many;

-- The aggregates read a mixed history at its coarsest size.
SELECT * FROM with_sizes($$
  SELECT $T_union_agg(s) = (SELECT $T_add_agg(i, $C) FROM many) FROM (
    SELECT $T_add_agg(i, $C) FROM many WHERE i % 2 = 0
    UNION ALL SELECT $T_add_agg(i, $F) FROM many WHERE i % 2 = 1) history (s) $$);

-- Resizing gives the bytes of a direct build, wherever the sketch still knows enough.
SELECT source, direction, type, answer
FROM unnest('{few,many}'::text[]) source,
  (VALUES ('coarser', '$F', '$C'), ('finer', '$C', '$F')) directions (direction, old, new),
  with_sizes(format('SELECT $T_resize($T_add_agg(i, %s), %s) = $T_add_agg(i, %2$s) FROM %s', old, new, source));
SELECT * FROM with_sizes($$
  SELECT $T_resize($T_empty($C), $F) = $T_empty($F) AS empty, $T_resize(NULL, $F) IS NULL AS "null",
    $T_resize(NULL::$T || NULL::$T, $F) = $T_empty($F) AS blank $$);
SELECT bloom_resize(bloom_add_agg(i, 1e6), 6000) = bloom_add_agg(i, 6000) AS list_to_dense FROM many;
SELECT bloom_resize(bloom_add_agg(i, 1e6), 100) FROM many;
SELECT bloom_resize(bloom_add_agg(i, 6000), 5000, 0.1) FROM many;
SELECT cms_resize(cms_add_agg(i), 1e-4) FROM many;
SELECT * FROM each_type($$ SELECT outcome('SELECT $T_resize($T_empty(), NULL)') $$);

-- A parameter that is left out stays as it is.
SELECT bloom_resize(bloom_empty(10, 1e-6), 99) = bloom_empty(99, 1e-6) AS bloom,
  cms_resize(cms_empty(0.1, 0.2, 3), 0.01) = cms_empty(0.01, 0.2, 3) AS cms,
  topk_resize(topk_empty(10, 700), 5) = topk_empty(5, 700) AS topk;
SELECT cms_resize(cms_topk_agg(i, 5), 0.001, 0.01, 0) = cms_add_agg(i) AS without_candidates FROM many;

-- A topk shrinks with true bounds, and grows only while it has kept what the new capacity would.
CREATE TABLE pages AS SELECT topk_weighted_agg(i, 100000 / i, 10, 500) AS s FROM many;
SELECT (topk_info(shrunk)).items, bool_and(100000 / i BETWEEN lower_bound AND upper_bound) AS bounded
FROM pages, topk_resize(s, 5, 20) shrunk, many, topk_bounds(shrunk, i) GROUP BY 1;
SELECT (topk_info(topk_resize(s, 10, 1000))).capacity FROM pages;
SELECT topk_resize(s, 10, 6000) FROM pages;

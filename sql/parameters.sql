\i sql/include/setup.sql
SELECT call, outcome('SELECT length(' || call || '::text)') FROM unnest(ARRAY[
  'hll_empty(3)', 'hll_empty(22)', 'hll_count(1, -1)', 'hll_add_agg(1, 2147483647)',
  'hll_empty(NULL)', 'hll_count(NULL::int, NULL)', 'hll_empty()::hll(3)',
  'hll_bounds(hll_empty(), 0)', 'hll_bounds(hll_empty(), 95)', $$hll_bounds(hll_empty(), 'NaN')$$,
  'cms_empty(0)', 'cms_empty(1)', $$cms_add_agg(1, 'NaN')$$, 'cms_empty(delta => 0)',
  'cms_empty(k => -1)', 'cms_topk_agg(1, 0)', 'cms_empty(1e-6, 1e-9)', 'cms_add_agg(1, 0.1, NULL)',
  'topk_empty(0)', 'topk_add_agg(1, 2147483647)', 'topk_empty(10, 9)', 'topk_empty(10, NULL)',
  'topk_list(topk_empty(), -1)'
]) call;

SELECT arguments, answer
FROM unnest(ARRAY['0', '-1', $$'-Infinity'$$, 'NULL', '1e6, 0', '1e6, 2', $$1e6, 'NaN'$$,
                  '0.01, 1e6', '1e9']) arguments,
  each_type('SELECT $T_add_agg(1, ' || arguments || ')', '{bloom,cuckoo}');

-- What is too large is refused with the most that would fit.
SELECT bloom_empty(1e9);
SELECT cms_empty(1e-6, 1e-9);

-- The ends of each range work.
SELECT #hll_add(hll_empty(4), 1) AS least, #hll_add(hll_empty(21), 1) AS most;
SELECT holds_for($$
  SELECT $T_contains($T_add($T_empty(1, 0.25), 1), 1), $T_contains($T_add($T_empty(1, 1e-9), 1), 1),
    $T_contains($T_add($T_empty(1.9e8), 1), 1), $T_contains($T_add($T_empty(5e7, 1e-8), 1), 1)
  $$, '{bloom,cuckoo}');
SELECT cms_frequency(cms_add(cms_empty(0.99, 0.99), 1), 1) AS least,
  cms_frequency(cms_add(cms_empty(2e-7, 0.5, 100000), 1), 1) AS most;
SELECT topk_list(topk_add(topk_empty(1, 1), 1)) AS least,
  topk_list(topk_add(topk_empty(100000), 1)) AS most;

-- Parameters can be named, and a capacity can be any kind of number.
SELECT hll_empty(log2m => 9) = hll_empty(9) AS hll,
  bloom_empty(error_rate => 0.1, capacity => 1e3) = bloom_empty(count(*) * 1000, 0.1) AS bloom,
  cms_empty(k => 5) = cms_empty(0.001, 0.01, 5) AS cms,
  topk_empty(k => 10) = topk_empty() AND topk_empty(capacity => 30, k => 5) = topk_empty(5, 30) AS topk;

-- They may differ between groups, but not within one.
SELECT * FROM each_type($$ SELECT $T_add_agg(i, 10 + i) FROM generate_series(1, 2) i $$,
  '{hll,bloom,cuckoo,topk}');
SELECT cms_add_agg(i, 0.01 * i) FROM generate_series(1, 2) i;
SET enable_sort = off;
SELECT i % 3 AS "group", hll_log2m(hll_add_agg(i, 8 + i % 3))
FROM generate_series(1, 30) i GROUP BY 1 ORDER BY 1;

-- Nor may the log2m at which stored sketches are counted change.
SELECT frame, outcome(format($$
  SELECT max(count) FROM (
    SELECT hll_count(hll_add(NULL, i), 8 + i) %s AS count FROM generate_series(1, 3) i) counts $$, frame))
FROM unnest(ARRAY['', 'OVER (ROWS 1 PRECEDING)']) frame;

-- A NULL parameter is refused after a zero too, although the server passes both as the same word.
SELECT hll_add_agg(1, 11, 5, -1, sparseon) FROM (VALUES (0), (NULL)) given (sparseon);

-- Each argument of cms_topk_agg reaches its own parameter.
SELECT k, epsilon, delta FROM cms_info((SELECT cms_topk_agg(1, 3, 0.1, 0.2)));

-- A capacity is rounded up.
SELECT holds_for($$ SELECT $T_empty(10.1) = $T_empty(11) $$, '{bloom,cuckoo}');

-- A newcomer's mistakes get a hint that can be followed, and that keeps the accuracy they asked for.
SELECT bloom_add_agg(i, 10, 1e-6) FROM generate_series(1, 99) i;
SELECT cuckoo_add_agg(1, 0.01);
SELECT topk_add_agg('a'::text, weight) FROM generate_series(1, 2) weight;
SELECT cms_add_agg('a'::text, 928);
SELECT quantiles_at(quantiles_add_agg(1), 95);
SELECT hll_add(hll_add(NULL, 1), ARRAY[1, 2]);
SELECT bloom_contains(bloom_add(NULL, ARRAY['a', 'b']), 'a');

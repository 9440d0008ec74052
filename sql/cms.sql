\i sql/include/setup.sql
CREATE TABLE views AS SELECT i, zipf(i, 1e5) AS page FROM generate_series(1, 100000) i;
CREATE TABLE exact AS SELECT page, count(*) FROM views GROUP BY 1;
CREATE TABLE built AS SELECT cms_add_agg(page) AS s, cms_topk_agg(page, 5) AS listed FROM views;

SELECT (cms_info(s)).* FROM built UNION ALL SELECT (cms_info(listed)).* FROM built
UNION ALL SELECT * FROM cms_info(cms_add(cms_empty(0.0001, 0.001), 'a'));

-- Never too few, and too many by at most epsilon times the total.
SELECT min(cms_frequency(s, page) - count) AS least_error,
  max(cms_frequency(s, page) - count) AS most_error,
  round(avg(cms_frequency(s, page) - count), 1) AS mean_error,
  round(avg(abs(estimate - count)), 1) AS corrected_error,
  bool_and(count BETWEEN lower_bound AND upper_bound) AS bounded
FROM built, exact, cms_bounds(s, page);

-- A small sketch is exact.
SELECT item, cms_bounds(s, item)
FROM cms_add_all(NULL, '{a,b,a}'::text[]) s, unnest('{a,b,c}'::text[]) item;

-- Candidates.
SELECT rank, item, frequency, count AS exact
FROM built, cms_items(listed) JOIN exact ON page = item::int ORDER BY rank;
SELECT (SELECT count(*) FROM cms_items(listed, 2)) AS two,
  (SELECT count(*) FROM cms_items(listed, 1000)) AS all_kept
FROM built;
SELECT cms_items(s) FROM built;

-- A union estimates every candidate again: b is listed by one side only, and counted by both.
SELECT * FROM cms_items(
  cms_add(cms_add(cms_empty(k => 2), 'a', 5), 'b', 4) || cms_add(cms_empty(), 'b', 3));

-- Any two sizes merge, at the smaller width and depth.
SELECT cms_union_agg(s) = (SELECT cms_add_agg(page, 0.01, 0.1) FROM views) AS as_built FROM (
  SELECT cms_add_agg(page, 0.0001, 0.1) FROM views WHERE i % 2 = 0
  UNION ALL SELECT cms_add_agg(page, 0.01, 0.001) FROM views WHERE i % 2 = 1) halves (s);

-- The size of a join.
SELECT cms_inner_product(s, other) AS estimate,
  (SELECT count(*) FROM views JOIN generate_series(1, 50000) n ON page = n % 1000) AS exact
FROM built, (SELECT cms_add_agg(n % 1000) AS other FROM generate_series(1, 50000) n) others;
SELECT cms_inner_product(cms_add_all(NULL, '{1,1,2}'::int[]), cms_add_all(NULL, '{1,1,1,3}'::int[])) AS small,
  cms_inner_product(s, cms_empty()) AS empty,
  cms_inner_product(s, cms_add(NULL, -1)) BETWEEN 0 AND 100 AS disjoint
FROM built;

-- Subtraction.
SELECT cms_subtract(s, s) = cms_empty() AS everything FROM built;
SELECT * FROM cms_items(cms_subtract(
  cms_add_all(cms_empty(k => 5), '{a,a,b,c}'::text[]), cms_add_all(NULL, '{a,b}'::text[])));
SELECT cms_subtract(s, s || s) FROM built;
SELECT cms_subtract(s, cms_add(NULL, -1, 5000)) FROM built;
SELECT cms_subtract(s, cms_add(cms_empty(0.1), 1)) FROM built;
SELECT cms_subtract(cms_empty(), cms_add(NULL, 1));

-- A union keeps the larger k, on whichever side it is.
SELECT (cms_info(a || b)).k, a || b = b || a AS commutes
FROM cms_add(cms_empty(k => 2), 1) a, cms_add(cms_empty(k => 7), 2) b;

-- A heavy item that is no candidate shows as a row with no name, in a list and among counters.
SELECT others, items.* FROM unnest('{0,20000}'::int[]) others, cms_items(
  (SELECT cms_topk_agg(i % 3, 3) FROM generate_series(1, 9000) i)
  || cms_add(cms_empty(), 99, 3300) || (SELECT cms_add_agg(-i) FROM generate_series(1, others) i)) items;
SELECT others, items.* FROM unnest('{0,20000}'::int[]) others,
  LATERAL (SELECT cms_topk_agg(i % 200, 3) FROM generate_series(1, 100000) i) a (a),
  LATERAL (SELECT cms_topk_agg(CASE WHEN i > 0 THEN 1000 + i % 50 ELSE i - 1 END, 3)
           FROM generate_series(1 - others, 5000) i) b (b),
  cms_items(cms_subtract(a || b, a)) items;

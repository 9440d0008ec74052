\i sql/include/setup.sql
-- Up to k items, a sample is GROUP BY. A weight of 0 still counts its item, and a NULL does not.
CREATE TABLE orders (buyer text, cents bigint);
INSERT INTO orders VALUES ('ann', 5), ('bo', 0), ('ann', 7), (NULL, 9), ('cy', NULL), ('', 1), ('di', 3);
CREATE TABLE small AS SELECT sample_weighted_agg(buyer, cents, 4) AS s FROM orders;
SELECT items.* FROM small, sample_items(s) items ORDER BY item COLLATE "C";
SELECT at_least, counted.* FROM small, unnest('{-1,0,1,12,13}'::int[]) at_least, sample_count(s, at_least) counted;
SELECT sample_count(s), sample_bounds(s, 0), sample_bounds(s, 3), sample_info(s) FROM small;
SELECT (sample_info(sample_add(s, 'ed'))).form AS with_one_more FROM small;

-- Beyond k, each weight is still exact, in a union too.
CREATE TABLE visits AS SELECT i, i % 30 AS day, zipf(i, 1e6) AS visitor, i % 7 AS cost
FROM generate_series(1, 60000) i;
CREATE TABLE exact AS SELECT visitor, sum(cost) AS cost FROM visits GROUP BY 1;
CREATE TABLE daily AS SELECT day, sample_weighted_agg(visitor, cost, 500) AS s FROM visits GROUP BY 1;
CREATE TABLE whole AS SELECT sample_union_agg(s) AS s FROM daily;
SELECT count(*), bool_and(weight = cost) AS are_exact, count(DISTINCT stands_for) AS rates
FROM whole, sample_items(s) LEFT JOIN exact ON visitor = item::int;
SELECT s = (SELECT sample_weighted_agg(visitor, cost, 500 ORDER BY i DESC) FROM visits) AS in_any_order,
  s = (SELECT sample_weighted_agg(visitor::numeric(9, 2), cost, 500) FROM exact) AS from_totals,
  s = (SELECT sample_resize(sample_weighted_agg(visitor, cost), 500) FROM visits) AS resized
FROM whole;

-- The three ways to count agree with each other, and their bounds hold the exact count.
SELECT at_least, (SELECT count(*) FROM exact WHERE cost >= at_least) AS exact, matches,
  lower_bound, round(estimate) AS estimate, upper_bound, abs(summed - estimate) < 1e-6 AS is_the_sum,
  sample_bounds(s, matches) = sample_count(s, at_least) AS are_equal
FROM whole, unnest('{0,6,30,300,3000}'::int[]) at_least, sample_count(s, at_least),
  LATERAL (SELECT count(*), coalesce(sum(stands_for), 0) FROM sample_items(s) WHERE weight >= at_least)
    listed (matches, summed);
SELECT confidence, lower_bound, upper_bound
FROM whole, unnest('{0.5,0.95,0.999}'::float8[]) confidence, sample_count(s, confidence => confidence);

-- The first items are those of a smaller sample, so a LIMIT gives a uniform one.
SELECT ARRAY(SELECT item FROM sample_items(s) LIMIT 5) = ARRAY(SELECT item FROM sample_items(sample_resize(s, 5)))
FROM whole;

-- A sample with no items counts none.
SELECT sample_count(s), sample_bounds(s, 0), (SELECT count(*) FROM sample_items(s)) AS items, sample_info(s)
FROM unnest(ARRAY[sample_empty(), (SELECT sample_add_agg(i) FROM visits WHERE false), NULL]) s;

-- A union of different sizes is that of the smaller, and only the aggregate allows it.
SELECT sample_union_agg(s) = (SELECT sample_add_agg(visitor, 100) FROM visits) AS has_the_least_k
FROM (SELECT sample_add_agg(visitor, 100 + 10 * day) AS s FROM visits GROUP BY day) parts;
SELECT s || sample_add(NULL, 1) FROM whole;
SELECT sample_resize(s, 501) FROM whole;

SELECT sample_bounds(s, (SELECT sum(n) FROM (VALUES (2::bigint), (3)) counts (n))) = sample_bounds(s, 5) FROM whole;
SELECT sample_bounds(s, 501) FROM whole;
SELECT sample_bounds(s, 52.5) FROM whole;
SELECT outcome('SELECT ' || call) FROM unnest(ARRAY[
  'sample_bounds(sample_empty(), 1)', 'sample_bounds(sample_add(NULL, 1), -1)', $$sample_bounds(sample_empty(), 'NaN')$$,
  'sample_count(sample_empty(), 1, 1)', $$sample_bounds(sample_empty(), 0, 'NaN')$$,
  'sample_empty(0)', 'sample_add_agg(1, 1000001)', 'sample_weighted_agg(1, -1)',
  'sample_add(sample_add(NULL, 1, 9223372036854775807), 1)',
  'sample_add_agg(i, i) FROM visits']) call;

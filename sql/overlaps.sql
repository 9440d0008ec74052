\i sql/include/setup.sql
-- Each user does each of twelve things by chance, and the keen third of them more often.
CREATE TABLE acts AS
SELECT thing, id FROM generate_series(1, 12) thing, generate_series(1, 30000) id
WHERE abs(hashint8extended(id, thing) % 100) < CASE WHEN id % 3 = 0 THEN 85 ELSE 30 END;
CREATE TABLE users AS SELECT id, array_agg(thing) AS things FROM acts GROUP BY 1;
CREATE TABLE sets AS
SELECT thing, hll_add_agg(id) AS s, hll_add_agg(id) FILTER (WHERE id <= 500) AS list,
  hll_add_agg(id, 10 + thing % 4) AS sized, hll_export(hll_add_agg(hll_hash_integer(id), 12))::hll AS migrated,
  hll_add_agg(hll_hash_integer(id), 13) AS hashed
FROM acts GROUP BY 1;
CREATE FUNCTION s(n int) RETURNS hll RETURN (SELECT s FROM sets WHERE thing = n);
CREATE FUNCTION exact(all_of int[], none_of int[] DEFAULT '{}', last int DEFAULT 30000) RETURNS bigint
RETURN (SELECT count(*) FROM users WHERE things @> all_of AND NOT things && none_of AND id <= last);

-- (1 or 2) and 3, but not 4.
SELECT *, (SELECT count(*) FROM users WHERE things && '{1,2}' AND 3 = ANY (things) AND 4 <> ALL (things)) AS exact
FROM hll_overlap(ARRAY[s(1) || s(2), s(3)], s(4));

-- A funnel of the most steps, and one of lists, which is exact.
SELECT *, exact(ARRAY(SELECT generate_series(1, step))) FROM hll_funnel(ARRAY(SELECT s FROM sets ORDER BY thing));
SELECT bool_and(estimate = exact(ARRAY(SELECT generate_series(1, step)), last => 500)) AS exact, count(*) AS steps
FROM hll_funnel(ARRAY(SELECT list FROM sets ORDER BY thing));

-- Lists, sizes and migrated sketches mix.
SELECT mix, found.*, exact FROM sets a, sets b, sets c, LATERAL (VALUES
  ('sizes', ARRAY[a.sized, b.sized], c.sized, exact('{1,2}', '{3}')),
  ('lists', ARRAY[a.list, b.list], c.list, exact('{1,2}', '{3}', 500)),
  ('a list and a matrix', ARRAY[a.list, b.s], c.list, exact('{1,2}', '{3}', 500)),
  ('migrated', ARRAY[a.migrated, b.hashed], c.migrated, exact('{1,2}', '{3}'))) mixes (mix, all_of, none_of, exact),
  hll_overlap(all_of, none_of) found
WHERE (a.thing, b.thing, c.thing) = (1, 2, 3);

-- The functions of one or two sketches give the same answers.
SELECT hll_overlap(ARRAY[s(1)]) = hll_bounds(s(1)) AS one,
  hll_overlap(ARRAY[s(1), s(2)], confidence => 0.5) = hll_intersection_bounds(s(1), s(2), 0.5) AS both,
  (hll_overlap(ARRAY[s(1)], s(2))).estimate = hll_difference_cardinality(s(1), s(2)) AS difference;

-- A NULL sketch is an empty set.
SELECT hll_overlap(ARRAY[s(1), NULL]) AS among, hll_overlap(ARRAY[s(1)], hll_empty()) = hll_bounds(s(1)) AS none,
  hll_overlap(NULL) IS NULL AS no_array, (SELECT count(*) FROM hll_funnel('{}')) AS no_steps;
SELECT step, estimate > 0 AS has_items FROM hll_funnel(ARRAY[s(1), NULL, s(2)]);

SELECT hll_overlap('{}');
SELECT hll_overlap(array_fill(s(1), '{13}'));
SELECT hll_funnel(array_fill(NULL::hll, '{1000000}'));
SELECT hll_overlap(ARRAY[s(1)], confidence => 1);
SELECT hll_overlap(ARRAY[s(1), NULL], hll_add(NULL, 'a'));

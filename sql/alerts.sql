\i sql/include/setup.sql
-- In the second hour, page 500 takes over the views of page 2.
CREATE TABLE views AS
SELECT hour, CASE WHEN hour = 2 AND page = 2 THEN 500 ELSE page END AS page
FROM generate_series(1, 2) hour, generate_series(1, 60000) i, zipf(i + 60000 * hour, 1e5) page;
CREATE TABLE exact AS
SELECT page::text AS item, count(*) FILTER (WHERE hour = 1) AS before, count(*) FILTER (WHERE hour = 2) AS after,
  count(*) AS total
FROM views GROUP BY 1;
CREATE TABLE parts AS SELECT hour, topk_add_agg(page) AS s FROM views GROUP BY hour, page % 7 = 0;
CREATE TABLE hours AS
SELECT topk_union_agg(s) FILTER (WHERE hour = 1) AS first, topk_union_agg(s) FILTER (WHERE hour = 2) AS second,
  topk_union_agg(s) AS both
FROM parts;

-- Every item above the share is listed, however many, and only those are guaranteed.
SELECT share, counted.* FROM unnest('{0.5,0.01,0.002,0.0008}'::float8[]) share, LATERAL (
  SELECT count(rank) AS listed, count(*) FILTER (WHERE total > share * 120000) AS truly,
    count(*) FILTER (WHERE total > share * 120000 AND rank IS NULL) AS missed,
    count(*) FILTER (WHERE guaranteed AND total <= share * 120000 OR total NOT BETWEEN lower_bound AND upper_bound) AS wrong
  FROM exact LEFT JOIN topk_above((SELECT hours.both FROM hours), share) USING (item)) counted;
SELECT topk_above(hours.both, 0.0001) FROM hours;
SELECT topk_above(hours.both, 0) FROM hours;
SELECT topk_above(topk_empty(), 'NaN');

-- Exactly the share is not above it.
SELECT * FROM topk_above(topk_add(topk_add(NULL, 'a', 29), 'b', 71), 0.29);

SELECT changed.*, after - before AS exact
FROM hours, topk_changes(first, second, 4) WITH ORDINALITY changed JOIN exact USING (item) ORDER BY ordinality;
SELECT count(*) > 200 AS many, bool_and(after - before BETWEEN lower_bound AND upper_bound) AS bounds_hold,
  bool_and(abs(change) <= abs(after - before) AND abs(change) <= coalesce(earlier, 1e9)) AS certain_and_in_order
FROM (SELECT changed.*, lag(abs(change)) OVER (ORDER BY ordinality) AS earlier
      FROM hours, topk_changes(first, second, 1000) WITH ORDINALITY changed) changed JOIN exact USING (item);

-- A NULL sketch is empty, an item that has not changed is left out, and there are k rows by default.
SELECT * FROM topk_changes(NULL, topk_add(NULL, 'a', 3));
SELECT * FROM topk_changes(topk_add_all(NULL, '{a,b,b}'::text[]), topk_add(NULL, 'a'));
SELECT count(*) FROM hours, topk_changes(first, second);
SELECT topk_changes(first, topk_add(NULL, 'a')) FROM hours;
SELECT topk_changes(first, second, -1) FROM hours;

\i sql/include/setup.sql
CREATE TABLE views AS SELECT i, '/' || zipf(i, 1e5) AS url FROM generate_series(1, 100000) i;
CREATE TABLE exact AS SELECT url, count(*) FROM views GROUP BY 1;
CREATE TABLE built AS
SELECT topk_union_agg(s ORDER BY shard) AS s
FROM (SELECT i % 50 AS shard, topk_add_agg(url ORDER BY i) AS s FROM views GROUP BY 1) shards;

SELECT (topk_info(s)).* FROM built;
SELECT items.*, count AS exact FROM built, topk_items(s) items JOIN exact ON url = item ORDER BY rank;
SELECT topk_list(s, 3), topk_list(s, 0), (SELECT count(*) FROM topk_items(s, 1000)) AS all_kept FROM built;

-- The bounds hold for every item, listed or not, and are at most total / capacity apart.
SELECT bool_and(count BETWEEN lower_bound AND upper_bound) AS bounded,
  max(upper_bound - lower_bound) <= 100000 / 100 AS close
FROM built, exact, topk_bounds(s, url);

-- What is guaranteed is among the true top n.
SELECT count(*) FILTER (WHERE guaranteed) > 100 AS some_are,
  count(*) FILTER (WHERE guaranteed AND true_rank > n) AS wrong
FROM built, generate_series(1, 100) n, topk_items(s, n)
  JOIN (SELECT url, count(*) OVER (ORDER BY count DESC) AS true_rank FROM exact) ranked ON url = item;

-- Storing invents no error. At a tie for the last place, neither item is guaranteed.
CREATE TABLE two AS SELECT topk_add_all(NULL, items) AS s
FROM (VALUES ('{a,a,a,d,d}'::text[]), ('{b,b,b,d,d}')) lists (items);
SELECT * FROM topk_items((SELECT topk_union_agg(s) FROM two));
SELECT item, guaranteed FROM topk_items((SELECT topk_union_agg(s) FROM two), 2);

-- k stays with the sketch: value v occurs v times.
CREATE TABLE staircase WITH (parallel_workers = 2) AS
SELECT v, n FROM generate_series(1, 200) v, generate_series(1, v) n;
CREATE VIEW top_fifty AS SELECT ARRAY(SELECT generate_series(200, 151, -1))::text[];
SELECT topk_list(topk_add_agg(v, 50)) = (TABLE top_fifty) AS serial FROM staircase;
SELECT topk_list(topk_union_agg(s::text::topk)) = (TABLE top_fifty) AS stored
FROM (SELECT topk_add_agg(v, 50) AS s FROM staircase GROUP BY n % 7) parts;
CALL in_parallel('by_workers', 'SELECT topk_list(topk_add_agg(v, 50)) FROM staircase');
SELECT (TABLE by_workers) = (TABLE top_fifty) AS parallel;
SELECT k, capacity FROM topk_info(topk_add(topk_empty(50, 60), 1) || topk_add(topk_empty(5, 700), 1));

-- An item that is 101st on each of 50 shards is first overall.
SELECT (topk_items(topk_union_agg(s), 1)).* FROM (
  SELECT topk_weighted_agg(CASE place WHEN 101 THEN 'everywhere' ELSE shard || '/' || place END,
                           20000 / (place + 10), 100) AS s
  FROM generate_series(1, 50) shard, generate_series(1, 3000) place GROUP BY shard) shards;

-- Keys are never cut short.
SELECT length(item), right(item, 2), estimate FROM topk_items(
  topk_add_all(NULL, ARRAY[repeat('x', 9999) || 'a', repeat('x', 9999) || 'b'])::text::topk);

-- A union with a decayed sketch keeps the error of the other, which counts in a larger unit.
SELECT bool_and(count BETWEEN lower_bound AND upper_bound) AS bounded
FROM (SELECT topk_scale(topk_add(NULL, 'other'::text, 2), 0.5) || s AS s FROM built OFFSET 0) united,
  exact, topk_bounds(s, url);

-- A value that lists an item twice is refused.
SELECT replace(topk_add_all(NULL, '{aaa,bbb}'::text[])::text, '626262', '616161')::topk;

-- The bare list leaves out what a forgotten item could outnumber.
SELECT topk_list(topk_add_agg(i)) AS all_different,
  topk_list(topk_add_agg(CASE WHEN i % 1000 = 0 THEN 0 ELSE i END)) AS one_stands_out
FROM generate_series(1, 1000000) i;

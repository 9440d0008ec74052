\i sql/include/setup.sql
-- What cms and topk share: weights and decay.
SELECT * FROM each_type($$
  SELECT $T_bounds($T_add(s, 'a', 3000000000), 'a')::text AS added,
    $T_bounds(s || s, 'a')::text AS united, $T_total(s || s)
  FROM $T_add(NULL, 'a', 3000000000) s $$, '{cms,topk}');
SELECT holds_for($$
  SELECT $T_weighted_agg(v, v, $P) = (SELECT $T_add_agg(v, $P)
                                     FROM generate_series(1, 50) v, generate_series(1, v))
  FROM generate_series(1, 50) v $$, '{cms,topk}');

SELECT call, answer FROM unnest(ARRAY[
    '$T_add(s, 1, -1)', '$T_weighted_agg(1, -5)', '$T_add(s, 1, 9223372036854775807)',
    's || $T_add(NULL, 2, 9223372036854775807)', '$T_scale(s, 1.5)', '$T_scale(s, -0.1)',
    $$$T_scale(s, 'NaN')$$]) call,
  each_type('SELECT ' || call || ' FROM $T_add(NULL, 1) s', '{cms,topk}');

SELECT * FROM each_type($$
  SELECT $T_total($T_scale(s, 0.25)) AS quarter, $T_scale(s, 1) = s AS whole,
    $T_scale(s, 0) = $E AS nothing
  FROM $T_add($E, 1, 1000) s $$, '{cms,topk}');

-- Small steps are not rounded away.
SELECT * FROM each_type($$
  WITH RECURSIVE ticks (n, s) AS (
    SELECT 0, $E UNION ALL SELECT n + 1, $T_scale($T_add(s, 'a'), 0.99) FROM ticks WHERE n < 2000)
  SELECT $T_bounds(s, 'a')::text FROM ticks WHERE n = 2000 $$, '{cms,topk}');

-- A sketch with a multiplier adds many items without rounding each.
SELECT * FROM each_type($$
  SELECT $T_total($T_add_all($T_scale($T_add($E, 1, 10), 0.7), array_fill(1, ARRAY[1000000]))) $$, '{cms,topk}');

-- A tie that rounding might have broken is not guaranteed, but a real lead is.
SELECT item, guaranteed FROM unnest(ARRAY['{a}', '{a,a}']) more, topk_items(
  topk_scale(topk_add_all(NULL, '{a,b,b}'::text[]), 0.1) || topk_scale(topk_add_all(NULL, more::text[]), 0.1), 1);

-- The last 60 minutes, from a row for each minute.
CREATE TABLE views AS SELECT i / 500 AS minute, zipf(i, 1e5) AS page FROM generate_series(0, 49999) i;
CREATE TABLE minutes AS
SELECT minute, cms_add_agg(page) AS cms, topk_add_agg(page) AS topk FROM views GROUP BY 1;
CREATE TABLE hours AS
SELECT minute, cms_union_agg(cms) OVER w AS cms, topk_union_agg(topk) OVER w AS topk
FROM minutes WINDOW w AS (ORDER BY minute ROWS 59 PRECEDING);

SELECT h.minute, h.cms = cms_weighted_agg(page, count) AS cms_as_built,
  bool_and(count BETWEEN lower_bound AND upper_bound) AS topk_bounds_hold
FROM hours h,
  LATERAL (SELECT page, count(*) FROM views WHERE minute BETWEEN h.minute - 59 AND h.minute GROUP BY 1) exact,
  topk_bounds(topk, page)
WHERE h.minute IN (0, 59, 60, 99) GROUP BY h.minute, h.cms ORDER BY 1;

WITH RECURSIVE running (minute, cms) AS (
  SELECT minute, cms FROM hours WHERE minute = 59
  UNION ALL
  SELECT new.minute, cms_subtract(running.cms || new.cms, old.cms)
  FROM running JOIN minutes new ON new.minute = running.minute + 1
    JOIN minutes old ON old.minute = new.minute - 60)
SELECT count(*) AS steps, bool_and(running.cms = hours.cms) AS as_built
FROM running JOIN hours USING (minute);

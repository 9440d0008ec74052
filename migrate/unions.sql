-- Finds the columns whose unions would change, though each value may keep its count. It is the
-- second half of counts.sql.

-- A parent's column stands for those of all its partitions and children too.
CREATE TEMP TABLE lineage ON COMMIT DROP AS
WITH RECURSIVE found (source, relation, attname) AS (
  SELECT id, relation, attname FROM sources
  UNION
  SELECT source, inhparent, attname FROM found JOIN pg_inherits ON inhrelid = relation)
SELECT source, format('values of %s.%I', relation::regclass, found.attname) AS object
FROM found JOIN pg_attribute a ON (attrelid, a.attname) = (relation, found.attname);

-- A value's first byte is 18 if it is exact, and only values with the same next two bytes merge.
-- The unions are kept as text, so that these tables depend on neither extension.
CREATE TEMP TABLE parts (source bigint, is_exact boolean, settings bytea, members bigint, old text, new text) ON COMMIT DROP;
CREATE TEMP TABLE hashes (source bigint, hash bigint) ON COMMIT DROP;

SET LOCAL sketch_migration.keep_counts = off;
SELECT format($$
  INSERT INTO pg_temp.parts SELECT %1$s, get_byte(bytes, 0) = 18, substr(bytes, 2, 2), count(*),
    %3$s.hll_union_agg(found.sketch), sketch_migration.hll_union_agg(bytes::sketch_migration.hll)
  FROM %2$s, %3$s.hll_send(found.sketch) sent (bytes)
  WHERE get_byte(bytes, 0) > 17 AND get_byte(bytes, 1) & 31 >= 4 GROUP BY 2, 3 $$, id, source, schema), format($$
  INSERT INTO pg_temp.hashes SELECT %1$s, ('x' || encode(substr(bytes, place, 8), 'hex'))::bit(64)::bigint
  FROM %2$s, %3$s.hll_send(found.sketch) sent (bytes), generate_series(4, length(bytes), 8) places (place)
  WHERE get_byte(bytes, 0) = 18 $$, id, source, schema)
FROM sources, old_extension WHERE relation IS NOT NULL \gexec
SET LOCAL sketch_migration.keep_counts = on;

SELECT format($$
  CREATE TEMP TABLE unions ON COMMIT DROP AS
  SELECT object, 2 ^ (get_byte(settings, 0) & 31) AS registers,
    2 ^ (nullif(get_byte(settings, 1) & 63, 63) - 1) AS expthresh,
    %1$s.hll_union_agg(old::%1$s.hll)::text AS old, %1$s.hll_cardinality(%1$s.hll_union_agg(old::%1$s.hll)) AS before,
    sketch_migration.hll_cardinality(sketch_migration.hll_union_agg(new::sketch_migration.hll)) AS after,
    sketch_migration.hll_cardinality(sketch_migration.hll_union_agg(new::sketch_migration.hll) FILTER (WHERE is_exact)) AS listed
  FROM pg_temp.parts JOIN pg_temp.lineage USING (source) GROUP BY object, settings HAVING sum(members) > 1 $$, schema)
FROM old_extension \gexec

INSERT INTO moves (object, "row", change, is_union)
SELECT object, 'the union of its values', change, true FROM unions, LATERAL (SELECT CASE
  WHEN substr(old, 3, 2) = '12' OR before = 'NaN' THEN (pg_temp.outcome(old, 0)).change
  WHEN abs(after - before) > 3 * 1.04 * before / sqrt(registers) + 0.5
    THEN format('an estimate of %s would become %s', round(before), after) END) verdict (change)
WHERE change IS NOT NULL
UNION ALL
SELECT object, 'unions of some of its values', format('exact counts above %s would become estimates', registers / 8), true
FROM unions WHERE expthresh > registers / 8 AND listed > registers / 8 AND substr(old, 3, 2) <> '12';

-- Where the whole union is an estimate, it can hide what happens to a union of a few rows. So the
-- hashes of the exact values are tested directly.

-- Chance gives so many with a probability below exp(-surprise). This is Chernoff's bound.
CREATE FUNCTION pg_temp.surprise(seen float8, expected float8) RETURNS float8 LANGUAGE sql
RETURN CASE WHEN seen > expected THEN seen * ln(seen / expected) - seen + expected ELSE 0 END;

-- sketch tells hashes apart by their low 26 bits and by the lowest one bit above those. That bit
-- sorts them into levels, each half as full as the one before, of 2^26 cells each.
ANALYZE hashes, lineage;
INSERT INTO moves (object, "row", change, is_union)
SELECT DISTINCT object, 'unions of some of its values', 'numbers that were not hashed would be counted differently', true
FROM (
  SELECT object, level, sum(members) AS members, sum(members - 1) AS lost, max(members) AS fullest,
    sum(sum(members)) OVER (PARTITION BY object) AS total
  FROM (
    SELECT object, level, count(*) AS members
    FROM (
      -- One sort serves both to drop the repeats and to gather the cells.
      SELECT DISTINCT hash & 67108863 AS cell, (hash >> 26) & -(hash >> 26) AS level, object, hash
      FROM hashes JOIN lineage USING (source)
      WHERE object IN (SELECT object FROM unions WHERE substr(old, 3, 2) <> '12') ORDER BY 1, 2, 3, 4
    ) sorted GROUP BY cell, level, object
  ) cells GROUP BY object, level
) levels
-- A level is too full, or too many of its hashes collide, or too many share one cell.
WHERE pg_temp.surprise(members, total / coalesce(nullif(2 * level, 0), 2 ^ 38)) > 16
  OR pg_temp.surprise(lost, members * (members - 1) / 2 ^ 27) > 16
  OR pg_temp.surprise(fullest, members / 2 ^ 26) > 16 + ln(2 ^ 26);

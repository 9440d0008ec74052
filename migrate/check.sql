-- Lists what in this database will not move from postgresql-hll as it is. It changes nothing.
\set ON_ERROR_STOP on
BEGIN;
\ir survey.sql
\ir names.sql
\ir counts.sql
\ir definitions.sql

CREATE TEMP TABLE findings (object text, finding text);

-- dump.sed renames the support functions of aggregates. These have no counterpart.
CREATE TEMP TABLE absent AS
SELECT oid, proname FROM pg_proc JOIN old_members ON (classid, objid) = ('pg_proc'::regclass, oid)
WHERE 'internal'::regtype <> ALL (prorettype || proargtypes::oid[]) AND proname <> 'hll'
  AND proname NOT IN (SELECT proname FROM pg_proc WHERE pronamespace = 'sketch_migration'::regnamespace);

INSERT INTO findings
SELECT pg_describe_object(classid, objid, objsubid), format('uses %s(), which sketch lacks', proname)
FROM dependents JOIN absent ON (refclassid, refobjid) = ('pg_proc'::regclass, oid)
UNION
SELECT pg_describe_object('pg_proc'::regclass, p.oid, 0), format('uses %s(), which sketch lacks', a.proname)
FROM pg_proc p JOIN absent a ON p.prosrc ~* ('\m' || a.proname || '"?\s*\(')
UNION
SELECT pg_describe_object(classid, objid, objsubid), 'moves by dump; in place, drop it first and create it afterwards'
  || CASE WHEN (classid, objid) IN (SELECT classid, objid FROM definitions) THEN ', as written below' ELSE '' END
FROM (
  SELECT classid, objid, objsubid FROM dependents
  WHERE (classid, objid) NOT IN (SELECT classid, objid FROM movable)
    AND (classid, objid) NOT IN (SELECT 'pg_class'::regclass, relation::oid FROM old_columns
                                 UNION SELECT 'pg_type'::regclass, oid FROM old_types)
  UNION
  -- These keep a column's type from changing even if they only name the column.
  SELECT classid, objid, objsubid
  FROM pg_depend JOIN old_columns ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
  WHERE deptype = 'n' AND classid = ANY ('{pg_attrdef,pg_policy,pg_proc,pg_publication_rel,pg_rewrite,pg_trigger}'::regclass[])
) obstacles
WHERE pg_describe_object(classid, objid, objsubid) NOT IN (SELECT object FROM taken WHERE is_in_the_way)
  AND (classid, objid) NOT IN (SELECT 'pg_attrdef'::regclass, oid FROM generated)
UNION
SELECT 'extension hll', 'has functions that PUBLIC may not call; set those privileges again afterwards'
FROM old_members WHERE classid = 'pg_proc'::regclass AND NOT has_function_privilege('public', objid, 'EXECUTE');

INSERT INTO findings
SELECT object, CASE WHEN is_in_the_way THEN 'has a name that sketch takes: rename or drop it first'
                    ELSE 'has a name that sketch takes in another schema, so the search path may hide it' END
FROM taken;

-- Where sketch takes an item of any type, a call that needs a cast to reach the user's overload fits both.
INSERT INTO findings
WITH shapes AS MATERIALIZED (
  SELECT *, (classid, objid) IN (TABLE old_members) AS is_old,
    CASE classid WHEN 'pg_proc'::regclass THEN split_part(name, '(', 1) ELSE '' END AS function,
    cardinality(string_to_array(name, ',')) AS arguments
  FROM names),
generic AS MATERIALIZED (
  SELECT *, regexp_replace(name, '\many(compatible\w*|element|array)\M|"any"', '%', 'g') AS pattern FROM shapes
  WHERE is_new AND name ~ '\many' AND name NOT IN (SELECT name FROM shapes WHERE is_old))
SELECT DISTINCT pg_describe_object(own.classid, own.objid, 0),
  'clashes with an overload of sketch, so a call may be "not unique" or reach that one: rename it'
FROM shapes own JOIN generic USING (function, arguments)
WHERE NOT own.is_new AND NOT own.is_old AND own.name LIKE pattern AND own.name <> generic.name;

INSERT INTO findings
WITH RECURSIVE holders (type) AS (
  SELECT oid FROM old_types
  UNION
  SELECT outer_type FROM holders JOIN (
    SELECT oid, greatest(typbasetype, typelem) FROM pg_type
    UNION ALL SELECT reltype, atttypid FROM pg_class JOIN pg_attribute ON attrelid = oid
  ) nestings (outer_type, type) USING (type))
SELECT pg_describe_object('pg_class'::regclass, oid, attnum), 'holds an hll within a row, so it moves only by dump'
FROM pg_class JOIN pg_attribute ON attrelid = oid
WHERE relkind IN ('r', 'p') AND atttypid IN (TABLE holders EXCEPT SELECT oid FROM old_types)
UNION ALL
SELECT object, 'has a log2m below 4, which sketch refuses: change it first'
FROM written WHERE definition ~ '\.hll(_empty)?\([0-3][,)]'
UNION ALL
-- Any of them may use postgresql-hll, through a function whose body the catalogs can't see into.
SELECT pg_describe_object('pg_class'::regclass, oid, 0), 'is computed again by a restore, so any hll counts in it may change'
FROM pg_class WHERE relkind = 'm' AND relispopulated
UNION ALL
SELECT object, 'is computed again, so its counts may change; in place, drop it first and add it afterwards' FROM generated
UNION ALL
SELECT DISTINCT object, 'has unions whose counts will change, which stops the migration' FROM moves WHERE is_union
UNION ALL
SELECT DISTINCT object, format('unions of about %s items may fall by up to 3%%, since postgresql-hll overcounts there', 2.5 * registers)
FROM unions WHERE registers >= 2 ^ 14 AND before > 2.5 * registers;

INSERT INTO findings
SELECT object, finding FROM (
  SELECT object, count(is_refused) AS refused, count(change) AS changed, count(*) FILTER (WHERE change ^@ 'an exact') AS exact,
    count(nullif(shift, 'NaN')) AS shifted, max(nullif(shift, 'NaN')) AS most, count(*) FILTER (WHERE shift = 'NaN') AS uncounted
  FROM moves WHERE is_union IS NULL GROUP BY object
) counts, LATERAL (VALUES
  (refused, format('%s undefined or with a log2m below 4: set to NULL first', refused)),
  (exact, format('%s exact now will become estimates or change, which stops the migration', exact)),
  (changed - exact, format('%s will change by more than their error, which stops the migration', changed - exact)),
  (uncounted, format('%s that postgresql-hll counts as NaN will get a count', uncounted)),
  (shifted, format('%s will shift in count, by up to %s%%', shifted, round(100 * most::numeric, 1)))) cases (count, finding)
WHERE count > 0;

SELECT * FROM findings ORDER BY object COLLATE "C", finding COLLATE "C";

SELECT EXISTS (SELECT FROM moves WHERE shift IS NULL) AS has_rows_to_name \gset
\if :has_rows_to_name
SELECT object, "row", coalesce(change, 'sketch can''t read it') AS finding FROM moves WHERE shift IS NULL
ORDER BY object COLLATE "C", ctid;
\endif

-- The definitions are printed bare, so that they can be copied.
SELECT definition FROM definitions ORDER BY classid, objid \g (format=unaligned tuples_only=on)
ROLLBACK;

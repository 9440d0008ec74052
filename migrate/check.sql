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
UNION
SELECT 'extension hll', 'has functions that PUBLIC may not call; set those privileges again afterwards'
FROM old_members WHERE classid = 'pg_proc'::regclass AND NOT has_function_privilege('public', objid, 'EXECUTE');

INSERT INTO findings
SELECT object, CASE WHEN is_in_the_way THEN 'has a name that sketch takes: rename or drop it first'
                    ELSE 'has a name that sketch takes in another schema, so the search path may hide it' END
FROM taken;

INSERT INTO findings
SELECT object, finding FROM (
  SELECT object, count(is_refused) AS refused, count(change) AS changed, count(*) FILTER (WHERE change ^@ 'an exact') AS exact,
    count(nullif(shift, 'NaN')) AS shifted, max(nullif(shift, 'NaN')) AS most, count(*) FILTER (WHERE shift = 'NaN') AS uncounted
  FROM moves GROUP BY object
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

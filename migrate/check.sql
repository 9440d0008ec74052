-- Lists what in this database will not move from postgresql-hll as it is. It changes nothing.
\set ON_ERROR_STOP on
BEGIN;
\ir survey.sql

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
FROM pg_proc p JOIN absent a ON p.prosrc ~* ('\m' || a.proname || '\s*\(')
UNION
SELECT pg_describe_object(classid, objid, objsubid), 'moves by dump; in place, drop it first and create it afterwards'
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
UNION
SELECT 'extension hll', 'has functions that PUBLIC may not call; set those privileges again afterwards'
FROM old_members WHERE classid = 'pg_proc'::regclass AND NOT has_function_privilege('public', objid, 'EXECUTE');

-- How far a value's count moves, as a share of it. It is NULL for a value that sketch refuses.
CREATE FUNCTION pg_temp.shift(value text, count float8) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
  difference float8;
BEGIN
  difference := abs(sketch_migration.hll_cardinality(value::sketch_migration.hll) - count);
  -- postgresql-hll counts NaN once its registers are full.
  RETURN CASE WHEN difference <= 1 THEN 0 WHEN difference = 'NaN' THEN 1 ELSE difference / count END;
EXCEPTION WHEN invalid_binary_representation THEN
  RETURN NULL;
END $$;

-- The text of a value, an array or a domain has each sketch in hex. Explicit values start with 12.
SELECT format($$
  INSERT INTO findings
  SELECT %1$L, finding FROM (
    SELECT count(*) FILTER (WHERE shift IS NULL) AS refused, max(shift) AS most,
      count(*) FILTER (WHERE shift > 0) AS shifted, count(*) FILTER (WHERE shift > 0 AND hex[1] ^@ '12') AS exact
    FROM ONLY %2$s, regexp_matches(%3$I::text, 'x([0-9a-f]+)', 'g') hex, concat('\x', hex[1]) value,
      pg_temp.shift(value, CASE WHEN hex[1] !~ '^(10|..[02468ace][0-3])' THEN %4$s.hll_cardinality(value::%4$s.hll) END) shift
  ) counts, LATERAL (VALUES
    (refused, format('%%s undefined or with a log2m below 4: set to NULL first', refused)),
    (shifted, format('%%s will shift in count, by up to %%s%%%%', shifted, round(100 * most::numeric, 1))),
    (exact, format('%%s exact now will become estimates', exact))) cases (count, finding)
  WHERE count > 0 $$, format('values of %s.%I', relation, attname), relation, attname, schema)
FROM old_columns, old_extension WHERE has_sketches AND relkind = 'r' \gexec

SELECT * FROM findings ORDER BY object COLLATE "C", finding COLLATE "C";
ROLLBACK;

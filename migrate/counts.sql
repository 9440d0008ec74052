-- Finds the stored values whose counts would move. It runs after survey.sql.

-- With this on, sketch refuses a value whose count would change by more than its error.
SET LOCAL sketch_migration.keep_counts = on;
-- A policy that hides rows is then an error.
SET LOCAL row_security = off;

-- A query for the sketches within a value of this type, or NULL if the type can hold none.
CREATE FUNCTION pg_temp.sketches_in(type oid, value text, depth integer DEFAULT 0) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT CASE
      WHEN oid IN (SELECT oid FROM pg_temp.old_types WHERE stand_in = 'sketch_migration.hll')
        THEN format('SELECT %s::%s', value, oid::regtype)
      WHEN typtype = 'd' THEN pg_temp.sketches_in(typbasetype, value, depth)
      WHEN typtype = 'c' THEN (
        SELECT string_agg(pg_temp.sketches_in(atttypid, format('(%s).%I', value, attname), depth), ' UNION ALL ')
        FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped)
      WHEN typelem <> 0 THEN
        format('SELECT found.* FROM (SELECT unnest(%s)) level%s (element), LATERAL (', value, depth)
          || pg_temp.sketches_in(typelem, format('level%s.element', depth), depth + 1) || ') found'
      END
    FROM pg_type WHERE oid = type);
END $$;

-- What becomes of one value. `shift` is how far a count moves within its error, as a share of it.
CREATE FUNCTION pg_temp.outcome(value text, count float8, OUT shift float8, OUT change text, OUT is_refused boolean)
STRICT LANGUAGE plpgsql AS $$
DECLARE
  difference float8;
BEGIN
  difference := abs(sketch_migration.hll_cardinality(value::sketch_migration.hll) - count);
  shift := CASE WHEN difference > 1 THEN difference / nullif(count, 0) END;
EXCEPTION
  WHEN invalid_parameter_value THEN change := SQLERRM;
  WHEN invalid_binary_representation THEN is_refused := true;
END $$;

-- Each column that holds sketches, with a FROM clause that gives them as found.sketch.
CREATE TEMP TABLE sources ON COMMIT DROP AS
SELECT row_number() OVER () AS id, oid AS relation, attname, format('values of %s.%I', oid::regclass, attname) AS object,
  format('ONLY %s stored, LATERAL (%s) found (sketch)', oid::regclass, sketches) AS source,
  coalesce((
    SELECT format('%L || ROW(%s)', format('(%s) = ', string_agg(quote_ident(part.attname), ',' ORDER BY place)),
      string_agg(format('stored.%I', part.attname), ', ' ORDER BY place))
    FROM pg_constraint, unnest(conkey) WITH ORDINALITY parts (number, place), pg_attribute part
    WHERE (conrelid, contype, part.attrelid, part.attnum) = (c.oid, 'p', c.oid, number) GROUP BY conrelid
  ), $$format('ctid = %L', stored.ctid)$$) AS row_name
FROM pg_class c JOIN pg_attribute ON attrelid = c.oid, pg_temp.sketches_in(atttypid, format('stored.%I', attname)) sketches
WHERE relkind IN ('r', 'm') AND relispopulated AND relpersistence <> 't' AND attnum > 0 AND NOT attisdropped
  AND sketches IS NOT NULL;

-- The text of each definition that uses postgresql-hll, since it may have a size or a value in it.
SET LOCAL standard_conforming_strings = on;
CREATE TEMP TABLE written ON COMMIT DROP AS
SELECT pg_describe_object(classid, objid, objsubid) AS object, CASE classid::regclass::text
  WHEN 'pg_attrdef' THEN (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE oid = objid)
  WHEN 'pg_class' THEN coalesce(pg_get_indexdef(objid),
    (SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE (attrelid, attnum) = (objid, objsubid)))
  WHEN 'pg_constraint' THEN pg_get_constraintdef(objid)
  WHEN 'pg_policy' THEN (
    SELECT concat_ws(' ', pg_get_expr(polqual, polrelid), pg_get_expr(polwithcheck, polrelid)) FROM pg_policy WHERE oid = objid)
  WHEN 'pg_proc' THEN concat_ws(' ', pg_get_function_arguments(objid), pg_get_function_sqlbody(objid),
    (SELECT format($$'%s'::%s$$, replace(agginitval, $$'$$, $$''$$), aggtranstype::regtype) FROM pg_aggregate WHERE aggfnoid = objid))
  WHEN 'pg_rewrite' THEN pg_get_ruledef(objid)
  WHEN 'pg_trigger' THEN pg_get_triggerdef(objid)
  WHEN 'pg_type' THEN (
    SELECT concat_ws(' ', format_type(typbasetype, typtypmod), pg_get_expr(typdefaultbin, 0)) FROM pg_type WHERE oid = objid)
  END AS definition
FROM (SELECT DISTINCT classid, objid, objsubid FROM dependents) objects;

INSERT INTO sources (object, source, row_name)
SELECT object, format('(%s) found (sketch)', pg_temp.sketches_in(oid, format('%L::%s', constant[1], oid::regtype))), $$'a constant'$$
FROM written, regexp_matches(definition, $$'([^']*\\x1[^']*)'::((?:[\w.]|"[^"]*")+(?:\[\])?)$$, 'g') constant
JOIN old_types ON oid::regtype::text = constant[2];

CREATE TEMP TABLE moves (object text, "row" text, shift float8, change text, is_refused boolean, is_union boolean) ON COMMIT DROP;

-- postgresql-hll can't count an undefined value, or one with a log2m below 4.
SELECT format($$
  INSERT INTO pg_temp.moves SELECT %L, %s, outcome.*
  FROM %s, pg_temp.outcome(found.sketch::text, CASE WHEN found.sketch::text ~ '^..(10|..[02468ace][0-3])' THEN 0
                                                    ELSE %s.hll_cardinality(found.sketch) END)
  WHERE NOT outcome IS NULL $$, object, row_name, source, schema)
FROM sources, old_extension \gexec

\ir unions.sql

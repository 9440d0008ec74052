-- Replaces postgresql-hll with sketch in this database, all at once or not at all.
\set ON_ERROR_STOP on
BEGIN;
\ir survey.sql
\ir stops.sql

-- PostgreSQL 14 would drop these with the extension, without a word.
DO $$
BEGIN
  IF EXISTS (TABLE generated) THEN
    RAISE dependent_objects_still_exist USING HINT = 'Drop each such column first, and add it again afterwards.',
      MESSAGE = 'postgresql-hll is used by ' || (SELECT string_agg(object, ', ' ORDER BY object) FROM generated);
  END IF;
END $$;

-- The stand-in for a type, with the size that it was declared with.
CREATE FUNCTION pg_temp.stand_in(type oid, typmod integer) RETURNS text LANGUAGE sql AS $$
  SELECT regexp_replace(stand_in, '(\[\])?$', coalesce(substring(format_type(type, typmod), '\([-0-9,]+\)'), '') || '\1')
  FROM pg_temp.old_types WHERE oid = type
$$;

-- A domain is made anew. Its constraints can't be added once a column has an array of it, so they
-- are written with short names here, and read below with sketch first on the path.
SELECT set_config('search_path', schema::text, true) AS path FROM old_extension \gset old_
CREATE TEMP TABLE domains ON COMMIT DROP AS
SELECT format('%s.%I', typnamespace::regnamespace, typname) AS name, depth, stand_in, typname,
  typnamespace::regnamespace, typowner::regrole, typacl, obj_description(t.oid, 'pg_type') AS description,
  concat_ws(' ', pg_temp.stand_in(typbasetype, typtypmod), 'DEFAULT ' || pg_get_expr(typdefaultbin, 0),
    CASE WHEN typnotnull THEN 'NOT NULL' END) AS definition,
  ARRAY(SELECT format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', stand_in, conname, pg_get_constraintdef(c.oid))
        FROM pg_constraint c WHERE contypid = t.oid AND contype = 'c') AS constraints
FROM pg_type t JOIN old_types USING (oid) WHERE typtype = 'd';

SET LOCAL search_path = sketch_migration, :old_path;
SELECT unnest(format('CREATE DOMAIN %s AS %s', stand_in, definition) || constraints)
FROM (SELECT * FROM domains ORDER BY depth) in_order \gexec
SET LOCAL search_path = '';

-- These would be dropped with the extension, without a word.
CREATE TEMP TABLE attached ON COMMIT DROP AS
SELECT format('ALTER %s %s', type, identity) AS alteration
FROM pg_depend, old_extension e, pg_identify_object(classid, objid, 0)
WHERE (refclassid, refobjid, deptype) = ('pg_extension'::regclass, e.oid, 'x');
SELECT alteration || ' NO DEPENDS ON EXTENSION hll' FROM attached \gexec

-- Every name is written in full, and will mean the new object once that has taken the old one's place.
CREATE TEMP TABLE afterwards ON COMMIT DROP AS
-- A partition's index is made before its parent's, which then adopts it. So it keeps its name.
SELECT -parents AS turn, restore_command AS command FROM movable WHERE NOT is_inherited OR classid = 'pg_class'::regclass
UNION ALL
SELECT 2, format('COMMENT ON %s IS %L', comment_target, description)
FROM movable JOIN pg_description ON (classoid, objoid) = (classid, objid) WHERE comment_target IS NOT NULL
UNION ALL
SELECT 2, format('ALTER INDEX %s ALTER %s SET STATISTICS %s', oid::regclass, attnum, attstattarget)
FROM pg_index JOIN pg_class ON oid = indexrelid JOIN pg_attribute ON attrelid = oid
WHERE attstattarget >= 0 AND (('pg_class'::regclass, oid) IN (SELECT classid, objid FROM movable)
                              OR indrelid IN (SELECT relation FROM old_columns) AND NOT relispartition)
UNION ALL
SELECT 2, format('ALTER TABLE ONLY %s ALTER %I SET %s', relation, a.attname, setting)
FROM old_columns c JOIN pg_attribute a ON (attrelid, a.attnum) = (relation, c.attnum) JOIN pg_type t ON t.oid = a.atttypid,
  unnest(ARRAY[
    'COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
    'STORAGE ' || CASE nullif(attstorage, typstorage)
                  WHEN 'p' THEN 'plain' WHEN 'm' THEN 'main' WHEN 'e' THEN 'external' WHEN 'x' THEN 'extended' END]) setting
WHERE setting IS NOT NULL
UNION ALL
SELECT 0, command FROM domains, unnest(ARRAY[
  format('ALTER DOMAIN %s OWNER TO %s', name, typowner), format('COMMENT ON DOMAIN %s IS %L', name, description),
  CASE WHEN typacl IS NOT NULL THEN format('REVOKE ALL ON DOMAIN %s FROM PUBLIC', name) END]) command
UNION ALL
SELECT 1, format('GRANT USAGE ON DOMAIN %s TO %s', name, coalesce(nullif(grantee, 0)::regrole::text, 'PUBLIC'))
FROM domains, aclexplode(typacl)
UNION ALL
SELECT 2, alteration || ' DEPENDS ON EXTENSION sketch' FROM attached;

-- A table's own constraint that it also inherits goes after its parent's, and comes back before it.
SELECT drop_command FROM movable WHERE NOT is_inherited ORDER BY parents \gexec

SELECT format('ALTER TABLE %s %s', relation,
  string_agg(format('ALTER %1$I TYPE %2$s USING %1$I::text::%2$s', attname, pg_temp.stand_in(atttypid, atttypmod)), ', '))
FROM old_columns WHERE NOT is_inherited GROUP BY relation \gexec

SELECT format('DROP DOMAIN %s', name) FROM domains ORDER BY depth DESC \gexec
DROP EXTENSION hll;
SELECT format('ALTER EXTENSION sketch SET SCHEMA %s', schema) FROM old_extension \gexec
SELECT format('ALTER DOMAIN %s RENAME TO %I', stand_in, typname),
  format('ALTER DOMAIN sketch_migration.%I SET SCHEMA %s', typname, typnamespace)
FROM domains \gexec
DROP SCHEMA sketch_migration;

SELECT command FROM afterwards ORDER BY turn \gexec
COMMIT;

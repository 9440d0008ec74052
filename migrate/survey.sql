-- What check.sql and in-place.sql share: sketch beside postgresql-hll, and views of all that uses
-- postgresql-hll. They run this inside their transaction.
SET LOCAL search_path = '';
SET LOCAL client_min_messages = warning;
-- Compiling the queries over the catalogs would take longer than running them.
SET LOCAL jit = off;

DO $$
DECLARE
  schema regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'sketch');
BEGIN
  IF schema IS NOT NULL THEN
    RAISE duplicate_object USING MESSAGE = format('sketch is installed already, in schema %s', schema),
      DETAIL = 'The migration installs sketch in the place of postgresql-hll, and a database can have it only once.',
      HINT = 'If this database still has postgresql-hll, save what uses sketch and run DROP EXTENSION sketch first.';
  ELSIF NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'hll') THEN
    RAISE undefined_object USING MESSAGE = 'this database has no extension hll to migrate';
  END IF;
END $$;
CREATE SCHEMA sketch_migration;
CREATE EXTENSION sketch SCHEMA sketch_migration;

CREATE TEMP TABLE old_extension ON COMMIT DROP AS
SELECT oid, extnamespace::regnamespace AS schema FROM pg_extension WHERE extname = 'hll';

CREATE TEMP TABLE old_members ON COMMIT DROP AS
SELECT classid, objid FROM pg_depend, old_extension e
WHERE (refclassid, refobjid, deptype) = ('pg_extension'::regclass, e.oid, 'e');

-- Its types, and the arrays and domains over them. Each has the name of its stand-in.
CREATE TEMP TABLE old_types ON COMMIT DROP AS
WITH RECURSIVE found (oid, depth, stand_in) AS (
  SELECT oid, 0, format('sketch_migration.%I', typname) COLLATE "default"
  FROM pg_type JOIN old_members ON (classid, objid) = ('pg_type'::regclass, oid) WHERE typelem = 0
  UNION ALL
  SELECT t.oid, depth + 1,
    CASE typtype WHEN 'd' THEN 'sketch_migration.domain_' || t.oid ELSE stand_in || '[]' END
  FROM found JOIN pg_type t ON found.oid IN (t.typbasetype, t.typelem))
TABLE found;

CREATE TEMP TABLE old_columns ON COMMIT DROP AS
SELECT attrelid::regclass AS relation, attname, attnum, attinhcount > 0 AS is_inherited, atttypid, atttypmod
FROM pg_attribute JOIN old_types t ON t.oid = atttypid JOIN pg_class c ON c.oid = attrelid
WHERE NOT attisdropped AND relkind IN ('r', 'p') AND relpersistence <> 't';

-- The user's objects that name any of those.
CREATE TEMP TABLE dependents ON COMMIT DROP AS
SELECT classid, objid, objsubid, refclassid, refobjid FROM pg_depend
WHERE deptype = 'n' AND (classid, objid) NOT IN (TABLE old_members)
  AND (refclassid, refobjid) IN (TABLE old_members UNION SELECT 'pg_type'::regclass, oid FROM old_types);

-- PostgreSQL 14 records what a generated column uses under the column, and later versions under its default.
CREATE TEMP TABLE generated ON COMMIT DROP AS
SELECT DISTINCT d.oid, 'generated ' || pg_describe_object('pg_class'::regclass, adrelid, adnum) AS object
FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
JOIN pg_depend ON (classid, objid, objsubid) IN (('pg_attrdef'::regclass, d.oid, 0), ('pg_class'::regclass, adrelid, adnum))
WHERE attgenerated <> '' AND ((refclassid, refobjid) IN (TABLE old_members)
  OR (refclassid, refobjid, refobjsubid) IN (SELECT 'pg_class'::regclass, relation, attnum FROM old_columns));

-- The defaults, constraints and indexes among them, with the commands that drop and restore each.
-- Those of a partition go with its parent's, and those of a domain with the domain.
CREATE TEMP TABLE movable ON COMMIT DROP AS
SELECT DISTINCT classid, objid, commands.* FROM dependents, LATERAL (
  SELECT format('ALTER TABLE ONLY %s ALTER %I DROP DEFAULT', adrelid::regclass, attname),
    format('ALTER TABLE ONLY %s ALTER %I SET DEFAULT %s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid)),
    NULL, false, 0
  FROM pg_attrdef d JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
  WHERE (classid, objid) = ('pg_attrdef'::regclass, d.oid) AND attgenerated = ''
  UNION ALL
  SELECT format('ALTER %s DROP CONSTRAINT %I', owner, conname),
    format('ALTER %s ADD CONSTRAINT %I %s', owner, conname, pg_get_constraintdef(oid)),
    CASE conparentid WHEN 0 THEN format('CONSTRAINT %I ON %s', conname, regexp_replace(owner, '^TABLE ', '')) END,
    NOT conislocal OR conparentid <> 0 OR contypid IN (SELECT oid FROM old_types), coninhcount
  FROM pg_constraint, coalesce('TABLE ' || nullif(conrelid, 0)::regclass, 'DOMAIN ' || contypid::regtype) owner
  WHERE (classid, objid) = ('pg_constraint'::regclass, oid)
  UNION ALL
  SELECT format('DROP INDEX %s', oid::regclass),
    regexp_replace(pg_get_indexdef(oid), ' ON ONLY ', ' ON ')
      || CASE WHEN indisclustered THEN format('; ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, relname) ELSE '' END,
    format('INDEX %s', oid::regclass), relispartition, (SELECT count(*) FROM pg_partition_ancestors(oid))
  FROM pg_class JOIN pg_index ON indexrelid = oid
  WHERE (classid, objid) = ('pg_class'::regclass, oid) AND relkind IN ('i', 'I')
    AND oid NOT IN (SELECT conindid FROM pg_constraint WHERE contype = 'x')
) commands (drop_command, restore_command, comment_target, is_inherited, parents);

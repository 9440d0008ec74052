-- What check.sql and in-place.sql share: sketch beside postgresql-hll, and views of all that uses
-- postgresql-hll. They run this inside their transaction.
SET LOCAL search_path = '';
SET LOCAL client_min_messages = warning;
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

-- The defaults, constraints and indexes among them, with the commands that drop and restore each.
-- Those of a partition go and come back with its parent's, and those of a domain with the domain.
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
    format('CONSTRAINT %I ON %s', conname, regexp_replace(owner, '^TABLE ', '')),
    NOT conislocal OR conparentid <> 0 OR contypid IN (SELECT oid FROM old_types), coninhcount
  FROM pg_constraint, coalesce('TABLE ' || nullif(conrelid, 0)::regclass, 'DOMAIN ' || contypid::regtype) owner
  WHERE (classid, objid) = ('pg_constraint'::regclass, oid)
  UNION ALL
  SELECT format('DROP INDEX %s', oid::regclass),
    regexp_replace(pg_get_indexdef(oid), ' ON ONLY ', ' ON ')
      || CASE WHEN indisclustered THEN format('; ALTER TABLE %s CLUSTER ON %I', indrelid::regclass, relname) ELSE '' END,
    format('INDEX %s', oid::regclass), relispartition, 0
  FROM pg_class JOIN pg_index ON indexrelid = oid
  WHERE (classid, objid) = ('pg_class'::regclass, oid) AND relkind IN ('i', 'I')
    AND oid NOT IN (SELECT conindid FROM pg_constraint WHERE contype = 'x')
) commands (drop_command, restore_command, comment_target, is_inherited, parents);

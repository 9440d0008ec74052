-- Finds the user's objects that have a name which sketch would take. It runs after survey.sql.

-- What must be unique about each object within a schema. A cast, or a type's default operator
-- class, has no schema.
CREATE TEMP TABLE names ON COMMIT DROP AS
SELECT classid, objid, namespace, replace(name, 'sketch_migration.', schema || '.') AS name,
  strpos(name, 'sketch_migration.') > 0 OR namespace = 'sketch_migration'::regnamespace AS is_new
FROM old_extension, (
  SELECT 'pg_type'::regclass, oid, typnamespace, 'type ' || typname FROM pg_type WHERE typrelid = 0
  UNION ALL
  -- A relation needs its name as a type's too.
  SELECT 'pg_class'::regclass, oid, relnamespace, 'type ' || relname FROM pg_class WHERE relkind NOT IN ('i', 'I')
  UNION ALL
  -- A function with defaults answers to each shorter list of arguments.
  SELECT 'pg_proc'::regclass, oid, pronamespace,
    format('function %I(%s)', proname, array_to_string((proargtypes::regtype[])[:given - 1], ', '))
  FROM pg_proc, generate_series(pronargs - pronargdefaults, pronargs::integer) given
  UNION ALL
  SELECT 'pg_operator'::regclass, oid, oprnamespace, format('operator %s %s %s', oprleft::regtype, oprname, oprright::regtype)
  FROM pg_operator
  UNION ALL
  SELECT 'pg_opclass'::regclass, oid, opcnamespace, format('class %I %s', opcname, opcmethod) FROM pg_opclass
  UNION ALL
  SELECT 'pg_opfamily'::regclass, oid, opfnamespace, format('family %I %s', opfname, opfmethod) FROM pg_opfamily
  UNION ALL
  SELECT 'pg_opclass'::regclass, oid, 0, format('default class %s %s', opcintype::regtype, opcmethod)
  FROM pg_opclass WHERE opcdefault
  UNION ALL
  SELECT 'pg_cast'::regclass, oid, 0, format('cast %s %s', castsource::regtype, casttarget::regtype) FROM pg_cast
) objects (classid, objid, namespace, name);

-- A name in another schema stops nothing, but the search path may then find sketch's object first.
-- An array type is left out, since it is renamed with its element.
CREATE TEMP TABLE taken ON COMMIT DROP AS
SELECT DISTINCT pg_describe_object(classid, objid, 0) AS object, namespace IN (0, schema) AS is_in_the_way
FROM names, old_extension
WHERE NOT is_new AND name IN (SELECT name FROM names WHERE is_new) AND (classid, objid) NOT IN (TABLE old_members)
  AND (classid, objid) NOT IN (SELECT 'pg_type'::regclass, typarray FROM pg_type);

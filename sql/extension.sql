\i sql/include/setup.sql
CREATE VIEW members AS
SELECT classid, objid FROM pg_depend
WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sketch');

-- Every object has a comment, but for the array types that the server adds.
SELECT count(*) > 200 AS found,
  array_agg(pg_describe_object(classid, objid, 0)) FILTER (WHERE description IS NULL) AS uncommented
FROM members LEFT JOIN pg_description ON (classoid, objoid) = (classid, objid)
WHERE objid NOT IN (SELECT typarray FROM pg_type);

-- Every function of sketches is immutable and parallel safe, and every aggregate can be split.
SELECT array_agg(proname) AS restricted FROM members JOIN pg_proc ON oid = objid
WHERE provolatile <> 'i' OR proparallel <> 's';
SELECT bool_and(aggcombinefn <> 0 AND aggserialfn <> 0 AND aggdeserialfn <> 0) AS splittable,
  array_agg(DISTINCT proname) FILTER (WHERE aggminvtransfn <> 0) AS sliding
FROM members JOIN pg_aggregate ON aggfnoid = objid JOIN pg_proc ON oid = objid
WHERE proname !~ '^topn_';  -- Citus would split these its own way.
SELECT bool_and(amvalidate(oid)) AS valid_classes FROM members JOIN pg_opclass ON oid = objid;

-- Every type of sketch has an entry among the types that these tests ask.
SELECT array_agg(typname) AS not_asked FROM members JOIN pg_type ON oid = objid
WHERE typtype = 'b' AND typlen = -1 AND typcategory = 'U' AND typname <> ALL (all_types());

-- Every type has a seeded hash, so it can be a partition key.
SELECT holds_for($$
  SELECT $T_hash_extended(s, 0)::bit(32) = $T_hash(s)::bit(32),
    $T_hash_extended(s, 1) <> $T_hash_extended(s, 0)
  FROM $T_add($E, 1) s $$);
CALL for_each_type($$
  CREATE TABLE $T_keyed (s $T) PARTITION BY HASH (s);
  CREATE TABLE $T_even PARTITION OF $T_keyed FOR VALUES WITH (MODULUS 2, REMAINDER 0);
  CREATE TABLE $T_odd PARTITION OF $T_keyed FOR VALUES WITH (MODULUS 2, REMAINDER 1);
  INSERT INTO $T_keyed SELECT $T_add($E, i) FROM generate_series(1, 100) i $$);
SELECT holds_for('SELECT count(*) BETWEEN 30 AND 70 FROM $T_even');

-- It moves to another schema, where it needs no search path.
CREATE TABLE kept AS SELECT hll_add(NULL, 1) AS s;
BEGIN;
CREATE SCHEMA elsewhere;
ALTER EXTENSION sketch SET SCHEMA elsewhere;
CREATE TYPE hll AS ENUM ('no sketch');
SELECT elsewhere.hll_count(s) AS sketches, elsewhere.hll_count('no sketch'::hll) AS namesakes FROM kept;
ROLLBACK;

-- An ordinary role can create and use it.
BEGIN;
DROP EXTENSION sketch CASCADE;
CREATE ROLE regress_ordinary;
GRANT CREATE ON DATABASE :"DBNAME" TO regress_ordinary;
SET ROLE regress_ordinary;
CREATE SCHEMA own;
CREATE EXTENSION sketch SCHEMA own;
SELECT own.hll_count(i), own.topk_list(own.topk_add_agg(to_timestamp(i), 1)) FROM generate_series(1, 3) i;
ROLLBACK;

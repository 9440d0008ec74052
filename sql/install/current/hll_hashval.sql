-- hll_hashval: the type of the hashes that the queries and dumps of postgresql-hll use

CREATE TYPE hll_hashval;

CREATE FUNCTION hll_hashval_in(cstring) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hashval_in';
COMMENT ON FUNCTION hll_hashval_in(cstring) IS 'I/O';

CREATE FUNCTION hll_hashval_out(hll_hashval) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8out';
COMMENT ON FUNCTION hll_hashval_out(hll_hashval) IS 'I/O';

CREATE FUNCTION hll_hashval_recv(internal) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8recv';
COMMENT ON FUNCTION hll_hashval_recv(internal) IS 'I/O';

CREATE FUNCTION hll_hashval_send(hll_hashval) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8send';
COMMENT ON FUNCTION hll_hashval_send(hll_hashval) IS 'I/O';

CREATE TYPE hll_hashval (
  INPUT = hll_hashval_in, OUTPUT = hll_hashval_out,
  RECEIVE = hll_hashval_recv, SEND = hll_hashval_send, LIKE = pg_catalog.int8
);
COMMENT ON TYPE hll_hashval IS 'an item that has been hashed as postgresql-hll does';

CREATE FUNCTION hll_hashval(bigint) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8up';
COMMENT ON FUNCTION hll_hashval(bigint) IS 'take a number as a hash';

CREATE FUNCTION hll_hashval_int4(integer) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int48';
COMMENT ON FUNCTION hll_hashval_int4(integer) IS 'take a number as a hash';

CREATE CAST (bigint AS hll_hashval) WITHOUT FUNCTION;
COMMENT ON CAST (bigint AS hll_hashval) IS 'take a number as a hash';

CREATE CAST (integer AS hll_hashval) WITH FUNCTION hll_hashval_int4(integer);
COMMENT ON CAST (integer AS hll_hashval) IS 'take a number as a hash';

-- hll_hashval: comparing

CREATE FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8eq';
COMMENT ON FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel);
COMMENT ON OPERATOR = (hll_hashval, hll_hashval) IS 'compare the stored bytes';

CREATE FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8ne';
COMMENT ON FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (hll_hashval, hll_hashval) IS 'compare the stored bytes';

-- hll_hashval: hashing an item

CREATE FUNCTION hll_hash_boolean(boolean, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_boolean';
COMMENT ON FUNCTION hll_hash_boolean(boolean, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_smallint(smallint, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_smallint';
COMMENT ON FUNCTION hll_hash_smallint(smallint, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_integer(integer, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_integer';
COMMENT ON FUNCTION hll_hash_integer(integer, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_bigint(bigint, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_bigint';
COMMENT ON FUNCTION hll_hash_bigint(bigint, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_bytea(bytea, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_bytea';
COMMENT ON FUNCTION hll_hash_bytea(bytea, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_text(text, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_text';
COMMENT ON FUNCTION hll_hash_text(text, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_any(anyelement, seed integer DEFAULT 0) RETURNS hll_hashval
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_any';
COMMENT ON FUNCTION hll_hash_any(anyelement, integer) IS 'the hash that postgresql-hll gives';

-- hll_hashval: adding to an hll

CREATE FUNCTION hll_add_hashval(hll, hll_hashval) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_hashval';
COMMENT ON FUNCTION hll_add_hashval(hll, hll_hashval) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll_hashval, FUNCTION = hll_add_hashval);
COMMENT ON OPERATOR || (hll, hll_hashval) IS 'the sketch with one more hash';

CREATE FUNCTION hll_add_rev(hll_hashval, hll) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_rev';
COMMENT ON FUNCTION hll_add_rev(hll_hashval, hll) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll_hashval, RIGHTARG = hll, FUNCTION = hll_add_rev);
COMMENT ON OPERATOR || (hll_hashval, hll) IS 'the sketch with one more hash';

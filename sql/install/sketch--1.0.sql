\echo Use "CREATE EXTENSION sketch" to load this file. \quit

CREATE FUNCTION hll_typmod_in(cstring[]) RETURNS integer STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_typmod_in';
COMMENT ON FUNCTION hll_typmod_in(cstring[]) IS 'I/O typmod';

CREATE FUNCTION hll_typmod_out(integer) RETURNS cstring STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_typmod_out';
COMMENT ON FUNCTION hll_typmod_out(integer) IS 'I/O typmod';

-- hll: the type

CREATE TYPE hll;

CREATE FUNCTION hll_in(cstring, oid, integer) RETURNS hll STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_in';
COMMENT ON FUNCTION hll_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION hll_out(hll) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION hll_out(hll) IS 'I/O';

CREATE FUNCTION hll_recv(internal, oid, integer) RETURNS hll STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_recv';
COMMENT ON FUNCTION hll_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION hll_send(hll) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION hll_send(hll) IS 'I/O';

CREATE TYPE hll (
  INPUT = hll_in, OUTPUT = hll_out, RECEIVE = hll_recv, SEND = hll_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external, TYPMOD_IN = hll_typmod_in, TYPMOD_OUT = hll_typmod_out
);
COMMENT ON TYPE hll IS 'mergeable summary that tells how many different items there were';

CREATE FUNCTION hll_from_bytea(bytea) RETURNS hll STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_from_bytea';
COMMENT ON FUNCTION hll_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS hll) WITH FUNCTION hll_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS hll) IS 'validate stored bytes';

CREATE CAST (hll AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (hll AS bytea) IS 'the stored bytes';

-- hll: equal sketches have equal bytes, so they compare as bytea does

CREATE FUNCTION hll_eq(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION hll_eq(hll, hll) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_ne(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION hll_ne(hll, hll) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_lt(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION hll_lt(hll, hll) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_lt, COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_le(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION hll_le(hll, hll) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_le, COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_gt(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION hll_gt(hll, hll) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_gt, COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_ge(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION hll_ge(hll, hll) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ge, COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_cmp(hll, hll) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION hll_cmp(hll, hll) IS 'sort support';

CREATE FUNCTION hll_hash(hll) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION hll_hash(hll) IS 'hash support';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 hll_cmp(hll, hll);
COMMENT ON OPERATOR CLASS hll_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY hll_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING hash AS
  OPERATOR 1 =, FUNCTION 1 hll_hash(hll);
COMMENT ON OPERATOR CLASS hll_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY hll_ops USING hash IS 'hash the stored bytes';

-- hll: adding and merging

CREATE FUNCTION hll_add(hll, item anycompatible) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add';
COMMENT ON FUNCTION hll_add(hll, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION hll_add_all(hll, items anycompatiblearray) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_all';
COMMENT ON FUNCTION hll_add_all(hll, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION hll_union(a hll, b hll) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union';
COMMENT ON FUNCTION hll_union(hll, hll) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_union);
COMMENT ON OPERATOR || (hll, hll) IS 'two sketches merged';

-- hll: aggregates

CREATE FUNCTION hll_combine(internal, internal) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_combine';
COMMENT ON FUNCTION hll_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION hll_serialize(internal) RETURNS bytea STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_serialize';
COMMENT ON FUNCTION hll_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION hll_deserialize(bytea, internal) RETURNS internal STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_deserialize';
COMMENT ON FUNCTION hll_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION hll_finish(internal) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_finish';
COMMENT ON FUNCTION hll_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_finish_slide(internal) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_finish_slide';
COMMENT ON FUNCTION hll_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION hll_union_agg_slide_in(internal, hll) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_slide_in';
COMMENT ON FUNCTION hll_union_agg_slide_in(internal, hll) IS 'moving aggregate transition function';

CREATE FUNCTION hll_union_agg_slide_out(internal, hll) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_slide_out';
COMMENT ON FUNCTION hll_union_agg_slide_out(internal, hll) IS 'moving aggregate inverse function';

CREATE FUNCTION hll_union_agg_step(internal, hll) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_step';
COMMENT ON FUNCTION hll_union_agg_step(internal, hll) IS 'aggregate transition function';

CREATE AGGREGATE hll_union_agg(hll) (
  STYPE = internal, SSPACE = 4096, SFUNC = hll_union_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = hll_union_agg_slide_in, MINVFUNC = hll_union_agg_slide_out, MFINALFUNC = hll_finish_slide
);
COMMENT ON AGGREGATE hll_union_agg(hll) IS 'stored sketches merged';


CREATE FUNCTION hll_add_agg_step(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, item anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(item anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(item anycompatible, log2m integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_count_finish(internal) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_finish';
COMMENT ON FUNCTION hll_count_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_count_finish_slide(internal) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_finish_slide';
COMMENT ON FUNCTION hll_count_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION hll_count_slide_in(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_in';
COMMENT ON FUNCTION hll_count_slide_in(internal, item anycompatible) IS 'moving aggregate transition function';

CREATE FUNCTION hll_count_slide_out(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_out';
COMMENT ON FUNCTION hll_count_slide_out(internal, item anycompatible) IS 'moving aggregate inverse function';

CREATE FUNCTION hll_count_step(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_step';
COMMENT ON FUNCTION hll_count_step(internal, item anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_count(item anycompatible) (
  STYPE = internal, SSPACE = 256, SFUNC = hll_count_step, FINALFUNC = hll_count_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = hll_count_slide_in, MINVFUNC = hll_count_slide_out, MFINALFUNC = hll_count_finish_slide
);
COMMENT ON AGGREGATE hll_count(item anycompatible) IS 'how many different items, or items in a column of hll';

CREATE FUNCTION hll_count_slide_in(internal, item anycompatible, log2m integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_in';
COMMENT ON FUNCTION hll_count_slide_in(internal, item anycompatible, log2m integer) IS 'moving aggregate transition function';

CREATE FUNCTION hll_count_slide_out(internal, item anycompatible, log2m integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_out';
COMMENT ON FUNCTION hll_count_slide_out(internal, item anycompatible, log2m integer) IS 'moving aggregate inverse function';

CREATE FUNCTION hll_count_step(internal, item anycompatible, log2m integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_step';
COMMENT ON FUNCTION hll_count_step(internal, item anycompatible, log2m integer) IS 'aggregate transition function';

CREATE AGGREGATE hll_count(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 256, SFUNC = hll_count_step, FINALFUNC = hll_count_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = hll_count_slide_in, MINVFUNC = hll_count_slide_out, MFINALFUNC = hll_count_finish_slide
);
COMMENT ON AGGREGATE hll_count(item anycompatible, log2m integer) IS 'how many different items, or items in a column of hll';

-- hll: its own functions

CREATE FUNCTION hll_empty() RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_empty';
COMMENT ON FUNCTION hll_empty() IS 'an empty sketch of the default size';

CREATE FUNCTION hll_empty(log2m integer,
  regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1, sparseon integer DEFAULT 1)
  RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_empty';
COMMENT ON FUNCTION hll_empty(integer, integer, bigint, integer) IS 'an empty sketch';

CREATE FUNCTION hll_resize(hll, log2m integer) RETURNS hll STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_resize';
COMMENT ON FUNCTION hll_resize(hll, integer) IS 'implementation of the cast to hll(log2m)';

CREATE CAST (hll AS hll) WITH FUNCTION hll_resize(hll, integer) AS IMPLICIT;
COMMENT ON CAST (hll AS hll) IS 'fold a sketch to the size of its column';

CREATE FUNCTION hll_cardinality(hll) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_cardinality';
COMMENT ON FUNCTION hll_cardinality(hll) IS 'how many different items';

CREATE OPERATOR # (RIGHTARG = hll, FUNCTION = hll_cardinality);
COMMENT ON OPERATOR # (NONE, hll) IS 'how many different items';

CREATE FUNCTION hll_bounds(hll, confidence double precision DEFAULT 0.95,
  OUT lower_bound double precision, OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_bounds';
COMMENT ON FUNCTION hll_bounds(hll, double precision) IS 'how many different items, with bounds';

CREATE FUNCTION hll_intersection_cardinality(a hll, b hll) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_intersection_cardinality';
COMMENT ON FUNCTION hll_intersection_cardinality(hll, hll) IS 'how many items are in both';

CREATE FUNCTION hll_intersection_bounds(a hll, b hll, confidence double precision DEFAULT 0.95,
  OUT lower_bound double precision, OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_intersection_bounds';
COMMENT ON FUNCTION hll_intersection_bounds(hll, hll, double precision)
  IS 'how many items are in both, with bounds';

CREATE FUNCTION hll_difference_cardinality(a hll, b hll) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_difference_cardinality';
COMMENT ON FUNCTION hll_difference_cardinality(hll, hll) IS 'how many items are in a but not in b';

CREATE FUNCTION hll_jaccard(a hll, b hll) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_jaccard';
COMMENT ON FUNCTION hll_jaccard(hll, hll) IS 'the items in both, as a share of those in either';

CREATE FUNCTION hll_registers(hll) RETURNS smallint[] STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_registers';
COMMENT ON FUNCTION hll_registers(hll) IS 'the classic HyperLogLog registers';

CREATE FUNCTION hll_log2m(hll) RETURNS integer STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_log2m';
COMMENT ON FUNCTION hll_log2m(hll) IS 'the base-2 logarithm of the number of rows';

CREATE FUNCTION hll_info(hll, OUT log2m integer, OUT family text, OUT scheme text, OUT form text,
  OUT cardinality double precision, OUT bytes integer, OUT standard_error double precision,
  OUT highest_rank_only boolean) STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_info';
COMMENT ON FUNCTION hll_info(hll) IS 'parameters, contents, size and error';

-- What the queries and dumps of postgresql-hll need

CREATE TYPE hll_hashval;

CREATE FUNCTION hll_hashval_in(cstring) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hashval_in';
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

CREATE FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8eq';
COMMENT ON FUNCTION hll_hashval_eq(hll_hashval, hll_hashval) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel);
COMMENT ON OPERATOR = (hll_hashval, hll_hashval) IS 'compare the stored bytes';

CREATE FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'int8ne';
COMMENT ON FUNCTION hll_hashval_ne(hll_hashval, hll_hashval) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = hll_hashval, RIGHTARG = hll_hashval, FUNCTION = hll_hashval_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (hll_hashval, hll_hashval) IS 'compare the stored bytes';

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

CREATE FUNCTION hll_hash_boolean(boolean, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_boolean';
COMMENT ON FUNCTION hll_hash_boolean(boolean, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_smallint(smallint, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_smallint';
COMMENT ON FUNCTION hll_hash_smallint(smallint, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_integer(integer, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_integer';
COMMENT ON FUNCTION hll_hash_integer(integer, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_bigint(bigint, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_bigint';
COMMENT ON FUNCTION hll_hash_bigint(bigint, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_bytea(bytea, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_bytea';
COMMENT ON FUNCTION hll_hash_bytea(bytea, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_text(text, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_text';
COMMENT ON FUNCTION hll_hash_text(text, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_hash_any(anyelement, seed integer DEFAULT 0) RETURNS hll_hashval STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_hash_any';
COMMENT ON FUNCTION hll_hash_any(anyelement, integer) IS 'the hash that postgresql-hll gives';

CREATE FUNCTION hll_add_hashval(hll, hll_hashval) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_hashval';
COMMENT ON FUNCTION hll_add_hashval(hll, hll_hashval) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll_hashval, FUNCTION = hll_add_hashval);
COMMENT ON OPERATOR || (hll, hll_hashval) IS 'the sketch with one more hash';

CREATE FUNCTION hll_add_rev(hll_hashval, hll) RETURNS hll IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_rev';
COMMENT ON FUNCTION hll_add_rev(hll_hashval, hll) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll_hashval, RIGHTARG = hll, FUNCTION = hll_add_rev);
COMMENT ON OPERATOR || (hll_hashval, hll) IS 'the sketch with one more hash';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer, expthresh bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer, expthresh bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_export(hll,
  regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1, sparseon integer DEFAULT 1)
  RETURNS bytea IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_export';
COMMENT ON FUNCTION hll_export(hll, integer, bigint, integer)
  IS 'the sketch in the storage format of postgresql-hll';

-- bloom: the type

CREATE TYPE bloom;

CREATE FUNCTION bloom_in(cstring, oid, integer) RETURNS bloom STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_in';
COMMENT ON FUNCTION bloom_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION bloom_out(bloom) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION bloom_out(bloom) IS 'I/O';

CREATE FUNCTION bloom_recv(internal, oid, integer) RETURNS bloom STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_recv';
COMMENT ON FUNCTION bloom_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION bloom_send(bloom) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION bloom_send(bloom) IS 'I/O';

CREATE TYPE bloom (
  INPUT = bloom_in, OUTPUT = bloom_out, RECEIVE = bloom_recv, SEND = bloom_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE bloom IS 'mergeable summary that tells whether an item was seen';

CREATE FUNCTION bloom_from_bytea(bytea) RETURNS bloom STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_from_bytea';
COMMENT ON FUNCTION bloom_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS bloom) WITH FUNCTION bloom_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS bloom) IS 'validate stored bytes';

CREATE CAST (bloom AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (bloom AS bytea) IS 'the stored bytes';

-- bloom: equal sketches have equal bytes, so they compare as bytea does

CREATE FUNCTION bloom_eq(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION bloom_eq(bloom, bloom) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_ne(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION bloom_ne(bloom, bloom) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_lt(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION bloom_lt(bloom, bloom) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_lt, COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_le(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION bloom_le(bloom, bloom) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_le, COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_gt(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION bloom_gt(bloom, bloom) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_gt, COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_ge(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION bloom_ge(bloom, bloom) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ge, COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_cmp(bloom, bloom) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION bloom_cmp(bloom, bloom) IS 'sort support';

CREATE FUNCTION bloom_hash(bloom) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION bloom_hash(bloom) IS 'hash support';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 bloom_cmp(bloom, bloom);
COMMENT ON OPERATOR CLASS bloom_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY bloom_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING hash AS
  OPERATOR 1 =, FUNCTION 1 bloom_hash(bloom);
COMMENT ON OPERATOR CLASS bloom_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY bloom_ops USING hash IS 'hash the stored bytes';

-- bloom: adding and merging

CREATE FUNCTION bloom_add(bloom, item anycompatible) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add';
COMMENT ON FUNCTION bloom_add(bloom, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION bloom_add_all(bloom, items anycompatiblearray) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_all';
COMMENT ON FUNCTION bloom_add_all(bloom, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION bloom_union(a bloom, b bloom) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union';
COMMENT ON FUNCTION bloom_union(bloom, bloom) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_union);
COMMENT ON OPERATOR || (bloom, bloom) IS 'two sketches merged';

-- bloom: aggregates

CREATE FUNCTION bloom_combine(internal, internal) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_combine';
COMMENT ON FUNCTION bloom_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION bloom_serialize(internal) RETURNS bytea STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_serialize';
COMMENT ON FUNCTION bloom_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION bloom_deserialize(bytea, internal) RETURNS internal STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_deserialize';
COMMENT ON FUNCTION bloom_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION bloom_finish(internal) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_finish';
COMMENT ON FUNCTION bloom_finish(internal) IS 'aggregate final function';

CREATE FUNCTION bloom_finish_slide(internal) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_finish_slide';
COMMENT ON FUNCTION bloom_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION bloom_union_agg_slide_in(internal, bloom) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_slide_in';
COMMENT ON FUNCTION bloom_union_agg_slide_in(internal, bloom) IS 'moving aggregate transition function';

CREATE FUNCTION bloom_union_agg_slide_out(internal, bloom) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_slide_out';
COMMENT ON FUNCTION bloom_union_agg_slide_out(internal, bloom) IS 'moving aggregate inverse function';

CREATE FUNCTION bloom_union_agg_step(internal, bloom) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_step';
COMMENT ON FUNCTION bloom_union_agg_step(internal, bloom) IS 'aggregate transition function';

CREATE AGGREGATE bloom_union_agg(bloom) (
  STYPE = internal, SSPACE = 4096, SFUNC = bloom_union_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = bloom_union_agg_slide_in, MINVFUNC = bloom_union_agg_slide_out, MFINALFUNC = bloom_finish_slide
);
COMMENT ON AGGREGATE bloom_union_agg(bloom) IS 'stored sketches merged';


CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision) IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible, capacity double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(item anycompatible, capacity double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision) IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible, capacity double precision, error_rate double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(item anycompatible, capacity double precision, error_rate double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION bloom_empty(capacity double precision, error_rate double precision DEFAULT 0.01)
  RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_empty';
COMMENT ON FUNCTION bloom_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION bloom_contains(bloom, item anycompatible) RETURNS boolean IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_contains';
COMMENT ON FUNCTION bloom_contains(bloom, anycompatible) IS 'false only for an item that is not there';

CREATE FUNCTION bloom_intersect(a bloom, b bloom) RETURNS bloom IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_intersect';
COMMENT ON FUNCTION bloom_intersect(bloom, bloom) IS 'a filter with every item that both hold';

CREATE FUNCTION bloom_cardinality(bloom) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_cardinality';
COMMENT ON FUNCTION bloom_cardinality(bloom) IS 'about how many different items';

CREATE FUNCTION bloom_info(bloom, OUT capacity bigint, OUT error_rate double precision,
  OUT family text, OUT form text, OUT items bigint, OUT bytes integer,
  OUT current_error_rate double precision, OUT room bigint, OUT bits bigint, OUT hashes integer)
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_info';
COMMENT ON FUNCTION bloom_info(bloom) IS 'parameters, contents, size, error and room';

-- cuckoo: the type

CREATE TYPE cuckoo;

CREATE FUNCTION cuckoo_in(cstring, oid, integer) RETURNS cuckoo STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_in';
COMMENT ON FUNCTION cuckoo_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION cuckoo_out(cuckoo) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION cuckoo_out(cuckoo) IS 'I/O';

CREATE FUNCTION cuckoo_recv(internal, oid, integer) RETURNS cuckoo STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_recv';
COMMENT ON FUNCTION cuckoo_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION cuckoo_send(cuckoo) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION cuckoo_send(cuckoo) IS 'I/O';

CREATE TYPE cuckoo (
  INPUT = cuckoo_in, OUTPUT = cuckoo_out, RECEIVE = cuckoo_recv, SEND = cuckoo_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE cuckoo IS 'mergeable summary that tells whether an item was seen and not removed';

CREATE FUNCTION cuckoo_from_bytea(bytea) RETURNS cuckoo STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_from_bytea';
COMMENT ON FUNCTION cuckoo_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS cuckoo) WITH FUNCTION cuckoo_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS cuckoo) IS 'validate stored bytes';

CREATE CAST (cuckoo AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (cuckoo AS bytea) IS 'the stored bytes';

-- cuckoo: equal sketches have equal bytes, so they compare as bytea does

CREATE FUNCTION cuckoo_eq(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION cuckoo_eq(cuckoo, cuckoo) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_ne(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION cuckoo_ne(cuckoo, cuckoo) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_lt(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION cuckoo_lt(cuckoo, cuckoo) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_lt, COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_le(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION cuckoo_le(cuckoo, cuckoo) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_le, COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_gt(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION cuckoo_gt(cuckoo, cuckoo) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_gt, COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_ge(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION cuckoo_ge(cuckoo, cuckoo) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_ge, COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_cmp(cuckoo, cuckoo) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION cuckoo_cmp(cuckoo, cuckoo) IS 'sort support';

CREATE FUNCTION cuckoo_hash(cuckoo) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION cuckoo_hash(cuckoo) IS 'hash support';

CREATE OPERATOR CLASS cuckoo_ops DEFAULT FOR TYPE cuckoo USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 cuckoo_cmp(cuckoo, cuckoo);
COMMENT ON OPERATOR CLASS cuckoo_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY cuckoo_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS cuckoo_ops DEFAULT FOR TYPE cuckoo USING hash AS
  OPERATOR 1 =, FUNCTION 1 cuckoo_hash(cuckoo);
COMMENT ON OPERATOR CLASS cuckoo_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY cuckoo_ops USING hash IS 'hash the stored bytes';

-- cuckoo: adding and merging

CREATE FUNCTION cuckoo_add(cuckoo, item anycompatible) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add';
COMMENT ON FUNCTION cuckoo_add(cuckoo, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION cuckoo_add_all(cuckoo, items anycompatiblearray) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_all';
COMMENT ON FUNCTION cuckoo_add_all(cuckoo, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION cuckoo_union(a cuckoo, b cuckoo) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union';
COMMENT ON FUNCTION cuckoo_union(cuckoo, cuckoo) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_union);
COMMENT ON OPERATOR || (cuckoo, cuckoo) IS 'two sketches merged';

-- cuckoo: aggregates

CREATE FUNCTION cuckoo_combine(internal, internal) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_combine';
COMMENT ON FUNCTION cuckoo_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION cuckoo_serialize(internal) RETURNS bytea STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_serialize';
COMMENT ON FUNCTION cuckoo_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION cuckoo_deserialize(bytea, internal) RETURNS internal STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_deserialize';
COMMENT ON FUNCTION cuckoo_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION cuckoo_finish(internal) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_finish';
COMMENT ON FUNCTION cuckoo_finish(internal) IS 'aggregate final function';

CREATE FUNCTION cuckoo_finish_slide(internal) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_finish_slide';
COMMENT ON FUNCTION cuckoo_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION cuckoo_union_agg_slide_in(internal, cuckoo) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_slide_in';
COMMENT ON FUNCTION cuckoo_union_agg_slide_in(internal, cuckoo) IS 'moving aggregate transition function';

CREATE FUNCTION cuckoo_union_agg_slide_out(internal, cuckoo) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_slide_out';
COMMENT ON FUNCTION cuckoo_union_agg_slide_out(internal, cuckoo) IS 'moving aggregate inverse function';

CREATE FUNCTION cuckoo_union_agg_step(internal, cuckoo) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_step';
COMMENT ON FUNCTION cuckoo_union_agg_step(internal, cuckoo) IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_union_agg(cuckoo) (
  STYPE = internal, SSPACE = 4096, SFUNC = cuckoo_union_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = cuckoo_union_agg_slide_in, MINVFUNC = cuckoo_union_agg_slide_out, MFINALFUNC = cuckoo_finish_slide
);
COMMENT ON AGGREGATE cuckoo_union_agg(cuckoo) IS 'stored sketches merged';


CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision) IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision) IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision, error_rate double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision, error_rate double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cuckoo_empty(capacity double precision, error_rate double precision DEFAULT 0.01)
  RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_empty';
COMMENT ON FUNCTION cuckoo_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION cuckoo_contains(cuckoo, item anycompatible) RETURNS boolean IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_contains';
COMMENT ON FUNCTION cuckoo_contains(cuckoo, anycompatible) IS 'false only for an item that is not there';

CREATE FUNCTION cuckoo_copies(cuckoo, item anycompatible) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_copies';
COMMENT ON FUNCTION cuckoo_copies(cuckoo, anycompatible) IS 'copies of an item, never too few';

CREATE FUNCTION cuckoo_remove(cuckoo, item anycompatible) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_remove';
COMMENT ON FUNCTION cuckoo_remove(cuckoo, anycompatible) IS 'the filter with one copy less';

CREATE FUNCTION cuckoo_remove_all(cuckoo, items anycompatiblearray) RETURNS cuckoo IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_remove_all';
COMMENT ON FUNCTION cuckoo_remove_all(cuckoo, anycompatiblearray)
  IS 'the filter with one copy less for each of an array''s items';

CREATE FUNCTION cuckoo_info(cuckoo, OUT capacity bigint, OUT error_rate double precision,
  OUT family text, OUT form text, OUT items bigint, OUT copies bigint, OUT bytes integer,
  OUT current_error_rate double precision, OUT room bigint, OUT slots bigint,
  OUT fingerprint_bits integer) STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_info';
COMMENT ON FUNCTION cuckoo_info(cuckoo) IS 'parameters, contents, size, error and room';

-- cms: the type

CREATE TYPE cms;

CREATE FUNCTION cms_in(cstring, oid, integer) RETURNS cms STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_in';
COMMENT ON FUNCTION cms_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION cms_out(cms) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION cms_out(cms) IS 'I/O';

CREATE FUNCTION cms_recv(internal, oid, integer) RETURNS cms STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_recv';
COMMENT ON FUNCTION cms_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION cms_send(cms) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION cms_send(cms) IS 'I/O';

CREATE TYPE cms (
  INPUT = cms_in, OUTPUT = cms_out, RECEIVE = cms_recv, SEND = cms_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE cms IS 'mergeable summary that tells how often an item was seen';

CREATE FUNCTION cms_from_bytea(bytea) RETURNS cms STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_from_bytea';
COMMENT ON FUNCTION cms_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS cms) WITH FUNCTION cms_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS cms) IS 'validate stored bytes';

CREATE CAST (cms AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (cms AS bytea) IS 'the stored bytes';

-- cms: equal sketches have equal bytes, so they compare as bytea does

CREATE FUNCTION cms_eq(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION cms_eq(cms, cms) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_ne(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION cms_ne(cms, cms) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_lt(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION cms_lt(cms, cms) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_lt, COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_le(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION cms_le(cms, cms) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_le, COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_gt(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION cms_gt(cms, cms) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_gt, COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_ge(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION cms_ge(cms, cms) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_ge, COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_cmp(cms, cms) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION cms_cmp(cms, cms) IS 'sort support';

CREATE FUNCTION cms_hash(cms) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION cms_hash(cms) IS 'hash support';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 cms_cmp(cms, cms);
COMMENT ON OPERATOR CLASS cms_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY cms_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING hash AS
  OPERATOR 1 =, FUNCTION 1 cms_hash(cms);
COMMENT ON OPERATOR CLASS cms_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY cms_ops USING hash IS 'hash the stored bytes';

-- cms: adding and merging

CREATE FUNCTION cms_add(cms, item anycompatible) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add';
COMMENT ON FUNCTION cms_add(cms, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION cms_add_all(cms, items anycompatiblearray) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_all';
COMMENT ON FUNCTION cms_add_all(cms, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION cms_union(a cms, b cms) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union';
COMMENT ON FUNCTION cms_union(cms, cms) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_union);
COMMENT ON OPERATOR || (cms, cms) IS 'two sketches merged';

-- cms: aggregates

CREATE FUNCTION cms_combine(internal, internal) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_combine';
COMMENT ON FUNCTION cms_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION cms_serialize(internal) RETURNS bytea STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_serialize';
COMMENT ON FUNCTION cms_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION cms_deserialize(bytea, internal) RETURNS internal STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_deserialize';
COMMENT ON FUNCTION cms_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION cms_finish(internal) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_finish';
COMMENT ON FUNCTION cms_finish(internal) IS 'aggregate final function';

CREATE FUNCTION cms_finish_slide(internal) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_finish_slide';
COMMENT ON FUNCTION cms_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION cms_union_agg_slide_in(internal, cms) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_slide_in';
COMMENT ON FUNCTION cms_union_agg_slide_in(internal, cms) IS 'moving aggregate transition function';

CREATE FUNCTION cms_union_agg_slide_out(internal, cms) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_slide_out';
COMMENT ON FUNCTION cms_union_agg_slide_out(internal, cms) IS 'moving aggregate inverse function';

CREATE FUNCTION cms_union_agg_step(internal, cms) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_step';
COMMENT ON FUNCTION cms_union_agg_step(internal, cms) IS 'aggregate transition function';

CREATE AGGREGATE cms_union_agg(cms) (
  STYPE = internal, SSPACE = 4096, SFUNC = cms_union_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = cms_union_agg_slide_in, MINVFUNC = cms_union_agg_slide_out, MFINALFUNC = cms_finish_slide
);
COMMENT ON AGGREGATE cms_union_agg(cms) IS 'stored sketches merged';


CREATE FUNCTION cms_add_agg_step(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, item anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(item anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(item anycompatible, epsilon double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision, delta double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision, delta double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible, epsilon double precision, delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(item anycompatible, epsilon double precision, delta double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint) IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(item anycompatible, weight bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision, delta double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision, delta double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision, delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision, delta double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer) IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(item anycompatible, k integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision, delta double precision) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision, delta double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision, delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision, delta double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_add(cms, item anycompatible, weight bigint) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add';
COMMENT ON FUNCTION cms_add(cms, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION cms_scale(cms, factor double precision) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_scale';
COMMENT ON FUNCTION cms_scale(cms, double precision) IS 'every count times a factor from 0 to 1';

CREATE FUNCTION cms_total(cms) RETURNS bigint STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_total';
COMMENT ON FUNCTION cms_total(cms) IS 'the total weight';

CREATE FUNCTION cms_bounds(cms, item anycompatible,
  OUT lower_bound bigint, OUT estimate bigint, OUT upper_bound bigint) IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_bounds';
COMMENT ON FUNCTION cms_bounds(cms, anycompatible) IS 'how often an item occurred, with bounds';

CREATE FUNCTION cms_empty(epsilon double precision DEFAULT 0.001,
  delta double precision DEFAULT 0.01, k integer DEFAULT 0) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_empty';
COMMENT ON FUNCTION cms_empty(double precision, double precision, integer) IS 'an empty sketch';

CREATE FUNCTION cms_frequency(cms, item anycompatible) RETURNS bigint IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_frequency';
COMMENT ON FUNCTION cms_frequency(cms, anycompatible) IS 'how often an item occurred, never too few';

CREATE FUNCTION cms_inner_product(a cms, b cms) RETURNS double precision STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_inner_product';
COMMENT ON FUNCTION cms_inner_product(cms, cms) IS 'the size of the equi-join of two columns';

CREATE FUNCTION cms_subtract(a cms, b cms) RETURNS cms IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_subtract';
COMMENT ON FUNCTION cms_subtract(cms, cms) IS 'a without b, which was merged into it';

CREATE FUNCTION cms_items(cms)
  RETURNS TABLE (rank integer, item text, frequency bigint) ROWS 10 STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_items';
COMMENT ON FUNCTION cms_items(cms) IS 'the k most frequent candidates';

CREATE FUNCTION cms_items(cms, n integer)
  RETURNS TABLE (rank integer, item text, frequency bigint) ROWS 10 STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_items';
COMMENT ON FUNCTION cms_items(cms, integer) IS 'the n most frequent candidates';

CREATE FUNCTION cms_info(cms, OUT epsilon double precision, OUT delta double precision,
  OUT k integer, OUT width integer, OUT depth integer, OUT family text, OUT form text,
  OUT total bigint, OUT candidates integer, OUT bytes integer, OUT max_error bigint) STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_info';
COMMENT ON FUNCTION cms_info(cms) IS 'parameters, contents, size and error';

-- topk: the type

CREATE TYPE topk;

CREATE FUNCTION topk_in(cstring, oid, integer) RETURNS topk STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_in';
COMMENT ON FUNCTION topk_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION topk_out(topk) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION topk_out(topk) IS 'I/O';

CREATE FUNCTION topk_recv(internal, oid, integer) RETURNS topk STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_recv';
COMMENT ON FUNCTION topk_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION topk_send(topk) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION topk_send(topk) IS 'I/O';

CREATE TYPE topk (
  INPUT = topk_in, OUTPUT = topk_out, RECEIVE = topk_recv, SEND = topk_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = extended
);
COMMENT ON TYPE topk IS 'mergeable summary that tells which items were the most frequent';

CREATE FUNCTION topk_from_bytea(bytea) RETURNS topk STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_from_bytea';
COMMENT ON FUNCTION topk_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS topk) WITH FUNCTION topk_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS topk) IS 'validate stored bytes';

CREATE CAST (topk AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (topk AS bytea) IS 'the stored bytes';

-- topk: equal sketches have equal bytes, so they compare as bytea does

CREATE FUNCTION topk_eq(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION topk_eq(topk, topk) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_eq, COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_ne(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION topk_ne(topk, topk) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ne, COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_lt(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION topk_lt(topk, topk) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_lt, COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_le(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION topk_le(topk, topk) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_le, COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_gt(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION topk_gt(topk, topk) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_gt, COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_ge(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION topk_ge(topk, topk) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ge, COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_cmp(topk, topk) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION topk_cmp(topk, topk) IS 'sort support';

CREATE FUNCTION topk_hash(topk) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION topk_hash(topk) IS 'hash support';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 topk_cmp(topk, topk);
COMMENT ON OPERATOR CLASS topk_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY topk_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING hash AS
  OPERATOR 1 =, FUNCTION 1 topk_hash(topk);
COMMENT ON OPERATOR CLASS topk_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY topk_ops USING hash IS 'hash the stored bytes';

-- topk: adding and merging

CREATE FUNCTION topk_add(topk, item anycompatible) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add';
COMMENT ON FUNCTION topk_add(topk, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION topk_add_all(topk, items anycompatiblearray) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_all';
COMMENT ON FUNCTION topk_add_all(topk, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION topk_union(a topk, b topk) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union';
COMMENT ON FUNCTION topk_union(topk, topk) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_union);
COMMENT ON OPERATOR || (topk, topk) IS 'two sketches merged';

-- topk: aggregates

CREATE FUNCTION topk_combine(internal, internal) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_combine';
COMMENT ON FUNCTION topk_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION topk_serialize(internal) RETURNS bytea STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_serialize';
COMMENT ON FUNCTION topk_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION topk_deserialize(bytea, internal) RETURNS internal STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_deserialize';
COMMENT ON FUNCTION topk_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION topk_finish(internal) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_finish';
COMMENT ON FUNCTION topk_finish(internal) IS 'aggregate final function';

CREATE FUNCTION topk_finish_slide(internal) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_finish_slide';
COMMENT ON FUNCTION topk_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION topk_union_agg_slide_in(internal, topk) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_slide_in';
COMMENT ON FUNCTION topk_union_agg_slide_in(internal, topk) IS 'moving aggregate transition function';

CREATE FUNCTION topk_union_agg_slide_out(internal, topk) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_slide_out';
COMMENT ON FUNCTION topk_union_agg_slide_out(internal, topk) IS 'moving aggregate inverse function';

CREATE FUNCTION topk_union_agg_step(internal, topk) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_step';
COMMENT ON FUNCTION topk_union_agg_step(internal, topk) IS 'aggregate transition function';

CREATE AGGREGATE topk_union_agg(topk) (
  STYPE = internal, SSPACE = 4096, SFUNC = topk_union_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE, MSTYPE = internal, MSFUNC = topk_union_agg_slide_in, MINVFUNC = topk_union_agg_slide_out, MFINALFUNC = topk_finish_slide
);
COMMENT ON AGGREGATE topk_union_agg(topk) IS 'stored sketches merged';


CREATE FUNCTION topk_add_agg_step(internal, item anycompatible) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, item anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(item anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_add_agg_step(internal, item anycompatible, k integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, item anycompatible, k integer) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(item anycompatible, k integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_add_agg_step(internal, item anycompatible, k integer, capacity integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, item anycompatible, k integer, capacity integer) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible, k integer, capacity integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(item anycompatible, k integer, capacity integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint) IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(item anycompatible, weight bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer) IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer, capacity integer) RETURNS internal IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer, capacity integer) IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer, capacity integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer, capacity integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_add(topk, item anycompatible, weight bigint) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add';
COMMENT ON FUNCTION topk_add(topk, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION topk_scale(topk, factor double precision) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_scale';
COMMENT ON FUNCTION topk_scale(topk, double precision) IS 'every count times a factor from 0 to 1';

CREATE FUNCTION topk_total(topk) RETURNS bigint STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_total';
COMMENT ON FUNCTION topk_total(topk) IS 'the total weight';

CREATE FUNCTION topk_bounds(topk, item anycompatible,
  OUT lower_bound bigint, OUT estimate bigint, OUT upper_bound bigint) IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_bounds';
COMMENT ON FUNCTION topk_bounds(topk, anycompatible) IS 'how often an item occurred, with bounds';

CREATE FUNCTION topk_empty(k integer DEFAULT 10) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_empty';
COMMENT ON FUNCTION topk_empty(integer) IS 'an empty sketch with the capacity that suits k';

CREATE FUNCTION topk_empty(k integer, capacity integer) RETURNS topk IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_empty';
COMMENT ON FUNCTION topk_empty(integer, integer) IS 'an empty sketch';

CREATE FUNCTION topk_items(topk) RETURNS TABLE (rank integer, item text, estimate bigint,
  lower_bound bigint, upper_bound bigint, guaranteed boolean) ROWS 10 STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_items';
COMMENT ON FUNCTION topk_items(topk) IS 'the k most frequent items, with their counts';

CREATE FUNCTION topk_items(topk, n integer) RETURNS TABLE (rank integer, item text, estimate bigint,
  lower_bound bigint, upper_bound bigint, guaranteed boolean) ROWS 10 STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_items';
COMMENT ON FUNCTION topk_items(topk, integer) IS 'the n most frequent items, with their counts';

CREATE FUNCTION topk_list(topk) RETURNS text[] STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_list';
COMMENT ON FUNCTION topk_list(topk) IS 'the k most frequent items';

CREATE FUNCTION topk_list(topk, n integer) RETURNS text[] STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_list';
COMMENT ON FUNCTION topk_list(topk, integer) IS 'the n most frequent items';

CREATE FUNCTION topk_info(topk, OUT k integer, OUT capacity integer, OUT family text, OUT form text,
  OUT items integer, OUT total bigint, OUT bytes integer, OUT max_error bigint) STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_info';
COMMENT ON FUNCTION topk_info(topk) IS 'parameters, contents, size and error';

-- hll: the type

CREATE TYPE hll;

CREATE FUNCTION hll_in(cstring, oid, integer) RETURNS hll
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_in';
COMMENT ON FUNCTION hll_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION hll_out(hll) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION hll_out(hll) IS 'I/O';

CREATE FUNCTION hll_recv(internal, oid, integer) RETURNS hll
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_recv';
COMMENT ON FUNCTION hll_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION hll_send(hll) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION hll_send(hll) IS 'I/O';

CREATE FUNCTION hll_typmod_in(cstring[]) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_typmod_in';
COMMENT ON FUNCTION hll_typmod_in(cstring[]) IS 'I/O typmod';

CREATE FUNCTION hll_typmod_out(integer) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_typmod_out';
COMMENT ON FUNCTION hll_typmod_out(integer) IS 'I/O typmod';

CREATE TYPE hll (
  INPUT = hll_in, OUTPUT = hll_out, RECEIVE = hll_recv, SEND = hll_send,
  TYPMOD_IN = hll_typmod_in, TYPMOD_OUT = hll_typmod_out,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE hll IS 'mergeable summary that tells how many different items there were';

CREATE FUNCTION hll_from_bytea(bytea) RETURNS hll
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_from_bytea';
COMMENT ON FUNCTION hll_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS hll) WITH FUNCTION hll_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS hll) IS 'validate stored bytes';

CREATE CAST (hll AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (hll AS bytea) IS 'the stored bytes';

-- hll: comparing, which goes by the stored bytes

CREATE FUNCTION hll_eq(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION hll_eq(hll, hll) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (hll, hll) IS 'compare the stored bytes';

CREATE FUNCTION hll_ne(hll, hll) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION hll_ne(hll, hll) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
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

CREATE FUNCTION hll_hash_extended(hll, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION hll_hash_extended(hll, bigint) IS 'hash support';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 hll_cmp(hll, hll);
COMMENT ON OPERATOR CLASS hll_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY hll_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS hll_ops DEFAULT FOR TYPE hll USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 hll_hash(hll), FUNCTION 2 hll_hash_extended(hll, bigint);
COMMENT ON OPERATOR CLASS hll_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY hll_ops USING hash IS 'hash the stored bytes';

-- hll: making, changing and merging

CREATE FUNCTION hll_empty() RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_empty';
COMMENT ON FUNCTION hll_empty() IS 'an empty sketch of the default size';

CREATE FUNCTION hll_empty(log2m integer, regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1,
    sparseon integer DEFAULT 1) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_empty';
COMMENT ON FUNCTION hll_empty(integer, integer, bigint, integer) IS 'an empty sketch';

CREATE FUNCTION hll_add(hll, item anycompatible) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add';
COMMENT ON FUNCTION hll_add(hll, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION hll_add_all(hll, items anycompatiblearray) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_all';
COMMENT ON FUNCTION hll_add_all(hll, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION hll_union(a hll, b hll) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union';
COMMENT ON FUNCTION hll_union(hll, hll) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll, FUNCTION = hll_union);
COMMENT ON OPERATOR || (hll, hll) IS 'two sketches merged';

CREATE FUNCTION hll_resize(hll, log2m integer) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_resize';
COMMENT ON FUNCTION hll_resize(hll, integer) IS 'the sketch at another size';

CREATE CAST (hll AS hll) WITH FUNCTION hll_resize(hll, integer) AS IMPLICIT;
COMMENT ON CAST (hll AS hll) IS 'fold a sketch to the size of its column';

-- hll: what its aggregates share

CREATE FUNCTION hll_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_combine';
COMMENT ON FUNCTION hll_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION hll_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_serialize';
COMMENT ON FUNCTION hll_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION hll_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_deserialize';
COMMENT ON FUNCTION hll_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION hll_finish(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_finish';
COMMENT ON FUNCTION hll_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_finish_slide(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_finish_slide';
COMMENT ON FUNCTION hll_finish_slide(internal) IS 'moving aggregate final function';

-- hll: aggregates

CREATE FUNCTION hll_union_agg_step(internal, hll) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_step';
COMMENT ON FUNCTION hll_union_agg_step(internal, hll) IS 'aggregate transition function';

CREATE FUNCTION hll_union_agg_slide_in(internal, hll) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_slide_in';
COMMENT ON FUNCTION hll_union_agg_slide_in(internal, hll) IS 'moving aggregate transition function';

CREATE FUNCTION hll_union_agg_slide_out(internal, hll) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_union_agg_slide_out';
COMMENT ON FUNCTION hll_union_agg_slide_out(internal, hll) IS 'moving aggregate inverse function';

CREATE AGGREGATE hll_union_agg(hll) (
  STYPE = internal, SSPACE = 4096, SFUNC = hll_union_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  MSTYPE = internal, MSFUNC = hll_union_agg_slide_in, MINVFUNC = hll_union_agg_slide_out,
  MFINALFUNC = hll_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_union_agg(hll) IS 'stored sketches merged';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(anycompatible, integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, anycompatible, integer, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(anycompatible, integer, integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer,
    expthresh bigint) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, anycompatible, integer, integer, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer,
    expthresh bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(anycompatible, integer, integer, bigint)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer,
    expthresh bigint, sparseon integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add_agg_step';
COMMENT ON FUNCTION hll_add_agg_step(internal, anycompatible, integer, integer, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_add_agg(item anycompatible, log2m integer, regwidth integer, expthresh bigint,
    sparseon integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(anycompatible, integer, integer, bigint, integer)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION hll_datasketches_finish(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_finish';
COMMENT ON FUNCTION hll_datasketches_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_datasketches_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_agg_step';
COMMENT ON FUNCTION hll_datasketches_agg_step(internal, anycompatible)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_datasketches_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step,
  FINALFUNC = hll_datasketches_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_datasketches_agg(anycompatible)
  IS 'a sketch that merges with DataSketches'' HLL';

CREATE FUNCTION hll_datasketches_agg_step(internal, item anycompatible, log2m integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_agg_step';
COMMENT ON FUNCTION hll_datasketches_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_datasketches_agg(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step,
  FINALFUNC = hll_datasketches_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_datasketches_agg(anycompatible, integer)
  IS 'a sketch that merges with DataSketches'' HLL';

CREATE FUNCTION hll_redis_finish(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_redis_finish';
COMMENT ON FUNCTION hll_redis_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_redis_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_redis_agg_step';
COMMENT ON FUNCTION hll_redis_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_redis_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_redis_agg_step, FINALFUNC = hll_redis_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_redis_agg(anycompatible)
  IS 'a sketch that merges with Redis''s HyperLogLog';

CREATE FUNCTION hll_count_finish(internal) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_finish';
COMMENT ON FUNCTION hll_count_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_count_finish_slide(internal) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_finish_slide';
COMMENT ON FUNCTION hll_count_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION hll_count_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_step';
COMMENT ON FUNCTION hll_count_step(internal, anycompatible) IS 'aggregate transition function';

CREATE FUNCTION hll_count_slide_in(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_in';
COMMENT ON FUNCTION hll_count_slide_in(internal, anycompatible)
  IS 'moving aggregate transition function';

CREATE FUNCTION hll_count_slide_out(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_out';
COMMENT ON FUNCTION hll_count_slide_out(internal, anycompatible)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE hll_count(item anycompatible) (
  STYPE = internal, SSPACE = 256, SFUNC = hll_count_step, FINALFUNC = hll_count_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  MSTYPE = internal, MSFUNC = hll_count_slide_in, MINVFUNC = hll_count_slide_out,
  MFINALFUNC = hll_count_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_count(anycompatible)
  IS 'how many different items, or items in a column of hll';

CREATE FUNCTION hll_count_step(internal, item anycompatible, log2m integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_step';
COMMENT ON FUNCTION hll_count_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE FUNCTION hll_count_slide_in(internal, item anycompatible, log2m integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_in';
COMMENT ON FUNCTION hll_count_slide_in(internal, anycompatible, integer)
  IS 'moving aggregate transition function';

CREATE FUNCTION hll_count_slide_out(internal, item anycompatible, log2m integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_slide_out';
COMMENT ON FUNCTION hll_count_slide_out(internal, anycompatible, integer)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE hll_count(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 256, SFUNC = hll_count_step, FINALFUNC = hll_count_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  MSTYPE = internal, MSFUNC = hll_count_slide_in, MINVFUNC = hll_count_slide_out,
  MFINALFUNC = hll_count_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_count(anycompatible, integer)
  IS 'how many different items, or items in a column of hll';

CREATE FUNCTION hll_count_of(hll) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_of';
COMMENT ON FUNCTION hll_count_of(hll) IS 'implementation of hll_count over shards';

CREATE FUNCTION hll_count_of(hll, log2m integer) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_of';
COMMENT ON FUNCTION hll_count_of(hll, integer) IS 'implementation of hll_count over shards';

-- A migration from postgresql-hll puts this in the place of its hll_card_unpacked.
CREATE FUNCTION hll_count_double_finish(internal) RETURNS double precision
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_double_finish';
COMMENT ON FUNCTION hll_count_double_finish(internal) IS 'aggregate final function';

-- hll: answers

CREATE FUNCTION hll_cardinality(hll) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_cardinality';
COMMENT ON FUNCTION hll_cardinality(hll) IS 'how many different items';

CREATE OPERATOR # (RIGHTARG = hll, FUNCTION = hll_cardinality);
COMMENT ON OPERATOR # (NONE, hll) IS 'how many different items';

CREATE FUNCTION hll_bounds(hll, confidence double precision DEFAULT 0.95,
    OUT lower_bound double precision, OUT estimate double precision,
    OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_bounds';
COMMENT ON FUNCTION hll_bounds(hll, double precision) IS 'how many different items, with bounds';

CREATE FUNCTION hll_intersection_cardinality(a hll, b hll) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_intersection_cardinality';
COMMENT ON FUNCTION hll_intersection_cardinality(hll, hll) IS 'how many items are in both';

CREATE FUNCTION hll_intersection_bounds(a hll, b hll, confidence double precision DEFAULT 0.95,
    OUT lower_bound double precision, OUT estimate double precision,
    OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_intersection_bounds';
COMMENT ON FUNCTION hll_intersection_bounds(hll, hll, double precision)
  IS 'how many items are in both, with bounds';

CREATE FUNCTION hll_difference_cardinality(a hll, b hll) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_difference_cardinality';
COMMENT ON FUNCTION hll_difference_cardinality(hll, hll) IS 'how many items are in a but not in b';

CREATE FUNCTION hll_jaccard(a hll, b hll) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_jaccard';
COMMENT ON FUNCTION hll_jaccard(hll, hll) IS 'the items in both, as a share of those in either';

CREATE FUNCTION hll_overlap(all_of hll[], none_of hll DEFAULT NULL,
    confidence double precision DEFAULT 0.95, OUT lower_bound double precision,
    OUT estimate double precision, OUT upper_bound double precision)
  IMMUTABLE PARALLEL SAFE COST 30000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_overlap';
COMMENT ON FUNCTION hll_overlap(hll[], hll, double precision)
  IS 'how many items are in all of some sketches and not in another, with bounds';

CREATE FUNCTION hll_funnel(steps hll[], confidence double precision DEFAULT 0.95)
  RETURNS TABLE (step integer, lower_bound double precision, estimate double precision,
    upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 50000 ROWS 4
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_funnel';
COMMENT ON FUNCTION hll_funnel(hll[], double precision)
  IS 'how many items are in the first step, the first two, and so on';

CREATE FUNCTION hll_registers(hll) RETURNS smallint[]
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_registers';
COMMENT ON FUNCTION hll_registers(hll) IS 'the classic HyperLogLog registers';

CREATE FUNCTION hll_log2m(hll) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_log2m';
COMMENT ON FUNCTION hll_log2m(hll) IS 'the base-2 logarithm of the number of registers';

CREATE FUNCTION hll_export(hll, regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1,
    sparseon integer DEFAULT 1) RETURNS bytea
  IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_export';
COMMENT ON FUNCTION hll_export(hll, integer, bigint, integer)
  IS 'the sketch in the format of the system whose hashes it has';

CREATE FUNCTION hll_info(hll, OUT log2m integer, OUT family text, OUT scheme text, OUT form text,
    OUT cardinality double precision, OUT bytes integer, OUT standard_error double precision,
    OUT highest_rank_only boolean)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_info';
COMMENT ON FUNCTION hll_info(hll) IS 'parameters, contents, size and error';

-- hll: a column of a sketch index

CREATE FUNCTION hll_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_index_options';
COMMENT ON FUNCTION hll_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS hll_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 hll_index_options(internal);
COMMENT ON OPERATOR CLASS hll_ops USING sketch IS 'keep an hll of the values';
COMMENT ON OPERATOR FAMILY hll_ops USING sketch IS 'keep an hll of the values';

-- hll: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(hll, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = hll_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(hll, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(hll) (
  STYPE = internal, SSPACE = 4096, SFUNC = hll_union_agg_step, FINALFUNC = hll_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(hll)
  IS 'implementation of an aggregate on the coordinator of Citus';

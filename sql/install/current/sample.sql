-- sample: the type

CREATE TYPE sample;

CREATE FUNCTION sample_in(cstring, oid, integer) RETURNS sample
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_in';
COMMENT ON FUNCTION sample_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION sample_out(sample) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION sample_out(sample) IS 'I/O';

CREATE FUNCTION sample_recv(internal, oid, integer) RETURNS sample
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_recv';
COMMENT ON FUNCTION sample_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION sample_send(sample) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION sample_send(sample) IS 'I/O';

CREATE TYPE sample (
  INPUT = sample_in, OUTPUT = sample_out, RECEIVE = sample_recv, SEND = sample_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE sample
  IS 'mergeable uniform sample of different items, each with its exact total weight';

CREATE FUNCTION sample_from_bytea(bytea) RETURNS sample
  STRICT IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_from_bytea';
COMMENT ON FUNCTION sample_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS sample) WITH FUNCTION sample_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS sample) IS 'validate stored bytes';

CREATE CAST (sample AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (sample AS bytea) IS 'the stored bytes';

-- sample: comparing, which goes by the stored bytes

CREATE FUNCTION sample_eq(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION sample_eq(sample, sample) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_ne(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION sample_ne(sample, sample) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_lt(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION sample_lt(sample, sample) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_lt,
  COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_le(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION sample_le(sample, sample) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_le,
  COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_gt(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION sample_gt(sample, sample) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_gt,
  COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_ge(sample, sample) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION sample_ge(sample, sample) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_ge,
  COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (sample, sample) IS 'compare the stored bytes';

CREATE FUNCTION sample_cmp(sample, sample) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION sample_cmp(sample, sample) IS 'sort support';

CREATE FUNCTION sample_hash(sample) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION sample_hash(sample) IS 'hash support';

CREATE FUNCTION sample_hash_extended(sample, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION sample_hash_extended(sample, bigint) IS 'hash support';

CREATE OPERATOR CLASS sample_ops DEFAULT FOR TYPE sample USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 sample_cmp(sample, sample);
COMMENT ON OPERATOR CLASS sample_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY sample_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS sample_ops DEFAULT FOR TYPE sample USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 sample_hash(sample), FUNCTION 2 sample_hash_extended(sample, bigint);
COMMENT ON OPERATOR CLASS sample_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY sample_ops USING hash IS 'hash the stored bytes';

-- sample: making, changing and merging

CREATE FUNCTION sample_empty(k integer DEFAULT 4096) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_empty';
COMMENT ON FUNCTION sample_empty(integer) IS 'an empty sketch';

CREATE FUNCTION sample_add(sample, item anycompatible) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_add';
COMMENT ON FUNCTION sample_add(sample, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION sample_add(sample, item anycompatible, weight bigint) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_add';
COMMENT ON FUNCTION sample_add(sample, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION sample_add_all(sample, items anycompatiblearray) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_add_all';
COMMENT ON FUNCTION sample_add_all(sample, anycompatiblearray)
  IS 'the sketch with an array''s items';

CREATE FUNCTION sample_union(a sample, b sample) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_union';
COMMENT ON FUNCTION sample_union(sample, sample) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = sample, RIGHTARG = sample, FUNCTION = sample_union);
COMMENT ON OPERATOR || (sample, sample) IS 'two sketches merged';

CREATE FUNCTION sample_resize(sample, k integer) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_resize';
COMMENT ON FUNCTION sample_resize(sample, integer) IS 'the sketch at another size';

-- sample: what its aggregates share

CREATE FUNCTION sample_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_combine';
COMMENT ON FUNCTION sample_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION sample_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_serialize';
COMMENT ON FUNCTION sample_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION sample_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_deserialize';
COMMENT ON FUNCTION sample_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION sample_finish(internal) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_finish';
COMMENT ON FUNCTION sample_finish(internal) IS 'aggregate final function';

CREATE FUNCTION sample_finish_slide(internal) RETURNS sample
  IMMUTABLE PARALLEL SAFE COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_finish_slide';
COMMENT ON FUNCTION sample_finish_slide(internal) IS 'moving aggregate final function';

-- sample: aggregates

CREATE FUNCTION sample_union_agg_step(internal, sample) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_union_agg_step';
COMMENT ON FUNCTION sample_union_agg_step(internal, sample) IS 'aggregate transition function';

CREATE FUNCTION sample_union_agg_slide_in(internal, sample) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_union_agg_slide_in';
COMMENT ON FUNCTION sample_union_agg_slide_in(internal, sample)
  IS 'moving aggregate transition function';

CREATE FUNCTION sample_union_agg_slide_out(internal, sample) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_union_agg_slide_out';
COMMENT ON FUNCTION sample_union_agg_slide_out(internal, sample)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE sample_union_agg(sample) (
  STYPE = internal, SSPACE = 4096, SFUNC = sample_union_agg_step, FINALFUNC = sample_finish,
  COMBINEFUNC = sample_combine, SERIALFUNC = sample_serialize, DESERIALFUNC = sample_deserialize,
  MSTYPE = internal, MSFUNC = sample_union_agg_slide_in, MINVFUNC = sample_union_agg_slide_out,
  MFINALFUNC = sample_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE sample_union_agg(sample) IS 'stored sketches merged';

CREATE FUNCTION sample_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_add_agg_step';
COMMENT ON FUNCTION sample_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE sample_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = sample_add_agg_step, FINALFUNC = sample_finish,
  COMBINEFUNC = sample_combine, SERIALFUNC = sample_serialize, DESERIALFUNC = sample_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE sample_add_agg(anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION sample_add_agg_step(internal, item anycompatible, k integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_add_agg_step';
COMMENT ON FUNCTION sample_add_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE sample_add_agg(item anycompatible, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = sample_add_agg_step, FINALFUNC = sample_finish,
  COMBINEFUNC = sample_combine, SERIALFUNC = sample_serialize, DESERIALFUNC = sample_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE sample_add_agg(anycompatible, integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION sample_weighted_agg_step(internal, item anycompatible, weight bigint)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_weighted_agg_step';
COMMENT ON FUNCTION sample_weighted_agg_step(internal, anycompatible, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE sample_weighted_agg(item anycompatible, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = sample_weighted_agg_step, FINALFUNC = sample_finish,
  COMBINEFUNC = sample_combine, SERIALFUNC = sample_serialize, DESERIALFUNC = sample_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE sample_weighted_agg(anycompatible, bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION sample_weighted_agg_step(internal, item anycompatible, weight bigint, k integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_weighted_agg_step';
COMMENT ON FUNCTION sample_weighted_agg_step(internal, anycompatible, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE sample_weighted_agg(item anycompatible, weight bigint, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = sample_weighted_agg_step, FINALFUNC = sample_finish,
  COMBINEFUNC = sample_combine, SERIALFUNC = sample_serialize, DESERIALFUNC = sample_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE sample_weighted_agg(anycompatible, bigint, integer)
  IS 'a sketch of the rows'' items';

-- sample: answers

CREATE FUNCTION sample_items(sample)
  RETURNS TABLE (item text, weight bigint, stands_for double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 50000 ROWS 4096
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_items';
COMMENT ON FUNCTION sample_items(sample) IS 'the sampled items, with their weights';

CREATE FUNCTION sample_count(sample, at_least bigint DEFAULT 0,
    confidence double precision DEFAULT 0.95, OUT lower_bound double precision,
    OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 5000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_count';
COMMENT ON FUNCTION sample_count(sample, bigint, double precision)
  IS 'how many different items have at least a weight, with bounds';

CREATE FUNCTION sample_bounds(sample, matches double precision,
    confidence double precision DEFAULT 0.95, OUT lower_bound double precision,
    OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 5000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_bounds';
COMMENT ON FUNCTION sample_bounds(sample, double precision, double precision)
  IS 'how many different items are like so many sampled ones, with bounds';

CREATE FUNCTION sample_info(sample, OUT k integer, OUT family text, OUT form text,
    OUT items integer, OUT bytes integer, OUT standard_error double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 5000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_info';
COMMENT ON FUNCTION sample_info(sample) IS 'parameters, contents, size and error';

-- sample: a column of a sketch index

CREATE FUNCTION sample_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sample_index_options';
COMMENT ON FUNCTION sample_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS sample_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 sample_index_options(internal);
COMMENT ON OPERATOR CLASS sample_ops USING sketch IS 'keep a sample of the values';
COMMENT ON OPERATOR FAMILY sample_ops USING sketch IS 'keep a sample of the values';

-- sample: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(sample, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = sample_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(sample, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(sample) (
  STYPE = internal, SSPACE = 4096, SFUNC = sample_union_agg_step, FINALFUNC = sample_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(sample)
  IS 'implementation of an aggregate on the coordinator of Citus';

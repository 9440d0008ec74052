-- cms: the type

CREATE TYPE cms;

CREATE FUNCTION cms_in(cstring, oid, integer) RETURNS cms
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_in';
COMMENT ON FUNCTION cms_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION cms_out(cms) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION cms_out(cms) IS 'I/O';

CREATE FUNCTION cms_recv(internal, oid, integer) RETURNS cms
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_recv';
COMMENT ON FUNCTION cms_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION cms_send(cms) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION cms_send(cms) IS 'I/O';

CREATE TYPE cms (
  INPUT = cms_in, OUTPUT = cms_out, RECEIVE = cms_recv, SEND = cms_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE cms IS 'mergeable summary that tells how often an item was seen';

CREATE FUNCTION cms_from_bytea(bytea) RETURNS cms
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_from_bytea';
COMMENT ON FUNCTION cms_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS cms) WITH FUNCTION cms_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS cms) IS 'validate stored bytes';

CREATE CAST (cms AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (cms AS bytea) IS 'the stored bytes';

-- cms: comparing, which goes by the stored bytes

CREATE FUNCTION cms_eq(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION cms_eq(cms, cms) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (cms, cms) IS 'compare the stored bytes';

CREATE FUNCTION cms_ne(cms, cms) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION cms_ne(cms, cms) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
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

CREATE FUNCTION cms_hash_extended(cms, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION cms_hash_extended(cms, bigint) IS 'hash support';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 cms_cmp(cms, cms);
COMMENT ON OPERATOR CLASS cms_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY cms_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS cms_ops DEFAULT FOR TYPE cms USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 cms_hash(cms), FUNCTION 2 cms_hash_extended(cms, bigint);
COMMENT ON OPERATOR CLASS cms_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY cms_ops USING hash IS 'hash the stored bytes';

-- cms: making, changing and merging

CREATE FUNCTION cms_empty(epsilon double precision DEFAULT 0.001,
    delta double precision DEFAULT 0.01, k integer DEFAULT 0) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_empty';
COMMENT ON FUNCTION cms_empty(double precision, double precision, integer) IS 'an empty sketch';

CREATE FUNCTION cms_add(cms, item anycompatible) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add';
COMMENT ON FUNCTION cms_add(cms, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION cms_add(cms, item anycompatible, weight bigint) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add';
COMMENT ON FUNCTION cms_add(cms, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION cms_add_all(cms, items anycompatiblearray) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_all';
COMMENT ON FUNCTION cms_add_all(cms, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION cms_union(a cms, b cms) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union';
COMMENT ON FUNCTION cms_union(cms, cms) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = cms, RIGHTARG = cms, FUNCTION = cms_union);
COMMENT ON OPERATOR || (cms, cms) IS 'two sketches merged';

CREATE FUNCTION cms_subtract(a cms, b cms) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_subtract';
COMMENT ON FUNCTION cms_subtract(cms, cms) IS 'a without b, which was merged into it';

CREATE FUNCTION cms_scale(cms, factor double precision) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_scale';
COMMENT ON FUNCTION cms_scale(cms, double precision) IS 'every count times a factor from 0 to 1';

CREATE FUNCTION cms_resize(cms, epsilon double precision) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision) IS 'the sketch at another size';

CREATE FUNCTION cms_resize(cms, epsilon double precision, delta double precision) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision, double precision)
  IS 'the sketch at another size';

CREATE FUNCTION cms_resize(cms, epsilon double precision, delta double precision, k integer)
    RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision, double precision, integer)
  IS 'the sketch at another size';

-- cms: what its aggregates share

CREATE FUNCTION cms_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_combine';
COMMENT ON FUNCTION cms_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION cms_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_serialize';
COMMENT ON FUNCTION cms_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION cms_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_deserialize';
COMMENT ON FUNCTION cms_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION cms_finish(internal) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_finish';
COMMENT ON FUNCTION cms_finish(internal) IS 'aggregate final function';

CREATE FUNCTION cms_finish_slide(internal) RETURNS cms
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_finish_slide';
COMMENT ON FUNCTION cms_finish_slide(internal) IS 'moving aggregate final function';

-- cms: aggregates

CREATE FUNCTION cms_union_agg_step(internal, cms) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_step';
COMMENT ON FUNCTION cms_union_agg_step(internal, cms) IS 'aggregate transition function';

CREATE FUNCTION cms_union_agg_slide_in(internal, cms) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_slide_in';
COMMENT ON FUNCTION cms_union_agg_slide_in(internal, cms) IS 'moving aggregate transition function';

CREATE FUNCTION cms_union_agg_slide_out(internal, cms) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_union_agg_slide_out';
COMMENT ON FUNCTION cms_union_agg_slide_out(internal, cms) IS 'moving aggregate inverse function';

CREATE AGGREGATE cms_union_agg(cms) (
  STYPE = internal, SSPACE = 4096, SFUNC = cms_union_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  MSTYPE = internal, MSFUNC = cms_union_agg_slide_in, MINVFUNC = cms_union_agg_slide_out,
  MFINALFUNC = cms_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_union_agg(cms) IS 'stored sketches merged';

CREATE FUNCTION cms_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, anycompatible, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(anycompatible, double precision) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision,
    delta double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_add_agg_step';
COMMENT ON FUNCTION cms_add_agg_step(internal, anycompatible, double precision, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_add_agg(item anycompatible, epsilon double precision, delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_add_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_add_agg(anycompatible, double precision, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, anycompatible, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(anycompatible, bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint,
    epsilon double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, anycompatible, bigint, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(anycompatible, bigint, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint,
    epsilon double precision, delta double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_weighted_agg_step';
COMMENT ON FUNCTION cms_weighted_agg_step(internal, anycompatible, bigint, double precision,
  double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_weighted_agg(item anycompatible, weight bigint, epsilon double precision,
    delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_weighted_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_weighted_agg(anycompatible, bigint, double precision, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(anycompatible, integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, anycompatible, integer, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(anycompatible, integer, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision,
    delta double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_topk_agg_step';
COMMENT ON FUNCTION cms_topk_agg_step(internal, anycompatible, integer, double precision,
  double precision) IS 'aggregate transition function';

CREATE AGGREGATE cms_topk_agg(item anycompatible, k integer, epsilon double precision,
    delta double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cms_topk_agg_step, FINALFUNC = cms_finish,
  COMBINEFUNC = cms_combine, SERIALFUNC = cms_serialize, DESERIALFUNC = cms_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cms_topk_agg(anycompatible, integer, double precision, double precision)
  IS 'a sketch of the rows'' items';

-- cms: answers

CREATE FUNCTION cms_frequency(cms, item anycompatible) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 3 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_frequency';
COMMENT ON FUNCTION cms_frequency(cms, anycompatible)
  IS 'how often an item occurred, never too few';

CREATE FUNCTION cms_bounds(cms, item anycompatible, OUT lower_bound bigint, OUT estimate bigint,
    OUT upper_bound bigint)
  IMMUTABLE PARALLEL SAFE COST 10 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_bounds';
COMMENT ON FUNCTION cms_bounds(cms, anycompatible) IS 'how often an item occurred, with bounds';

CREATE FUNCTION cms_total(cms) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_total';
COMMENT ON FUNCTION cms_total(cms) IS 'the total weight';

CREATE FUNCTION cms_items(cms)
  RETURNS TABLE (rank integer, item text, frequency bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000 ROWS 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_items';
COMMENT ON FUNCTION cms_items(cms) IS 'the k most frequent candidates';

CREATE FUNCTION cms_items(cms, n integer)
  RETURNS TABLE (rank integer, item text, frequency bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000 ROWS 10 SUPPORT sketch_list_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_items';
COMMENT ON FUNCTION cms_items(cms, integer) IS 'the n most frequent candidates';

CREATE FUNCTION cms_inner_product(a cms, b cms) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_inner_product';
COMMENT ON FUNCTION cms_inner_product(cms, cms) IS 'the size of the equi-join of two columns';

CREATE FUNCTION cms_info(cms, OUT epsilon double precision, OUT delta double precision,
    OUT k integer, OUT width integer, OUT depth integer, OUT family text, OUT form text,
    OUT total bigint, OUT candidates integer, OUT bytes integer, OUT max_error bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_info';
COMMENT ON FUNCTION cms_info(cms) IS 'parameters, contents, size and error';

-- cms: a column of a sketch index

CREATE FUNCTION cms_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_index_options';
COMMENT ON FUNCTION cms_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS cms_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 cms_index_options(internal);
COMMENT ON OPERATOR CLASS cms_ops USING sketch IS 'keep a cms of the values';
COMMENT ON OPERATOR FAMILY cms_ops USING sketch IS 'keep a cms of the values';

-- cms: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(cms, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = cms_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(cms, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(cms) (
  STYPE = internal, SSPACE = 4096, SFUNC = cms_union_agg_step, FINALFUNC = cms_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(cms)
  IS 'implementation of an aggregate on the coordinator of Citus';

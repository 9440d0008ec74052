-- topk: the type

CREATE TYPE topk;

CREATE FUNCTION topk_in(cstring, oid, integer) RETURNS topk
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_in';
COMMENT ON FUNCTION topk_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION topk_out(topk) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION topk_out(topk) IS 'I/O';

CREATE FUNCTION topk_recv(internal, oid, integer) RETURNS topk
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_recv';
COMMENT ON FUNCTION topk_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION topk_send(topk) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION topk_send(topk) IS 'I/O';

CREATE TYPE topk (
  INPUT = topk_in, OUTPUT = topk_out, RECEIVE = topk_recv, SEND = topk_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = extended
);
COMMENT ON TYPE topk IS 'mergeable summary that tells which items were the most frequent';

CREATE FUNCTION topk_from_bytea(bytea) RETURNS topk
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_from_bytea';
COMMENT ON FUNCTION topk_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS topk) WITH FUNCTION topk_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS topk) IS 'validate stored bytes';

CREATE CAST (topk AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (topk AS bytea) IS 'the stored bytes';

-- topk: comparing, which goes by the stored bytes

CREATE FUNCTION topk_eq(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION topk_eq(topk, topk) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_ne(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION topk_ne(topk, topk) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_lt(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION topk_lt(topk, topk) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_lt,
  COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_le(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION topk_le(topk, topk) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_le,
  COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_gt(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION topk_gt(topk, topk) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_gt,
  COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_ge(topk, topk) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION topk_ge(topk, topk) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_ge,
  COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (topk, topk) IS 'compare the stored bytes';

CREATE FUNCTION topk_cmp(topk, topk) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION topk_cmp(topk, topk) IS 'sort support';

CREATE FUNCTION topk_hash(topk) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION topk_hash(topk) IS 'hash support';

CREATE FUNCTION topk_hash_extended(topk, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION topk_hash_extended(topk, bigint) IS 'hash support';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 topk_cmp(topk, topk);
COMMENT ON OPERATOR CLASS topk_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY topk_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS topk_ops DEFAULT FOR TYPE topk USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 topk_hash(topk), FUNCTION 2 topk_hash_extended(topk, bigint);
COMMENT ON OPERATOR CLASS topk_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY topk_ops USING hash IS 'hash the stored bytes';

-- topk: making, changing and merging

CREATE FUNCTION topk_empty(k integer DEFAULT 10) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_empty';
COMMENT ON FUNCTION topk_empty(integer) IS 'an empty sketch with the capacity that suits k';

CREATE FUNCTION topk_empty(k integer, capacity integer) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_empty';
COMMENT ON FUNCTION topk_empty(integer, integer) IS 'an empty sketch';

CREATE FUNCTION topk_add(topk, item anycompatible) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add';
COMMENT ON FUNCTION topk_add(topk, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION topk_add(topk, item anycompatible, weight bigint) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add';
COMMENT ON FUNCTION topk_add(topk, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION topk_add_all(topk, items anycompatiblearray) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_all';
COMMENT ON FUNCTION topk_add_all(topk, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION topk_union(a topk, b topk) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union';
COMMENT ON FUNCTION topk_union(topk, topk) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = topk, RIGHTARG = topk, FUNCTION = topk_union);
COMMENT ON OPERATOR || (topk, topk) IS 'two sketches merged';

CREATE FUNCTION topk_scale(topk, factor double precision) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_scale';
COMMENT ON FUNCTION topk_scale(topk, double precision) IS 'every count times a factor from 0 to 1';

CREATE FUNCTION topk_resize(topk, k integer) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_resize';
COMMENT ON FUNCTION topk_resize(topk, integer) IS 'the sketch at another size';

CREATE FUNCTION topk_resize(topk, k integer, capacity integer) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_resize';
COMMENT ON FUNCTION topk_resize(topk, integer, integer) IS 'the sketch at another size';

-- topk: what its aggregates share

CREATE FUNCTION topk_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_combine';
COMMENT ON FUNCTION topk_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION topk_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_serialize';
COMMENT ON FUNCTION topk_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION topk_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_deserialize';
COMMENT ON FUNCTION topk_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION topk_finish(internal) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_finish';
COMMENT ON FUNCTION topk_finish(internal) IS 'aggregate final function';

CREATE FUNCTION topk_finish_slide(internal) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_finish_slide';
COMMENT ON FUNCTION topk_finish_slide(internal) IS 'moving aggregate final function';

-- topk: aggregates

CREATE FUNCTION topk_union_agg_step(internal, topk) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_step';
COMMENT ON FUNCTION topk_union_agg_step(internal, topk) IS 'aggregate transition function';

CREATE FUNCTION topk_union_agg_slide_in(internal, topk) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_slide_in';
COMMENT ON FUNCTION topk_union_agg_slide_in(internal, topk)
  IS 'moving aggregate transition function';

CREATE FUNCTION topk_union_agg_slide_out(internal, topk) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_union_agg_slide_out';
COMMENT ON FUNCTION topk_union_agg_slide_out(internal, topk) IS 'moving aggregate inverse function';

CREATE AGGREGATE topk_union_agg(topk) (
  STYPE = internal, SSPACE = 4096, SFUNC = topk_union_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  MSTYPE = internal, MSFUNC = topk_union_agg_slide_in, MINVFUNC = topk_union_agg_slide_out,
  MFINALFUNC = topk_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_union_agg(topk) IS 'stored sketches merged';

CREATE FUNCTION topk_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(anycompatible) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_add_agg_step(internal, item anycompatible, k integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(anycompatible, integer) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_add_agg_step(internal, item anycompatible, k integer, capacity integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_add_agg_step';
COMMENT ON FUNCTION topk_add_agg_step(internal, anycompatible, integer, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_add_agg(item anycompatible, k integer, capacity integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_add_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_add_agg(anycompatible, integer, integer)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, anycompatible, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(anycompatible, bigint) IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, anycompatible, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(anycompatible, bigint, integer)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer,
    capacity integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_weighted_agg_step';
COMMENT ON FUNCTION topk_weighted_agg_step(internal, anycompatible, bigint, integer, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE topk_weighted_agg(item anycompatible, weight bigint, k integer, capacity integer) (
  STYPE = internal, SSPACE = 512, SFUNC = topk_weighted_agg_step, FINALFUNC = topk_finish,
  COMBINEFUNC = topk_combine, SERIALFUNC = topk_serialize, DESERIALFUNC = topk_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topk_weighted_agg(anycompatible, bigint, integer, integer)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION topk_cut(topk, k integer, capacity integer) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_cut';
COMMENT ON FUNCTION topk_cut(topk, integer, integer)
  IS 'implementation of an aggregate with a capacity over shards';

-- topk: answers

CREATE FUNCTION topk_items(topk)
  RETURNS TABLE (rank integer, item text, estimate bigint, lower_bound bigint, upper_bound bigint,
    guaranteed boolean)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000 ROWS 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_items';
COMMENT ON FUNCTION topk_items(topk) IS 'the k most frequent items, with their counts';

CREATE FUNCTION topk_items(topk, n integer)
  RETURNS TABLE (rank integer, item text, estimate bigint, lower_bound bigint, upper_bound bigint,
    guaranteed boolean)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000 ROWS 10 SUPPORT sketch_list_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_items';
COMMENT ON FUNCTION topk_items(topk, integer) IS 'the n most frequent items, with their counts';

CREATE FUNCTION topk_list(topk) RETURNS text[]
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_list';
COMMENT ON FUNCTION topk_list(topk) IS 'the k most frequent items';

CREATE FUNCTION topk_list(topk, n integer) RETURNS text[]
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_list';
COMMENT ON FUNCTION topk_list(topk, integer) IS 'the n most frequent items';

CREATE FUNCTION topk_above(topk, share double precision)
  RETURNS TABLE (rank integer, item text, estimate bigint, lower_bound bigint, upper_bound bigint,
    guaranteed boolean)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000 ROWS 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_above';
COMMENT ON FUNCTION topk_above(topk, double precision)
  IS 'every item that may have more than a share of the total';

CREATE FUNCTION topk_changes(before topk, after topk)
  RETURNS TABLE (item text, change bigint, lower_bound bigint, upper_bound bigint)
  IMMUTABLE PARALLEL SAFE COST 4000 ROWS 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_changes';
COMMENT ON FUNCTION topk_changes(topk, topk) IS 'the k items whose counts have changed most';

CREATE FUNCTION topk_changes(before topk, after topk, n integer)
  RETURNS TABLE (item text, change bigint, lower_bound bigint, upper_bound bigint)
  IMMUTABLE PARALLEL SAFE COST 4000 ROWS 10 SUPPORT sketch_list_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_changes';
COMMENT ON FUNCTION topk_changes(topk, topk, integer)
  IS 'the n items whose counts have changed most';

CREATE FUNCTION topk_bounds(topk, item anycompatible, OUT lower_bound bigint, OUT estimate bigint,
    OUT upper_bound bigint)
  IMMUTABLE PARALLEL SAFE COST 10 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_bounds';
COMMENT ON FUNCTION topk_bounds(topk, anycompatible) IS 'how often an item occurred, with bounds';

CREATE FUNCTION topk_total(topk) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_total';
COMMENT ON FUNCTION topk_total(topk) IS 'the total weight';

CREATE FUNCTION topk_info(topk, OUT k integer, OUT capacity integer, OUT family text, OUT form text,
    OUT items integer, OUT total bigint, OUT bytes integer, OUT max_error bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_info';
COMMENT ON FUNCTION topk_info(topk) IS 'parameters, contents, size and error';

-- topk: a column of a sketch index

CREATE FUNCTION topk_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_index_options';
COMMENT ON FUNCTION topk_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS topk_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 topk_index_options(internal);
COMMENT ON OPERATOR CLASS topk_ops USING sketch IS 'keep a topk of the values';
COMMENT ON OPERATOR FAMILY topk_ops USING sketch IS 'keep a topk of the values';

-- topk: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(topk, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = topk_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(topk, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(topk) (
  STYPE = internal, SSPACE = 4096, SFUNC = topk_union_agg_step, FINALFUNC = topk_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(topk)
  IS 'implementation of an aggregate on the coordinator of Citus';

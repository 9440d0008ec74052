-- bloom: the type

CREATE TYPE bloom;

CREATE FUNCTION bloom_in(cstring, oid, integer) RETURNS bloom
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_in';
COMMENT ON FUNCTION bloom_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION bloom_out(bloom) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION bloom_out(bloom) IS 'I/O';

CREATE FUNCTION bloom_recv(internal, oid, integer) RETURNS bloom
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_recv';
COMMENT ON FUNCTION bloom_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION bloom_send(bloom) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION bloom_send(bloom) IS 'I/O';

CREATE TYPE bloom (
  INPUT = bloom_in, OUTPUT = bloom_out, RECEIVE = bloom_recv, SEND = bloom_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE bloom IS 'mergeable summary that tells whether an item was seen';

CREATE FUNCTION bloom_from_bytea(bytea) RETURNS bloom
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_from_bytea';
COMMENT ON FUNCTION bloom_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS bloom) WITH FUNCTION bloom_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS bloom) IS 'validate stored bytes';

CREATE CAST (bloom AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (bloom AS bytea) IS 'the stored bytes';

-- bloom: comparing, which goes by the stored bytes

CREATE FUNCTION bloom_eq(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION bloom_eq(bloom, bloom) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_ne(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION bloom_ne(bloom, bloom) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_lt(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION bloom_lt(bloom, bloom) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_lt,
  COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_le(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION bloom_le(bloom, bloom) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_le,
  COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_gt(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION bloom_gt(bloom, bloom) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_gt,
  COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_ge(bloom, bloom) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION bloom_ge(bloom, bloom) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_ge,
  COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (bloom, bloom) IS 'compare the stored bytes';

CREATE FUNCTION bloom_cmp(bloom, bloom) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION bloom_cmp(bloom, bloom) IS 'sort support';

CREATE FUNCTION bloom_hash(bloom) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION bloom_hash(bloom) IS 'hash support';

CREATE FUNCTION bloom_hash_extended(bloom, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION bloom_hash_extended(bloom, bigint) IS 'hash support';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 bloom_cmp(bloom, bloom);
COMMENT ON OPERATOR CLASS bloom_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY bloom_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS bloom_ops DEFAULT FOR TYPE bloom USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 bloom_hash(bloom), FUNCTION 2 bloom_hash_extended(bloom, bigint);
COMMENT ON OPERATOR CLASS bloom_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY bloom_ops USING hash IS 'hash the stored bytes';

-- bloom: making, changing and merging

CREATE FUNCTION bloom_empty(capacity double precision DEFAULT 'infinity',
    error_rate double precision DEFAULT 0.01) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_empty';
COMMENT ON FUNCTION bloom_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION bloom_add(bloom, item anycompatible) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add';
COMMENT ON FUNCTION bloom_add(bloom, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION bloom_add_all(bloom, items anycompatiblearray) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_all';
COMMENT ON FUNCTION bloom_add_all(bloom, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION bloom_union(a bloom, b bloom) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union';
COMMENT ON FUNCTION bloom_union(bloom, bloom) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = bloom, RIGHTARG = bloom, FUNCTION = bloom_union);
COMMENT ON OPERATOR || (bloom, bloom) IS 'two sketches merged';

CREATE FUNCTION bloom_intersect(a bloom, b bloom) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_intersect';
COMMENT ON FUNCTION bloom_intersect(bloom, bloom) IS 'a filter with every item that both hold';

CREATE FUNCTION bloom_resize(bloom, capacity double precision) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_resize';
COMMENT ON FUNCTION bloom_resize(bloom, double precision) IS 'the sketch at another size';

CREATE FUNCTION bloom_resize(bloom, capacity double precision, error_rate double precision)
    RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_resize';
COMMENT ON FUNCTION bloom_resize(bloom, double precision, double precision)
  IS 'the sketch at another size';

-- bloom: what its aggregates share

CREATE FUNCTION bloom_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_combine';
COMMENT ON FUNCTION bloom_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION bloom_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_serialize';
COMMENT ON FUNCTION bloom_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION bloom_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_deserialize';
COMMENT ON FUNCTION bloom_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION bloom_finish(internal) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_finish';
COMMENT ON FUNCTION bloom_finish(internal) IS 'aggregate final function';

CREATE FUNCTION bloom_finish_slide(internal) RETURNS bloom
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_finish_slide';
COMMENT ON FUNCTION bloom_finish_slide(internal) IS 'moving aggregate final function';

-- bloom: aggregates

CREATE FUNCTION bloom_union_agg_step(internal, bloom) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_step';
COMMENT ON FUNCTION bloom_union_agg_step(internal, bloom) IS 'aggregate transition function';

CREATE FUNCTION bloom_union_agg_slide_in(internal, bloom) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_slide_in';
COMMENT ON FUNCTION bloom_union_agg_slide_in(internal, bloom)
  IS 'moving aggregate transition function';

CREATE FUNCTION bloom_union_agg_slide_out(internal, bloom) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_union_agg_slide_out';
COMMENT ON FUNCTION bloom_union_agg_slide_out(internal, bloom)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE bloom_union_agg(bloom) (
  STYPE = internal, SSPACE = 4096, SFUNC = bloom_union_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  MSTYPE = internal, MSFUNC = bloom_union_agg_slide_in, MINVFUNC = bloom_union_agg_slide_out,
  MFINALFUNC = bloom_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_union_agg(bloom) IS 'stored sketches merged';

CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible)
  IS 'a filter of the rows'' items, which grows with them';

CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, anycompatible, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible, capacity double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision,
    error_rate double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, anycompatible, double precision, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible, capacity double precision,
    error_rate double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible, double precision, double precision)
  IS 'a sketch of the rows'' items';

-- bloom: answers

CREATE FUNCTION bloom_contains(bloom, item anycompatible) RETURNS boolean
  IMMUTABLE PARALLEL SAFE COST 3 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_contains';
COMMENT ON FUNCTION bloom_contains(bloom, anycompatible)
  IS 'false only for an item that is not there';

CREATE FUNCTION bloom_contains_any(bloom, items anycompatiblearray) RETURNS boolean
  IMMUTABLE PARALLEL SAFE COST 30 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_contains_any';
COMMENT ON FUNCTION bloom_contains_any(bloom, anycompatiblearray)
  IS 'false only if none of the items is there';

CREATE FUNCTION bloom_cardinality(bloom) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_cardinality';
COMMENT ON FUNCTION bloom_cardinality(bloom) IS 'about how many different items';

CREATE FUNCTION bloom_info(bloom, OUT capacity bigint, OUT error_rate double precision,
    OUT family text, OUT form text, OUT items bigint, OUT bytes integer,
    OUT current_error_rate double precision, OUT room bigint, OUT bits bigint, OUT hashes integer)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_info';
COMMENT ON FUNCTION bloom_info(bloom) IS 'parameters, contents, size, error and room';

-- bloom: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(bloom, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = bloom_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(bloom, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(bloom) (
  STYPE = internal, SSPACE = 4096, SFUNC = bloom_union_agg_step, FINALFUNC = bloom_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(bloom)
  IS 'implementation of an aggregate on the coordinator of Citus';

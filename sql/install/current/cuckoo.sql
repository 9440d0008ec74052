-- cuckoo: the type

CREATE TYPE cuckoo;

CREATE FUNCTION cuckoo_in(cstring, oid, integer) RETURNS cuckoo
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_in';
COMMENT ON FUNCTION cuckoo_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION cuckoo_out(cuckoo) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION cuckoo_out(cuckoo) IS 'I/O';

CREATE FUNCTION cuckoo_recv(internal, oid, integer) RETURNS cuckoo
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_recv';
COMMENT ON FUNCTION cuckoo_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION cuckoo_send(cuckoo) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION cuckoo_send(cuckoo) IS 'I/O';

CREATE TYPE cuckoo (
  INPUT = cuckoo_in, OUTPUT = cuckoo_out, RECEIVE = cuckoo_recv, SEND = cuckoo_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE cuckoo IS 'mergeable summary that tells whether an item was seen and not removed';

CREATE FUNCTION cuckoo_from_bytea(bytea) RETURNS cuckoo
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_from_bytea';
COMMENT ON FUNCTION cuckoo_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS cuckoo) WITH FUNCTION cuckoo_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS cuckoo) IS 'validate stored bytes';

CREATE CAST (cuckoo AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (cuckoo AS bytea) IS 'the stored bytes';

-- cuckoo: comparing, which goes by the stored bytes

CREATE FUNCTION cuckoo_eq(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION cuckoo_eq(cuckoo, cuckoo) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_ne(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION cuckoo_ne(cuckoo, cuckoo) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_lt(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION cuckoo_lt(cuckoo, cuckoo) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_lt,
  COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_le(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION cuckoo_le(cuckoo, cuckoo) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_le,
  COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_gt(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION cuckoo_gt(cuckoo, cuckoo) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_gt,
  COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_ge(cuckoo, cuckoo) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION cuckoo_ge(cuckoo, cuckoo) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_ge,
  COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (cuckoo, cuckoo) IS 'compare the stored bytes';

CREATE FUNCTION cuckoo_cmp(cuckoo, cuckoo) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION cuckoo_cmp(cuckoo, cuckoo) IS 'sort support';

CREATE FUNCTION cuckoo_hash(cuckoo) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION cuckoo_hash(cuckoo) IS 'hash support';

CREATE FUNCTION cuckoo_hash_extended(cuckoo, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION cuckoo_hash_extended(cuckoo, bigint) IS 'hash support';

CREATE OPERATOR CLASS cuckoo_ops DEFAULT FOR TYPE cuckoo USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 cuckoo_cmp(cuckoo, cuckoo);
COMMENT ON OPERATOR CLASS cuckoo_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY cuckoo_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS cuckoo_ops DEFAULT FOR TYPE cuckoo USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 cuckoo_hash(cuckoo), FUNCTION 2 cuckoo_hash_extended(cuckoo, bigint);
COMMENT ON OPERATOR CLASS cuckoo_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY cuckoo_ops USING hash IS 'hash the stored bytes';

-- cuckoo: making, changing and merging

CREATE FUNCTION cuckoo_empty(capacity double precision DEFAULT 'infinity',
    error_rate double precision DEFAULT 0.01) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_empty';
COMMENT ON FUNCTION cuckoo_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION cuckoo_add(cuckoo, item anycompatible) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add';
COMMENT ON FUNCTION cuckoo_add(cuckoo, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION cuckoo_add_all(cuckoo, items anycompatiblearray) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_all';
COMMENT ON FUNCTION cuckoo_add_all(cuckoo, anycompatiblearray)
  IS 'the sketch with an array''s items';

CREATE FUNCTION cuckoo_remove(cuckoo, item anycompatible) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_remove';
COMMENT ON FUNCTION cuckoo_remove(cuckoo, anycompatible) IS 'the filter with one copy less';

CREATE FUNCTION cuckoo_remove_all(cuckoo, items anycompatiblearray) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_remove_all';
COMMENT ON FUNCTION cuckoo_remove_all(cuckoo, anycompatiblearray)
  IS 'the filter with one copy less for each of an array''s items';

CREATE FUNCTION cuckoo_union(a cuckoo, b cuckoo) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union';
COMMENT ON FUNCTION cuckoo_union(cuckoo, cuckoo) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = cuckoo, RIGHTARG = cuckoo, FUNCTION = cuckoo_union);
COMMENT ON OPERATOR || (cuckoo, cuckoo) IS 'two sketches merged';

CREATE FUNCTION cuckoo_resize(cuckoo, capacity double precision) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_resize';
COMMENT ON FUNCTION cuckoo_resize(cuckoo, double precision) IS 'the sketch at another size';

CREATE FUNCTION cuckoo_resize(cuckoo, capacity double precision, error_rate double precision)
    RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_resize';
COMMENT ON FUNCTION cuckoo_resize(cuckoo, double precision, double precision)
  IS 'the sketch at another size';

-- cuckoo: what its aggregates share

CREATE FUNCTION cuckoo_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_combine';
COMMENT ON FUNCTION cuckoo_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION cuckoo_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_serialize';
COMMENT ON FUNCTION cuckoo_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION cuckoo_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_deserialize';
COMMENT ON FUNCTION cuckoo_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION cuckoo_finish(internal) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_finish';
COMMENT ON FUNCTION cuckoo_finish(internal) IS 'aggregate final function';

CREATE FUNCTION cuckoo_finish_slide(internal) RETURNS cuckoo
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_finish_slide';
COMMENT ON FUNCTION cuckoo_finish_slide(internal) IS 'moving aggregate final function';

-- cuckoo: aggregates

CREATE FUNCTION cuckoo_union_agg_step(internal, cuckoo) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_step';
COMMENT ON FUNCTION cuckoo_union_agg_step(internal, cuckoo) IS 'aggregate transition function';

CREATE FUNCTION cuckoo_union_agg_slide_in(internal, cuckoo) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_slide_in';
COMMENT ON FUNCTION cuckoo_union_agg_slide_in(internal, cuckoo)
  IS 'moving aggregate transition function';

CREATE FUNCTION cuckoo_union_agg_slide_out(internal, cuckoo) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_union_agg_slide_out';
COMMENT ON FUNCTION cuckoo_union_agg_slide_out(internal, cuckoo)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE cuckoo_union_agg(cuckoo) (
  STYPE = internal, SSPACE = 4096, SFUNC = cuckoo_union_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  MSTYPE = internal, MSFUNC = cuckoo_union_agg_slide_in, MINVFUNC = cuckoo_union_agg_slide_out,
  MFINALFUNC = cuckoo_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_union_agg(cuckoo) IS 'stored sketches merged';

CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(anycompatible)
  IS 'a filter of the rows'' items, which grows with them';

CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, anycompatible, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(anycompatible, double precision)
  IS 'a sketch of the rows'' items';

CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision,
    error_rate double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, anycompatible, double precision, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible, capacity double precision,
    error_rate double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(anycompatible, double precision, double precision)
  IS 'a sketch of the rows'' items';

-- cuckoo: answers

CREATE FUNCTION cuckoo_contains(cuckoo, item anycompatible) RETURNS boolean
  IMMUTABLE PARALLEL SAFE COST 3 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_contains';
COMMENT ON FUNCTION cuckoo_contains(cuckoo, anycompatible)
  IS 'false only for an item that is not there';

CREATE FUNCTION cuckoo_contains_any(cuckoo, items anycompatiblearray) RETURNS boolean
  IMMUTABLE PARALLEL SAFE COST 30 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_contains_any';
COMMENT ON FUNCTION cuckoo_contains_any(cuckoo, anycompatiblearray)
  IS 'false only if none of the items is there';

CREATE FUNCTION cuckoo_copies(cuckoo, item anycompatible) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 3 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_copies';
COMMENT ON FUNCTION cuckoo_copies(cuckoo, anycompatible) IS 'copies of an item, never too few';

CREATE FUNCTION cuckoo_info(cuckoo, OUT capacity bigint, OUT error_rate double precision,
    OUT family text, OUT form text, OUT items bigint, OUT copies bigint, OUT bytes integer,
    OUT current_error_rate double precision, OUT room bigint, OUT slots bigint,
    OUT fingerprint_bits integer)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_info';
COMMENT ON FUNCTION cuckoo_info(cuckoo) IS 'parameters, contents, size, error and room';

-- cuckoo: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(cuckoo, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = cuckoo_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(cuckoo, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(cuckoo) (
  STYPE = internal, SSPACE = 4096, SFUNC = cuckoo_union_agg_step, FINALFUNC = cuckoo_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(cuckoo)
  IS 'implementation of an aggregate on the coordinator of Citus';

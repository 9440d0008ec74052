-- quantiles: the type

CREATE TYPE quantiles;

CREATE FUNCTION quantiles_in(cstring, oid, integer) RETURNS quantiles
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_in';
COMMENT ON FUNCTION quantiles_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION quantiles_out(quantiles) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION quantiles_out(quantiles) IS 'I/O';

CREATE FUNCTION quantiles_recv(internal, oid, integer) RETURNS quantiles
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_recv';
COMMENT ON FUNCTION quantiles_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION quantiles_send(quantiles) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION quantiles_send(quantiles) IS 'I/O';

CREATE TYPE quantiles (
  INPUT = quantiles_in, OUTPUT = quantiles_out, RECEIVE = quantiles_recv, SEND = quantiles_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE quantiles IS 'mergeable summary that tells the percentiles of numbers';

CREATE FUNCTION quantiles_from_bytea(bytea) RETURNS quantiles
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_from_bytea';
COMMENT ON FUNCTION quantiles_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS quantiles) WITH FUNCTION quantiles_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS quantiles) IS 'validate stored bytes';

CREATE CAST (quantiles AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (quantiles AS bytea) IS 'the stored bytes';

-- quantiles: comparing, which goes by the stored bytes

CREATE FUNCTION quantiles_eq(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteaeq';
COMMENT ON FUNCTION quantiles_eq(quantiles, quantiles) IS 'implementation of the = operator';

CREATE OPERATOR = (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_eq,
  COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES);
COMMENT ON OPERATOR = (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_ne(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteane';
COMMENT ON FUNCTION quantiles_ne(quantiles, quantiles) IS 'implementation of the <> operator';

CREATE OPERATOR <> (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_ne,
  COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel);
COMMENT ON OPERATOR <> (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_lt(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'bytealt';
COMMENT ON FUNCTION quantiles_lt(quantiles, quantiles) IS 'implementation of the < operator';

CREATE OPERATOR < (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_lt,
  COMMUTATOR = >, NEGATOR = >=);
COMMENT ON OPERATOR < (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_le(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteale';
COMMENT ON FUNCTION quantiles_le(quantiles, quantiles) IS 'implementation of the <= operator';

CREATE OPERATOR <= (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_le,
  COMMUTATOR = >=, NEGATOR = >);
COMMENT ON OPERATOR <= (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_gt(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteagt';
COMMENT ON FUNCTION quantiles_gt(quantiles, quantiles) IS 'implementation of the > operator';

CREATE OPERATOR > (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_gt,
  COMMUTATOR = <, NEGATOR = <=);
COMMENT ON OPERATOR > (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_ge(quantiles, quantiles) RETURNS boolean
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteage';
COMMENT ON FUNCTION quantiles_ge(quantiles, quantiles) IS 'implementation of the >= operator';

CREATE OPERATOR >= (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_ge,
  COMMUTATOR = <=, NEGATOR = <);
COMMENT ON OPERATOR >= (quantiles, quantiles) IS 'compare the stored bytes';

CREATE FUNCTION quantiles_cmp(quantiles, quantiles) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteacmp';
COMMENT ON FUNCTION quantiles_cmp(quantiles, quantiles) IS 'sort support';

CREATE FUNCTION quantiles_hash(quantiles) RETURNS integer
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlena';
COMMENT ON FUNCTION quantiles_hash(quantiles) IS 'hash support';

CREATE FUNCTION quantiles_hash_extended(quantiles, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION quantiles_hash_extended(quantiles, bigint) IS 'hash support';

CREATE OPERATOR CLASS quantiles_ops DEFAULT FOR TYPE quantiles USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 quantiles_cmp(quantiles, quantiles);
COMMENT ON OPERATOR CLASS quantiles_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY quantiles_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS quantiles_ops DEFAULT FOR TYPE quantiles USING hash AS
  OPERATOR 1 =,
  FUNCTION 1 quantiles_hash(quantiles), FUNCTION 2 quantiles_hash_extended(quantiles, bigint);
COMMENT ON OPERATOR CLASS quantiles_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY quantiles_ops USING hash IS 'hash the stored bytes';

-- quantiles: making, changing and merging

CREATE FUNCTION quantiles_empty(buckets integer DEFAULT 1024) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_empty';
COMMENT ON FUNCTION quantiles_empty(integer) IS 'an empty sketch';

CREATE FUNCTION quantiles_add(quantiles, value double precision) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add';
COMMENT ON FUNCTION quantiles_add(quantiles, double precision) IS 'the sketch with one more value';

CREATE FUNCTION quantiles_add(quantiles, value double precision, weight bigint) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add';
COMMENT ON FUNCTION quantiles_add(quantiles, double precision, bigint)
  IS 'the sketch with a weighted value';

CREATE FUNCTION quantiles_add_all(quantiles, items double precision[]) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_all';
COMMENT ON FUNCTION quantiles_add_all(quantiles, double precision[])
  IS 'the sketch with an array''s values';

CREATE FUNCTION quantiles_union(a quantiles, b quantiles) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union';
COMMENT ON FUNCTION quantiles_union(quantiles, quantiles) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_union);
COMMENT ON OPERATOR || (quantiles, quantiles) IS 'two sketches merged';

CREATE FUNCTION quantiles_resize(quantiles, buckets integer) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_resize';
COMMENT ON FUNCTION quantiles_resize(quantiles, integer) IS 'the sketch at another size';

-- quantiles: what its aggregates share

CREATE FUNCTION quantiles_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_combine';
COMMENT ON FUNCTION quantiles_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION quantiles_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_serialize';
COMMENT ON FUNCTION quantiles_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION quantiles_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_deserialize';
COMMENT ON FUNCTION quantiles_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION quantiles_finish(internal) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_finish';
COMMENT ON FUNCTION quantiles_finish(internal) IS 'aggregate final function';

CREATE FUNCTION quantiles_finish_slide(internal) RETURNS quantiles
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_finish_slide';
COMMENT ON FUNCTION quantiles_finish_slide(internal) IS 'moving aggregate final function';

-- quantiles: aggregates

CREATE FUNCTION quantiles_union_agg_step(internal, quantiles) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_step';
COMMENT ON FUNCTION quantiles_union_agg_step(internal, quantiles)
  IS 'aggregate transition function';

CREATE FUNCTION quantiles_union_agg_slide_in(internal, quantiles) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 200
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_slide_in';
COMMENT ON FUNCTION quantiles_union_agg_slide_in(internal, quantiles)
  IS 'moving aggregate transition function';

CREATE FUNCTION quantiles_union_agg_slide_out(internal, quantiles) RETURNS internal
  IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_slide_out';
COMMENT ON FUNCTION quantiles_union_agg_slide_out(internal, quantiles)
  IS 'moving aggregate inverse function';

CREATE AGGREGATE quantiles_union_agg(quantiles) (
  STYPE = internal, SSPACE = 4096, SFUNC = quantiles_union_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize,
  MSTYPE = internal, MSFUNC = quantiles_union_agg_slide_in,
  MINVFUNC = quantiles_union_agg_slide_out, MFINALFUNC = quantiles_finish_slide,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_union_agg(quantiles) IS 'stored sketches merged';

CREATE FUNCTION quantiles_add_agg_step(internal, value double precision) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_agg_step';
COMMENT ON FUNCTION quantiles_add_agg_step(internal, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_add_agg(value double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_add_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_add_agg(double precision) IS 'a sketch of the rows'' values';

CREATE FUNCTION quantiles_add_agg_step(internal, value double precision, buckets integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_agg_step';
COMMENT ON FUNCTION quantiles_add_agg_step(internal, double precision, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_add_agg(value double precision, buckets integer) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_add_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_add_agg(double precision, integer)
  IS 'a sketch of the rows'' values';

CREATE FUNCTION quantiles_weighted_agg_step(internal, value double precision, weight bigint)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_weighted_agg_step';
COMMENT ON FUNCTION quantiles_weighted_agg_step(internal, double precision, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_weighted_agg(value double precision, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_weighted_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_weighted_agg(double precision, bigint)
  IS 'a sketch of the rows'' weighted values';

CREATE FUNCTION quantiles_weighted_agg_step(internal, value double precision, weight bigint,
    buckets integer) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_weighted_agg_step';
COMMENT ON FUNCTION quantiles_weighted_agg_step(internal, double precision, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_weighted_agg(value double precision, weight bigint, buckets integer) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_weighted_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_weighted_agg(double precision, bigint, integer)
  IS 'a sketch of the rows'' weighted values';

-- quantiles: answers

CREATE FUNCTION quantiles_at(quantiles, fraction double precision) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_at';
COMMENT ON FUNCTION quantiles_at(quantiles, double precision) IS 'the value at a fraction';

CREATE FUNCTION quantiles_at(quantiles, fractions double precision[]) RETURNS double precision[]
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_at_each';
COMMENT ON FUNCTION quantiles_at(quantiles, double precision[]) IS 'the value at each fraction';

CREATE FUNCTION quantiles_bounds(quantiles, fraction double precision,
    OUT lower_bound double precision, OUT estimate double precision,
    OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_bounds';
COMMENT ON FUNCTION quantiles_bounds(quantiles, double precision)
  IS 'the value at a fraction, with bounds';

CREATE FUNCTION quantiles_rank(quantiles, value double precision) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_rank';
COMMENT ON FUNCTION quantiles_rank(quantiles, double precision)
  IS 'the share of values at or below one';

CREATE FUNCTION quantiles_rank_bounds(quantiles, value double precision,
    OUT lower_bound double precision, OUT estimate double precision,
    OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_rank_bounds';
COMMENT ON FUNCTION quantiles_rank_bounds(quantiles, double precision)
  IS 'the share of values at or below one, with bounds';

CREATE FUNCTION quantiles_avg(quantiles, from_fraction double precision DEFAULT 0,
    to_fraction double precision DEFAULT 1) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_avg';
COMMENT ON FUNCTION quantiles_avg(quantiles, double precision, double precision)
  IS 'the mean of the values between two fractions';

CREATE FUNCTION quantiles_distance(a quantiles, b quantiles, OUT lower_bound double precision,
    OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_distance';
COMMENT ON FUNCTION quantiles_distance(quantiles, quantiles)
  IS 'the Kolmogorov-Smirnov distance, with bounds';

CREATE FUNCTION quantiles_histogram(quantiles, bars integer DEFAULT 20)
  RETURNS TABLE (low double precision, high double precision, count bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 ROWS 20 SUPPORT sketch_list_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_histogram';
COMMENT ON FUNCTION quantiles_histogram(quantiles, integer) IS 'bars of equal width, for a chart';

-- A second argument with no type must mean bars, and the server can't choose between a number and
-- an array for it. It does prefer the function that takes the first argument's own type, so the
-- other forms take a domain.
CREATE DOMAIN quantiles_argument AS quantiles;
COMMENT ON DOMAIN quantiles_argument IS 'a quantiles, where it is passed with the edges of bars';

CREATE FUNCTION quantiles_histogram(quantiles_argument, edges double precision[])
  RETURNS TABLE (low double precision, high double precision, count bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 ROWS 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_histogram_between';
COMMENT ON FUNCTION quantiles_histogram(quantiles_argument, double precision[])
  IS 'bars between given edges, for a chart';

-- If neither argument has a type, the server prefers the function that takes text.
CREATE FUNCTION quantiles_histogram(quantiles_argument, text)
  RETURNS TABLE (low double precision, high double precision, count bigint)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 ROWS 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_histogram_untyped';
COMMENT ON FUNCTION quantiles_histogram(quantiles_argument, text)
  IS 'bars of equal width, where neither argument has a type';

CREATE FUNCTION quantiles_total(quantiles) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE COST 10
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_total';
COMMENT ON FUNCTION quantiles_total(quantiles) IS 'the total weight';

CREATE FUNCTION quantiles_info(quantiles, OUT buckets integer, OUT form text, OUT total bigint,
    OUT used integer, OUT bytes integer, OUT relative_error double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_info';
COMMENT ON FUNCTION quantiles_info(quantiles) IS 'parameters, contents, size and error';

-- quantiles: the stand-ins for percentile_cont and percentile_disc

CREATE FUNCTION quantiles_percentile_cont(quantiles, fraction double precision,
    descending boolean) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_cont';
COMMENT ON FUNCTION quantiles_percentile_cont(quantiles, double precision, boolean)
  IS 'implementation of an approximate percentile_cont';

CREATE FUNCTION quantiles_percentile_cont(quantiles, fractions double precision[],
    descending boolean) RETURNS double precision[]
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_cont_each';
COMMENT ON FUNCTION quantiles_percentile_cont(quantiles, double precision[], boolean)
  IS 'implementation of an approximate percentile_cont';

CREATE FUNCTION quantiles_percentile_disc(quantiles, fraction double precision,
    descending boolean) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_disc';
COMMENT ON FUNCTION quantiles_percentile_disc(quantiles, double precision, boolean)
  IS 'implementation of an approximate percentile_disc';

CREATE FUNCTION quantiles_percentile_disc(quantiles, fractions double precision[],
    descending boolean) RETURNS double precision[]
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_disc_each';
COMMENT ON FUNCTION quantiles_percentile_disc(quantiles, double precision[], boolean)
  IS 'implementation of an approximate percentile_disc';

CREATE FUNCTION quantiles_percentile_disc(quantiles, fraction double precision,
    descending boolean, excesses quantiles) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_disc_bigint';
COMMENT ON FUNCTION quantiles_percentile_disc(quantiles, double precision, boolean, quantiles)
  IS 'implementation of an approximate percentile_disc';

CREATE FUNCTION quantiles_percentile_disc(quantiles, fractions double precision[],
    descending boolean, excesses quantiles) RETURNS bigint[]
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_percentile_disc_bigint_each';
COMMENT ON FUNCTION quantiles_percentile_disc(quantiles, double precision[], boolean, quantiles)
  IS 'implementation of an approximate percentile_disc';

CREATE FUNCTION quantiles_excess(bigint) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_excess';
COMMENT ON FUNCTION quantiles_excess(bigint)
  IS 'implementation of an approximate percentile_disc, for values that a double would round';

-- quantiles: a column of a sketch index

CREATE FUNCTION quantiles_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_index_options';
COMMENT ON FUNCTION quantiles_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS quantiles_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 quantiles_index_options(internal);
COMMENT ON OPERATOR CLASS quantiles_ops USING sketch IS 'keep a quantiles of the values';
COMMENT ON OPERATOR FAMILY quantiles_ops USING sketch IS 'keep a quantiles of the values';

-- quantiles: its aggregates under the names that Citus runs on its workers

CREATE AGGREGATE topn_add_agg(quantiles, needs_sketch_3, VARIADIC "any") (
  STYPE = internal, SFUNC = sketch_disguised_step, FINALFUNC = quantiles_finish, PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_add_agg(quantiles, needs_sketch_3, "any")
  IS 'implementation of an aggregate on the workers of Citus';

CREATE AGGREGATE topn_union_agg(quantiles) (
  STYPE = internal, SSPACE = 4096, SFUNC = quantiles_union_agg_step, FINALFUNC = quantiles_finish,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE topn_union_agg(quantiles)
  IS 'implementation of an aggregate on the coordinator of Citus';

\echo Use "ALTER EXTENSION sketch UPDATE" to load this file. \quit

COMMENT ON EXTENSION sketch
  IS 'mergeable summaries (hll, sample, topk, cms, quantiles, bloom, cuckoo) and an index that keeps them';

-- With this support, a connection's first query also decodes a fixed sketch only once.
ALTER FUNCTION quantiles_at(quantiles, double precision) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_at(quantiles, double precision[]) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_bounds(quantiles, double precision) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_rank(quantiles, double precision) SUPPORT sketch_probe_support;

CREATE FUNCTION quantiles_rank_bounds(quantiles, value double precision,
    OUT lower_bound double precision, OUT estimate double precision,
    OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 1000 SUPPORT sketch_probe_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_rank_bounds';
COMMENT ON FUNCTION quantiles_rank_bounds(quantiles, double precision)
  IS 'the share of values at or below one, with bounds';

COMMENT ON FUNCTION hll_log2m(hll) IS 'the base-2 logarithm of the number of registers';

-- Over no rows, these aggregates give an empty sketch of their own hash scheme.
CREATE FUNCTION hll_datasketches_finish(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_finish';
COMMENT ON FUNCTION hll_datasketches_finish(internal) IS 'aggregate final function';

CREATE OR REPLACE AGGREGATE hll_datasketches_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step,
  FINALFUNC = hll_datasketches_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);

CREATE OR REPLACE AGGREGATE hll_datasketches_agg(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step,
  FINALFUNC = hll_datasketches_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);

CREATE FUNCTION hll_redis_finish(internal) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_redis_finish';
COMMENT ON FUNCTION hll_redis_finish(internal) IS 'aggregate final function';

CREATE OR REPLACE AGGREGATE hll_redis_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_redis_agg_step, FINALFUNC = hll_redis_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);

-- hll_untyped: the type of an item that is a literal or a parameter with no type of its own
--
-- For such an argument the server prefers a function that takes a type of the string category. No
-- other type converts to this one unasked, so these functions get no other items.

CREATE TYPE hll_untyped;

CREATE FUNCTION hll_untyped_in(cstring) RETURNS hll_untyped
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_untyped_in';
COMMENT ON FUNCTION hll_untyped_in(cstring) IS 'I/O';

CREATE FUNCTION hll_untyped_out(hll_untyped) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textout';
COMMENT ON FUNCTION hll_untyped_out(hll_untyped) IS 'I/O';

CREATE FUNCTION hll_untyped_recv(internal) RETURNS hll_untyped
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textrecv';
COMMENT ON FUNCTION hll_untyped_recv(internal) IS 'I/O';

CREATE FUNCTION hll_untyped_send(hll_untyped) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textsend';
COMMENT ON FUNCTION hll_untyped_send(hll_untyped) IS 'I/O';

CREATE TYPE hll_untyped (
  INPUT = hll_untyped_in, OUTPUT = hll_untyped_out,
  RECEIVE = hll_untyped_recv, SEND = hll_untyped_send,
  LIKE = pg_catalog.text, CATEGORY = 'S', COLLATABLE = true
);
COMMENT ON TYPE hll_untyped IS 'an item that was given with no type';

CREATE CAST (hll_untyped AS text) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (hll_untyped AS text) IS 'use the same parameter again as text';

CREATE FUNCTION hll_add(hll, item hll_untyped) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add';
COMMENT ON FUNCTION hll_add(hll, hll_untyped) IS 'the sketch with one more item';

CREATE AGGREGATE hll_add_agg(item hll_untyped) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped) IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer) IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer)
  IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer, expthresh bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer, bigint)
  IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer, expthresh bigint,
    sparseon integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer, bigint, integer)
  IS 'a sketch of the rows'' items';

-- The index

CREATE FUNCTION sketch_index_handler(internal) RETURNS index_am_handler
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_index_handler';
COMMENT ON FUNCTION sketch_index_handler(internal) IS 'index access method handler';
CREATE ACCESS METHOD sketch TYPE INDEX HANDLER sketch_index_handler;
COMMENT ON ACCESS METHOD sketch IS 'sketches and sums for ranges of a table''s pages';

CREATE FUNCTION sketch_key_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_key_index_options';
COMMENT ON FUNCTION sketch_key_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS key_ops DEFAULT FOR TYPE anyelement USING sketch AS
  FUNCTION 1 sketch_key_index_options(internal);
COMMENT ON OPERATOR CLASS key_ops USING sketch IS 'a key to filter and group by';
COMMENT ON OPERATOR FAMILY key_ops USING sketch IS 'a key to filter and group by';

CREATE FUNCTION sketch_sum_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_sum_index_options';
COMMENT ON FUNCTION sketch_sum_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS sum_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 sketch_sum_index_options(internal);
COMMENT ON OPERATOR CLASS sum_ops USING sketch IS 'count, sum, avg, min and max';
COMMENT ON OPERATOR FAMILY sum_ops USING sketch IS 'count, sum, avg, min and max';

CREATE FUNCTION sketch_index_info(index regclass, OUT bytes bigint, OUT coverage double precision,
    OUT table_pages bigint, OUT summarized_pages bigint, OUT entries bigint)
  STRICT VOLATILE PARALLEL RESTRICTED COST 10000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_index_info';
COMMENT ON FUNCTION sketch_index_info(regclass)
  IS 'an index''s size, and the share of its table that it covers';

-- cms: a column of a sketch index

CREATE FUNCTION cms_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_index_options';
COMMENT ON FUNCTION cms_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS cms_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 cms_index_options(internal);
COMMENT ON OPERATOR CLASS cms_ops USING sketch IS 'keep a cms of the values';
COMMENT ON OPERATOR FAMILY cms_ops USING sketch IS 'keep a cms of the values';

-- hll: a column of a sketch index

CREATE FUNCTION hll_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_index_options';
COMMENT ON FUNCTION hll_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS hll_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 hll_index_options(internal);
COMMENT ON OPERATOR CLASS hll_ops USING sketch IS 'keep an hll of the values';
COMMENT ON OPERATOR FAMILY hll_ops USING sketch IS 'keep an hll of the values';

-- quantiles: a column of a sketch index

CREATE FUNCTION quantiles_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_index_options';
COMMENT ON FUNCTION quantiles_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS quantiles_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 quantiles_index_options(internal);
COMMENT ON OPERATOR CLASS quantiles_ops USING sketch IS 'keep a quantiles of the values';
COMMENT ON OPERATOR FAMILY quantiles_ops USING sketch IS 'keep a quantiles of the values';

-- topk: a column of a sketch index

CREATE FUNCTION topk_index_options(internal) RETURNS void
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_index_options';
COMMENT ON FUNCTION topk_index_options(internal) IS 'options of an operator class';
CREATE OPERATOR CLASS topk_ops FOR TYPE anyelement USING sketch AS
  FUNCTION 1 topk_index_options(internal);
COMMENT ON OPERATOR CLASS topk_ops USING sketch IS 'keep a topk of the values';
COMMENT ON OPERATOR FAMILY topk_ops USING sketch IS 'keep a topk of the values';

-- quantiles: more answers

CREATE FUNCTION quantiles_avg(quantiles, from_fraction double precision DEFAULT 0,
    to_fraction double precision DEFAULT 1) RETURNS double precision
  STRICT IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_avg';
COMMENT ON FUNCTION quantiles_avg(quantiles, double precision, double precision)
  IS 'the mean of the values between two fractions';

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

CREATE FUNCTION quantiles_distance(a quantiles, b quantiles, OUT lower_bound double precision,
    OUT estimate double precision, OUT upper_bound double precision)
  STRICT IMMUTABLE PARALLEL SAFE COST 2000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_distance';
COMMENT ON FUNCTION quantiles_distance(quantiles, quantiles)
  IS 'the Kolmogorov-Smirnov distance, with bounds';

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

-- Shards

CREATE FUNCTION hll_count_of(hll) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_of';
COMMENT ON FUNCTION hll_count_of(hll) IS 'implementation of hll_count over shards';

CREATE FUNCTION hll_count_of(hll, log2m integer) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 100
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_of';
COMMENT ON FUNCTION hll_count_of(hll, integer) IS 'implementation of hll_count over shards';

CREATE FUNCTION topk_cut(topk, k integer, capacity integer) RETURNS topk
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_cut';
COMMENT ON FUNCTION topk_cut(topk, integer, integer)
  IS 'implementation of an aggregate with a capacity over shards';

-- Citus

-- A worker with an older release lacks this type, and its error then says what it needs.
CREATE DOMAIN needs_sketch_3 AS text;
COMMENT ON DOMAIN needs_sketch_3 IS 'the name of an aggregate that Citus sends to its workers';

CREATE FUNCTION sketch_disguised_step(internal, anyelement, needs_sketch_3, VARIADIC "any")
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 5 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_disguised_step';
COMMENT ON FUNCTION sketch_disguised_step(internal, anyelement, needs_sketch_3, "any")
  IS 'aggregate transition function';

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

\echo Use "ALTER EXTENSION sketch UPDATE" to load this file. \quit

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

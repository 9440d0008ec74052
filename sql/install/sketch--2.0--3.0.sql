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

-- sketch.approximate_count_distinct puts this aggregate in the place of count(DISTINCT).
CREATE FUNCTION hll_count_distinct_step(internal, item anycompatible, log2m integer)
    RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 2 SUPPORT sketch_aggregate_support
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_distinct_step';
COMMENT ON FUNCTION hll_count_distinct_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE FUNCTION hll_count_distinct_combine(internal, internal) RETURNS internal
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_distinct_combine';
COMMENT ON FUNCTION hll_count_distinct_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION hll_count_distinct_serialize(internal) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_distinct_serialize';
COMMENT ON FUNCTION hll_count_distinct_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION hll_count_distinct_deserialize(bytea, internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_distinct_deserialize';
COMMENT ON FUNCTION hll_count_distinct_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION hll_count_distinct_finish(internal) RETURNS bigint
  IMMUTABLE PARALLEL SAFE COST 20
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_distinct_finish';
COMMENT ON FUNCTION hll_count_distinct_finish(internal) IS 'aggregate final function';

CREATE AGGREGATE hll_count_distinct(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 256, SFUNC = hll_count_distinct_step,
  FINALFUNC = hll_count_distinct_finish, COMBINEFUNC = hll_count_distinct_combine,
  SERIALFUNC = hll_count_distinct_serialize, DESERIALFUNC = hll_count_distinct_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_count_distinct(anycompatible, integer)
  IS 'how many different items, and never more than count(item)';

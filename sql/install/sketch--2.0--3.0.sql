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

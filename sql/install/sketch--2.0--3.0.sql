\echo Use "ALTER EXTENSION sketch UPDATE" to load this file. \quit

-- With this support, a connection's first query also decodes a fixed sketch only once.
ALTER FUNCTION quantiles_at(quantiles, double precision) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_at(quantiles, double precision[]) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_bounds(quantiles, double precision) SUPPORT sketch_probe_support;
ALTER FUNCTION quantiles_rank(quantiles, double precision) SUPPORT sketch_probe_support;

COMMENT ON FUNCTION hll_log2m(hll) IS 'the base-2 logarithm of the number of registers';

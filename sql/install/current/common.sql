\echo Use "CREATE EXTENSION sketch" to load this file. \quit

-- The script of a fresh installation is this file, followed by one file for each type.
--
-- A function's COST is in units of about 10 ns, for a sketch of the default size. One that takes no
-- longer than a built-in operator keeps the cost of 1.

-- Planner support

CREATE FUNCTION sketch_probe_support(internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_probe_support';
COMMENT ON FUNCTION sketch_probe_support(internal) IS 'planner support for a probe';

CREATE FUNCTION sketch_list_support(internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_list_support';
COMMENT ON FUNCTION sketch_list_support(internal) IS 'planner support for a list of n items';

CREATE FUNCTION sketch_aggregate_support(internal) RETURNS internal
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_aggregate_support';
COMMENT ON FUNCTION sketch_aggregate_support(internal)
  IS 'planner support for a transition function';

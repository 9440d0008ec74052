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

\echo Use "ALTER EXTENSION sketch UPDATE" to load this file. \quit

-- Seeded hashes, which hash partitioning needs

CREATE FUNCTION hll_hash_extended(hll, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION hll_hash_extended(hll, bigint) IS 'hash support';
ALTER OPERATOR FAMILY hll_ops USING hash ADD FUNCTION 2 hll_hash_extended(hll, bigint);

CREATE FUNCTION bloom_hash_extended(bloom, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION bloom_hash_extended(bloom, bigint) IS 'hash support';
ALTER OPERATOR FAMILY bloom_ops USING hash ADD FUNCTION 2 bloom_hash_extended(bloom, bigint);

CREATE FUNCTION cuckoo_hash_extended(cuckoo, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION cuckoo_hash_extended(cuckoo, bigint) IS 'hash support';
ALTER OPERATOR FAMILY cuckoo_ops USING hash ADD FUNCTION 2 cuckoo_hash_extended(cuckoo, bigint);

CREATE FUNCTION cms_hash_extended(cms, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION cms_hash_extended(cms, bigint) IS 'hash support';
ALTER OPERATOR FAMILY cms_ops USING hash ADD FUNCTION 2 cms_hash_extended(cms, bigint);

CREATE FUNCTION topk_hash_extended(topk, bigint) RETURNS bigint
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION topk_hash_extended(topk, bigint) IS 'hash support';
ALTER OPERATOR FAMILY topk_ops USING hash ADD FUNCTION 2 topk_hash_extended(topk, bigint);

-- Resizing. A parameter that is left out stays as it is.

COMMENT ON FUNCTION hll_resize(hll, integer) IS 'the sketch at another size';

CREATE FUNCTION bloom_resize(bloom, capacity double precision) RETURNS bloom COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_resize';
COMMENT ON FUNCTION bloom_resize(bloom, double precision) IS 'the sketch at another size';

CREATE FUNCTION bloom_resize(bloom, capacity double precision, error_rate double precision) RETURNS
  bloom COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_resize';
COMMENT ON FUNCTION bloom_resize(bloom, double precision, double precision)
  IS 'the sketch at another size';

CREATE FUNCTION cuckoo_resize(cuckoo, capacity double precision) RETURNS cuckoo COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_resize';
COMMENT ON FUNCTION cuckoo_resize(cuckoo, double precision) IS 'the sketch at another size';

CREATE FUNCTION cuckoo_resize(cuckoo, capacity double precision, error_rate double precision)
  RETURNS cuckoo COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_resize';
COMMENT ON FUNCTION cuckoo_resize(cuckoo, double precision, double precision)
  IS 'the sketch at another size';

CREATE FUNCTION cms_resize(cms, epsilon double precision) RETURNS cms COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision) IS 'the sketch at another size';

CREATE FUNCTION cms_resize(cms, epsilon double precision, delta double precision) RETURNS cms COST
  1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision, double precision)
  IS 'the sketch at another size';

CREATE FUNCTION cms_resize(cms, epsilon double precision, delta double precision, k integer) RETURNS
  cms COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cms_resize';
COMMENT ON FUNCTION cms_resize(cms, double precision, double precision, integer)
  IS 'the sketch at another size';

CREATE FUNCTION topk_resize(topk, k integer) RETURNS topk COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_resize';
COMMENT ON FUNCTION topk_resize(topk, integer) IS 'the sketch at another size';

CREATE FUNCTION topk_resize(topk, k integer, capacity integer) RETURNS topk COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_resize';
COMMENT ON FUNCTION topk_resize(topk, integer, integer) IS 'the sketch at another size';

-- Planner support

CREATE FUNCTION sketch_probe_support(internal) RETURNS internal STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_probe_support';
COMMENT ON FUNCTION sketch_probe_support(internal) IS 'planner support for a probe';

CREATE FUNCTION sketch_list_support(internal) RETURNS internal STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_list_support';
COMMENT ON FUNCTION sketch_list_support(internal) IS 'planner support for a list of n items';

CREATE FUNCTION sketch_aggregate_support(internal) RETURNS internal STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_aggregate_support';
COMMENT ON FUNCTION sketch_aggregate_support(internal)
  IS 'planner support for a transition function';

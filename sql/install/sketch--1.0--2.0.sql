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

ALTER FUNCTION hll_resize(hll, integer) CALLED ON NULL INPUT;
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

-- Filters with no capacity

CREATE FUNCTION bloom_add_agg_step(internal, item anycompatible) RETURNS internal COST 2 SUPPORT
  sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_add_agg_step';
COMMENT ON FUNCTION bloom_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE bloom_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = bloom_add_agg_step, FINALFUNC = bloom_finish,
  COMBINEFUNC = bloom_combine, SERIALFUNC = bloom_serialize, DESERIALFUNC = bloom_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE bloom_add_agg(anycompatible)
  IS 'a filter of the rows'' items, which grows with them';

CREATE OR REPLACE FUNCTION bloom_empty(capacity double precision DEFAULT 'infinity',
  error_rate double precision DEFAULT 0.01) RETURNS bloom COST 10
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_empty';
COMMENT ON FUNCTION bloom_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION bloom_contains_any(bloom, items anycompatiblearray) RETURNS boolean COST 30 SUPPORT
  sketch_probe_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_bloom_contains_any';
COMMENT ON FUNCTION bloom_contains_any(bloom, anycompatiblearray)
  IS 'false only if none of the items is there';

CREATE FUNCTION cuckoo_add_agg_step(internal, item anycompatible) RETURNS internal COST 2 SUPPORT
  sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_add_agg_step';
COMMENT ON FUNCTION cuckoo_add_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE cuckoo_add_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = cuckoo_add_agg_step, FINALFUNC = cuckoo_finish,
  COMBINEFUNC = cuckoo_combine, SERIALFUNC = cuckoo_serialize, DESERIALFUNC = cuckoo_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE cuckoo_add_agg(anycompatible)
  IS 'a filter of the rows'' items, which grows with them';

CREATE OR REPLACE FUNCTION cuckoo_empty(capacity double precision DEFAULT 'infinity',
  error_rate double precision DEFAULT 0.01) RETURNS cuckoo COST 10
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_empty';
COMMENT ON FUNCTION cuckoo_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION cuckoo_contains_any(cuckoo, items anycompatiblearray) RETURNS boolean COST 30
  SUPPORT sketch_probe_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_cuckoo_contains_any';
COMMENT ON FUNCTION cuckoo_contains_any(cuckoo, anycompatiblearray)
  IS 'false only if none of the items is there';

-- Funnels, audiences, alerts and changes

CREATE FUNCTION hll_overlap(all_of hll[], none_of hll DEFAULT NULL, confidence double precision
  DEFAULT 0.95, OUT lower_bound double precision, OUT estimate double precision,
  OUT upper_bound double precision) COST 30000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_overlap';
COMMENT ON FUNCTION hll_overlap(hll[], hll, double precision)
  IS 'how many items are in all of some sketches and not in another, with bounds';

CREATE FUNCTION hll_funnel(steps hll[], confidence double precision DEFAULT 0.95) RETURNS TABLE
  (step integer, lower_bound double precision, estimate double precision,
  upper_bound double precision) COST 50000 ROWS 4 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_funnel';
COMMENT ON FUNCTION hll_funnel(hll[], double precision)
  IS 'how many items are in the first step, the first two, and so on';

CREATE FUNCTION topk_above(topk, share double precision) RETURNS TABLE (rank integer, item text,
  estimate bigint, lower_bound bigint, upper_bound bigint, guaranteed boolean) COST 2000 ROWS 10
  STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_above';
COMMENT ON FUNCTION topk_above(topk, double precision)
  IS 'every item that may have more than a share of the total';

CREATE FUNCTION topk_changes(before topk, after topk) RETURNS TABLE (item text, change bigint,
  lower_bound bigint, upper_bound bigint) COST 4000 ROWS 10
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_changes';
COMMENT ON FUNCTION topk_changes(topk, topk) IS 'the k items whose counts have changed most';

CREATE FUNCTION topk_changes(before topk, after topk, n integer) RETURNS TABLE (item text,
  change bigint, lower_bound bigint, upper_bound bigint) COST 4000 ROWS 10 SUPPORT
  sketch_list_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_topk_changes';
COMMENT ON FUNCTION topk_changes(topk, topk, integer)
  IS 'the n items whose counts have changed most';

-- quantiles: the type

CREATE TYPE quantiles;

CREATE FUNCTION quantiles_in(cstring, oid, integer) RETURNS quantiles COST 2000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_in';
COMMENT ON FUNCTION quantiles_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION quantiles_out(quantiles) RETURNS cstring COST 100 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION quantiles_out(quantiles) IS 'I/O';

CREATE FUNCTION quantiles_recv(internal, oid, integer) RETURNS quantiles COST 2000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_recv';
COMMENT ON FUNCTION quantiles_recv(internal, oid, integer) IS 'I/O';

CREATE FUNCTION quantiles_send(quantiles) RETURNS bytea STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'byteasend';
COMMENT ON FUNCTION quantiles_send(quantiles) IS 'I/O';

CREATE TYPE quantiles (
  INPUT = quantiles_in, OUTPUT = quantiles_out, RECEIVE = quantiles_recv, SEND = quantiles_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE quantiles IS 'mergeable summary that tells the percentiles of numbers';

CREATE FUNCTION quantiles_from_bytea(bytea) RETURNS quantiles COST 2000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_from_bytea';
COMMENT ON FUNCTION quantiles_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS quantiles) WITH FUNCTION quantiles_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS quantiles) IS 'validate stored bytes';

CREATE CAST (quantiles AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (quantiles AS bytea) IS 'the stored bytes';

-- quantiles: sketches compare as their bytes do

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

CREATE FUNCTION quantiles_hash_extended(quantiles, bigint) RETURNS bigint STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'hashvarlenaextended';
COMMENT ON FUNCTION quantiles_hash_extended(quantiles, bigint) IS 'hash support';

CREATE OPERATOR CLASS quantiles_ops DEFAULT FOR TYPE quantiles USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 quantiles_cmp(quantiles, quantiles);
COMMENT ON OPERATOR CLASS quantiles_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY quantiles_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS quantiles_ops DEFAULT FOR TYPE quantiles USING hash AS
  OPERATOR 1 =, FUNCTION 1 quantiles_hash(quantiles),
  FUNCTION 2 quantiles_hash_extended(quantiles, bigint);
COMMENT ON OPERATOR CLASS quantiles_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY quantiles_ops USING hash IS 'hash the stored bytes';

-- quantiles: adding and merging

CREATE FUNCTION quantiles_empty(buckets integer DEFAULT 1024) RETURNS quantiles COST 10
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_empty';
COMMENT ON FUNCTION quantiles_empty(integer) IS 'an empty sketch';

CREATE FUNCTION quantiles_add(quantiles, value double precision) RETURNS quantiles COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add';
COMMENT ON FUNCTION quantiles_add(quantiles, double precision) IS 'the sketch with one more value';

CREATE FUNCTION quantiles_add(quantiles, value double precision, weight bigint) RETURNS quantiles
  COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add';
COMMENT ON FUNCTION quantiles_add(quantiles, double precision, bigint)
  IS 'the sketch with a weighted value';

CREATE FUNCTION quantiles_add_all(quantiles, items double precision[]) RETURNS quantiles COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_all';
COMMENT ON FUNCTION quantiles_add_all(quantiles, double precision[])
  IS 'the sketch with an array''s values';

CREATE FUNCTION quantiles_union(a quantiles, b quantiles) RETURNS quantiles COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union';
COMMENT ON FUNCTION quantiles_union(quantiles, quantiles) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = quantiles, RIGHTARG = quantiles, FUNCTION = quantiles_union);
COMMENT ON OPERATOR || (quantiles, quantiles) IS 'two sketches merged';

CREATE FUNCTION quantiles_resize(quantiles, buckets integer) RETURNS quantiles COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_resize';
COMMENT ON FUNCTION quantiles_resize(quantiles, integer) IS 'the sketch at another size';

-- quantiles: aggregates

CREATE FUNCTION quantiles_combine(internal, internal) RETURNS internal COST 20
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_combine';
COMMENT ON FUNCTION quantiles_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION quantiles_serialize(internal) RETURNS bytea COST 20 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_serialize';
COMMENT ON FUNCTION quantiles_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION quantiles_deserialize(bytea, internal) RETURNS internal COST 20 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_deserialize';
COMMENT ON FUNCTION quantiles_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION quantiles_finish(internal) RETURNS quantiles COST 20
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_finish';
COMMENT ON FUNCTION quantiles_finish(internal) IS 'aggregate final function';

CREATE FUNCTION quantiles_finish_slide(internal) RETURNS quantiles COST 1000
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_finish_slide';
COMMENT ON FUNCTION quantiles_finish_slide(internal) IS 'moving aggregate final function';

CREATE FUNCTION quantiles_union_agg_slide_in(internal, quantiles) RETURNS internal COST 200
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_slide_in';
COMMENT ON FUNCTION quantiles_union_agg_slide_in(internal, quantiles)
  IS 'moving aggregate transition function';

CREATE FUNCTION quantiles_union_agg_slide_out(internal, quantiles) RETURNS internal
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_slide_out';
COMMENT ON FUNCTION quantiles_union_agg_slide_out(internal, quantiles)
  IS 'moving aggregate inverse function';

CREATE FUNCTION quantiles_union_agg_step(internal, quantiles) RETURNS internal COST 200 SUPPORT
  sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_union_agg_step';
COMMENT ON FUNCTION quantiles_union_agg_step(internal, quantiles)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_union_agg(quantiles) (
  STYPE = internal, SSPACE = 4096, SFUNC = quantiles_union_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize, PARALLEL = SAFE,
  MSTYPE = internal, MSFUNC = quantiles_union_agg_slide_in, MINVFUNC = quantiles_union_agg_slide_out,
  MFINALFUNC = quantiles_finish_slide
);
COMMENT ON AGGREGATE quantiles_union_agg(quantiles) IS 'stored sketches merged';

CREATE FUNCTION quantiles_add_agg_step(internal, value double precision) RETURNS internal COST 2
  SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_agg_step';
COMMENT ON FUNCTION quantiles_add_agg_step(internal, double precision)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_add_agg(value double precision) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_add_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_add_agg(double precision) IS 'a sketch of the rows'' values';

CREATE FUNCTION quantiles_add_agg_step(internal, value double precision, buckets integer)
  RETURNS internal COST 2 SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_add_agg_step';
COMMENT ON FUNCTION quantiles_add_agg_step(internal, double precision, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_add_agg(value double precision, buckets integer) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_add_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_add_agg(double precision, integer)
  IS 'a sketch of the rows'' values';

CREATE FUNCTION quantiles_weighted_agg_step(internal, value double precision, weight bigint)
  RETURNS internal COST 2 SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_weighted_agg_step';
COMMENT ON FUNCTION quantiles_weighted_agg_step(internal, double precision, bigint)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_weighted_agg(value double precision, weight bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_weighted_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_weighted_agg(double precision, bigint)
  IS 'a sketch of the rows'' weighted values';

CREATE FUNCTION quantiles_weighted_agg_step(internal, value double precision, weight bigint,
  buckets integer) RETURNS internal COST 2 SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_weighted_agg_step';
COMMENT ON FUNCTION quantiles_weighted_agg_step(internal, double precision, bigint, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE quantiles_weighted_agg(value double precision, weight bigint, buckets integer) (
  STYPE = internal, SSPACE = 512, SFUNC = quantiles_weighted_agg_step, FINALFUNC = quantiles_finish,
  COMBINEFUNC = quantiles_combine, SERIALFUNC = quantiles_serialize,
  DESERIALFUNC = quantiles_deserialize, PARALLEL = SAFE
);
COMMENT ON AGGREGATE quantiles_weighted_agg(double precision, bigint, integer)
  IS 'a sketch of the rows'' weighted values';

-- quantiles: answers

CREATE FUNCTION quantiles_at(quantiles, fraction double precision) RETURNS double precision
  COST 1000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_at';
COMMENT ON FUNCTION quantiles_at(quantiles, double precision) IS 'the value at a fraction';

CREATE FUNCTION quantiles_at(quantiles, fractions double precision[]) RETURNS double precision[]
  COST 1000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_at_each';
COMMENT ON FUNCTION quantiles_at(quantiles, double precision[]) IS 'the value at each fraction';

CREATE FUNCTION quantiles_bounds(quantiles, fraction double precision,
  OUT lower_bound double precision, OUT estimate double precision, OUT upper_bound double precision)
  COST 1000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_bounds';
COMMENT ON FUNCTION quantiles_bounds(quantiles, double precision)
  IS 'the value at a fraction, with bounds';

CREATE FUNCTION quantiles_rank(quantiles, value double precision) RETURNS double precision COST 1000
  STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_rank';
COMMENT ON FUNCTION quantiles_rank(quantiles, double precision)
  IS 'the share of values at or below one';

CREATE FUNCTION quantiles_histogram(quantiles, bars integer DEFAULT 20) RETURNS TABLE
  (low double precision, high double precision, count bigint) COST 1000 ROWS 20 STRICT SUPPORT
  sketch_list_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_histogram';
COMMENT ON FUNCTION quantiles_histogram(quantiles, integer) IS 'bars of equal width, for a chart';

CREATE FUNCTION quantiles_total(quantiles) RETURNS bigint COST 10 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_total';
COMMENT ON FUNCTION quantiles_total(quantiles) IS 'the total weight';

CREATE FUNCTION quantiles_info(quantiles, OUT buckets integer, OUT form text, OUT total bigint,
  OUT used integer, OUT bytes integer, OUT relative_error double precision) COST 1000 STRICT
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_quantiles_info';
COMMENT ON FUNCTION quantiles_info(quantiles) IS 'parameters, contents, size and error';

-- Other systems' sketches

CREATE FUNCTION hll_datasketches_agg_step(internal, item anycompatible) RETURNS internal COST 2
  SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_agg_step';
COMMENT ON FUNCTION hll_datasketches_agg_step(internal, anycompatible)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_datasketches_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_datasketches_agg(anycompatible)
  IS 'a sketch that merges with DataSketches'' HLL';

CREATE FUNCTION hll_datasketches_agg_step(internal, item anycompatible, log2m integer)
  RETURNS internal COST 2 SUPPORT sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_datasketches_agg_step';
COMMENT ON FUNCTION hll_datasketches_agg_step(internal, anycompatible, integer)
  IS 'aggregate transition function';

CREATE AGGREGATE hll_datasketches_agg(item anycompatible, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_datasketches_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_datasketches_agg(anycompatible, integer)
  IS 'a sketch that merges with DataSketches'' HLL';

CREATE FUNCTION hll_redis_agg_step(internal, item anycompatible) RETURNS internal COST 2 SUPPORT
  sketch_aggregate_support
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_redis_agg_step';
COMMENT ON FUNCTION hll_redis_agg_step(internal, anycompatible) IS 'aggregate transition function';

CREATE AGGREGATE hll_redis_agg(item anycompatible) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_redis_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_redis_agg(anycompatible)
  IS 'a sketch that merges with Redis''s HyperLogLog';

CREATE FUNCTION hll_count_double_finish(internal) RETURNS double precision COST 20
  IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_count_double_finish';
COMMENT ON FUNCTION hll_count_double_finish(internal) IS 'aggregate final function';

COMMENT ON FUNCTION hll_export(hll, integer, bigint, integer)
  IS 'the sketch in the format of the system whose hashes it has';

-- Costs, in units of about 10 ns for a sketch of the default size. Functions that take no longer than
-- a built-in operator keep the cost of 1.

ALTER FUNCTION hll_in(cstring, oid, integer) COST 2000;
ALTER FUNCTION hll_out(hll) COST 100;
ALTER FUNCTION hll_recv(internal, oid, integer) COST 2000;
ALTER FUNCTION hll_from_bytea(bytea) COST 2000;
ALTER FUNCTION hll_add(hll, anycompatible) COST 1000;
ALTER FUNCTION hll_add_all(hll, anycompatiblearray) COST 1000;
ALTER FUNCTION hll_union(hll, hll) COST 1000;
ALTER FUNCTION hll_combine(internal, internal) COST 20;
ALTER FUNCTION hll_serialize(internal) COST 20;
ALTER FUNCTION hll_deserialize(bytea, internal) COST 20;
ALTER FUNCTION hll_finish(internal) COST 20;
ALTER FUNCTION hll_finish_slide(internal) COST 1000;
ALTER FUNCTION hll_union_agg_slide_in(internal, hll) COST 200;
ALTER FUNCTION hll_union_agg_step(internal, hll) COST 200 SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_add_agg_step(internal, item anycompatible) SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer)
  SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_count_finish(internal) COST 20;
ALTER FUNCTION hll_count_finish_slide(internal) COST 1000;
ALTER FUNCTION hll_count_step(internal, item anycompatible) SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_count_step(internal, item anycompatible, log2m integer)
  SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_empty() COST 10;
ALTER FUNCTION hll_empty(integer, integer, bigint, integer) COST 10;
ALTER FUNCTION hll_resize(hll, integer) COST 100;
ALTER FUNCTION hll_cardinality(hll) COST 100;
ALTER FUNCTION hll_bounds(hll, double precision) COST 100;
ALTER FUNCTION hll_intersection_cardinality(hll, hll) COST 10000;
ALTER FUNCTION hll_intersection_bounds(hll, hll, double precision) COST 10000;
ALTER FUNCTION hll_difference_cardinality(hll, hll) COST 10000;
ALTER FUNCTION hll_jaccard(hll, hll) COST 10000;
ALTER FUNCTION hll_registers(hll) COST 2000;
ALTER FUNCTION hll_log2m(hll) COST 10;
ALTER FUNCTION hll_info(hll) COST 2000;
ALTER FUNCTION hll_add_hashval(hll, hll_hashval) COST 1000;
ALTER FUNCTION hll_add_rev(hll_hashval, hll) COST 1000;
ALTER FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer)
  SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint)
  SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_add_agg_step(internal, item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer)
  SUPPORT sketch_aggregate_support;
ALTER FUNCTION hll_export(hll, integer, bigint, integer) COST 2000;
ALTER FUNCTION bloom_in(cstring, oid, integer) COST 2000;
ALTER FUNCTION bloom_out(bloom) COST 100;
ALTER FUNCTION bloom_recv(internal, oid, integer) COST 2000;
ALTER FUNCTION bloom_from_bytea(bytea) COST 2000;
ALTER FUNCTION bloom_add(bloom, anycompatible) COST 1000;
ALTER FUNCTION bloom_add_all(bloom, anycompatiblearray) COST 1000;
ALTER FUNCTION bloom_union(bloom, bloom) COST 1000;
ALTER FUNCTION bloom_combine(internal, internal) COST 20;
ALTER FUNCTION bloom_serialize(internal) COST 20;
ALTER FUNCTION bloom_deserialize(bytea, internal) COST 20;
ALTER FUNCTION bloom_finish(internal) COST 20;
ALTER FUNCTION bloom_finish_slide(internal) COST 1000;
ALTER FUNCTION bloom_union_agg_slide_in(internal, bloom) COST 200;
ALTER FUNCTION bloom_union_agg_step(internal, bloom) COST 200 SUPPORT sketch_aggregate_support;
ALTER FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION bloom_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION bloom_contains(bloom, anycompatible) COST 3 SUPPORT sketch_probe_support;
ALTER FUNCTION bloom_intersect(bloom, bloom) COST 1000;
ALTER FUNCTION bloom_cardinality(bloom) COST 2000;
ALTER FUNCTION bloom_info(bloom) COST 2000;
ALTER FUNCTION cuckoo_in(cstring, oid, integer) COST 2000;
ALTER FUNCTION cuckoo_out(cuckoo) COST 100;
ALTER FUNCTION cuckoo_recv(internal, oid, integer) COST 2000;
ALTER FUNCTION cuckoo_from_bytea(bytea) COST 2000;
ALTER FUNCTION cuckoo_add(cuckoo, anycompatible) COST 1000;
ALTER FUNCTION cuckoo_add_all(cuckoo, anycompatiblearray) COST 1000;
ALTER FUNCTION cuckoo_union(cuckoo, cuckoo) COST 1000;
ALTER FUNCTION cuckoo_combine(internal, internal) COST 20;
ALTER FUNCTION cuckoo_serialize(internal) COST 20;
ALTER FUNCTION cuckoo_deserialize(bytea, internal) COST 20;
ALTER FUNCTION cuckoo_finish(internal) COST 20;
ALTER FUNCTION cuckoo_finish_slide(internal) COST 1000;
ALTER FUNCTION cuckoo_union_agg_slide_in(internal, cuckoo) COST 200;
ALTER FUNCTION cuckoo_union_agg_step(internal, cuckoo) COST 200 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cuckoo_add_agg_step(internal, item anycompatible, capacity double precision, error_rate double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cuckoo_contains(cuckoo, anycompatible) COST 3 SUPPORT sketch_probe_support;
ALTER FUNCTION cuckoo_copies(cuckoo, anycompatible) COST 3 SUPPORT sketch_probe_support;
ALTER FUNCTION cuckoo_remove(cuckoo, anycompatible) COST 1000;
ALTER FUNCTION cuckoo_remove_all(cuckoo, anycompatiblearray) COST 1000;
ALTER FUNCTION cuckoo_info(cuckoo) COST 2000;
ALTER FUNCTION cms_in(cstring, oid, integer) COST 2000;
ALTER FUNCTION cms_out(cms) COST 100;
ALTER FUNCTION cms_recv(internal, oid, integer) COST 2000;
ALTER FUNCTION cms_from_bytea(bytea) COST 2000;
ALTER FUNCTION cms_add(cms, anycompatible) COST 1000;
ALTER FUNCTION cms_add_all(cms, anycompatiblearray) COST 1000;
ALTER FUNCTION cms_union(cms, cms) COST 1000;
ALTER FUNCTION cms_combine(internal, internal) COST 20;
ALTER FUNCTION cms_serialize(internal) COST 20;
ALTER FUNCTION cms_deserialize(bytea, internal) COST 20;
ALTER FUNCTION cms_finish(internal) COST 20;
ALTER FUNCTION cms_finish_slide(internal) COST 1000;
ALTER FUNCTION cms_union_agg_slide_in(internal, cms) COST 200;
ALTER FUNCTION cms_union_agg_step(internal, cms) COST 200 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_add_agg_step(internal, item anycompatible)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_add_agg_step(internal, item anycompatible, epsilon double precision, delta double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_weighted_agg_step(internal, item anycompatible, weight bigint, epsilon double precision, delta double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_topk_agg_step(internal, item anycompatible, k integer, epsilon double precision, delta double precision)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION cms_add(cms, anycompatible, bigint) COST 1000;
ALTER FUNCTION cms_scale(cms, double precision) COST 1000;
ALTER FUNCTION cms_total(cms) COST 10;
ALTER FUNCTION cms_bounds(cms, anycompatible) COST 10 SUPPORT sketch_probe_support;
ALTER FUNCTION cms_empty(double precision, double precision, integer) COST 10;
ALTER FUNCTION cms_frequency(cms, anycompatible) COST 3 SUPPORT sketch_probe_support;
ALTER FUNCTION cms_inner_product(cms, cms) COST 2000;
ALTER FUNCTION cms_subtract(cms, cms) COST 1000;
ALTER FUNCTION cms_items(cms) COST 2000;
ALTER FUNCTION cms_items(cms, integer) COST 2000 SUPPORT sketch_list_support;
ALTER FUNCTION cms_info(cms) COST 2000;
ALTER FUNCTION topk_in(cstring, oid, integer) COST 2000;
ALTER FUNCTION topk_out(topk) COST 100;
ALTER FUNCTION topk_recv(internal, oid, integer) COST 2000;
ALTER FUNCTION topk_from_bytea(bytea) COST 2000;
ALTER FUNCTION topk_add(topk, anycompatible) COST 1000;
ALTER FUNCTION topk_add_all(topk, anycompatiblearray) COST 1000;
ALTER FUNCTION topk_union(topk, topk) COST 1000;
ALTER FUNCTION topk_combine(internal, internal) COST 20;
ALTER FUNCTION topk_serialize(internal) COST 20;
ALTER FUNCTION topk_deserialize(bytea, internal) COST 20;
ALTER FUNCTION topk_finish(internal) COST 20;
ALTER FUNCTION topk_finish_slide(internal) COST 1000;
ALTER FUNCTION topk_union_agg_slide_in(internal, topk) COST 200;
ALTER FUNCTION topk_union_agg_step(internal, topk) COST 200 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_add_agg_step(internal, item anycompatible)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_add_agg_step(internal, item anycompatible, k integer)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_add_agg_step(internal, item anycompatible, k integer, capacity integer)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_weighted_agg_step(internal, item anycompatible, weight bigint, k integer, capacity integer)
  COST 2 SUPPORT sketch_aggregate_support;
ALTER FUNCTION topk_add(topk, anycompatible, bigint) COST 1000;
ALTER FUNCTION topk_scale(topk, double precision) COST 1000;
ALTER FUNCTION topk_total(topk) COST 10;
ALTER FUNCTION topk_bounds(topk, anycompatible) COST 10 SUPPORT sketch_probe_support;
ALTER FUNCTION topk_empty(integer) COST 10;
ALTER FUNCTION topk_empty(integer, integer) COST 10;
ALTER FUNCTION topk_items(topk) COST 2000;
ALTER FUNCTION topk_items(topk, integer) COST 2000 SUPPORT sketch_list_support;
ALTER FUNCTION topk_list(topk) COST 2000;
ALTER FUNCTION topk_list(topk, integer) COST 2000;
ALTER FUNCTION topk_info(topk) COST 2000;

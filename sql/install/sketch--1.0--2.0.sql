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

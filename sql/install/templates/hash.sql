CREATE FUNCTION hll_hash_${name}(${type}, seed integer DEFAULT 0) RETURNS hll_hashval STRICT ${C};
COMMENT ON FUNCTION hll_hash_${name}(${type}, integer) IS 'the hash that postgresql-hll gives';


@include templates/type.sql | tells=whether an item was seen | options=STORAGE = external
@include templates/filter.sql

CREATE FUNCTION bloom_intersect(a bloom, b bloom) RETURNS bloom ${C};
COMMENT ON FUNCTION bloom_intersect(bloom, bloom) IS 'a filter with every item that both hold';

CREATE FUNCTION bloom_cardinality(bloom) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION bloom_cardinality(bloom) IS 'about how many different items';

CREATE FUNCTION bloom_info(bloom, OUT capacity bigint, OUT error_rate double precision,
  OUT family text, OUT form text, OUT items bigint, OUT bytes integer,
  OUT current_error_rate double precision, OUT room bigint, OUT bits bigint, OUT hashes integer)
  STRICT ${C};
COMMENT ON FUNCTION bloom_info(bloom) IS 'parameters, contents, size, error and room';


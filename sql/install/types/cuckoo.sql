@include templates/type.sql | tells=whether an item was seen and not removed \
  | options=STORAGE = external
@include templates/filter.sql

CREATE FUNCTION cuckoo_copies(cuckoo, item anycompatible) RETURNS bigint ${C};
COMMENT ON FUNCTION cuckoo_copies(cuckoo, anycompatible) IS 'copies of an item, never too few';

CREATE FUNCTION cuckoo_remove(cuckoo, item anycompatible) RETURNS cuckoo ${C};
COMMENT ON FUNCTION cuckoo_remove(cuckoo, anycompatible) IS 'the filter with one copy less';

CREATE FUNCTION cuckoo_remove_all(cuckoo, items anycompatiblearray) RETURNS cuckoo ${C};
COMMENT ON FUNCTION cuckoo_remove_all(cuckoo, anycompatiblearray)
  IS 'the filter with one copy less for each of an array''s items';

CREATE FUNCTION cuckoo_info(cuckoo, OUT capacity bigint, OUT error_rate double precision,
  OUT family text, OUT form text, OUT items bigint, OUT copies bigint, OUT bytes integer,
  OUT current_error_rate double precision, OUT room bigint, OUT slots bigint,
  OUT fingerprint_bits integer) STRICT ${C};
COMMENT ON FUNCTION cuckoo_info(cuckoo) IS 'parameters, contents, size, error and room';


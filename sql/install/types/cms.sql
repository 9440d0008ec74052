@include templates/type.sql | tells=how often an item was seen | options=STORAGE = external
@include templates/cms_aggregates.sql | name=cms_add_agg | first=item anycompatible
@include templates/cms_aggregates.sql | name=cms_weighted_agg | first=item anycompatible, weight bigint
@include templates/cms_aggregates.sql | name=cms_topk_agg | first=item anycompatible, k integer
@include templates/weighted.sql

CREATE FUNCTION cms_empty(epsilon double precision DEFAULT 0.001,
  delta double precision DEFAULT 0.01, k integer DEFAULT 0) RETURNS cms ${C};
COMMENT ON FUNCTION cms_empty(double precision, double precision, integer) IS 'an empty sketch';

CREATE FUNCTION cms_frequency(cms, item anycompatible) RETURNS bigint ${C};
COMMENT ON FUNCTION cms_frequency(cms, anycompatible) IS 'how often an item occurred, never too few';

CREATE FUNCTION cms_inner_product(a cms, b cms) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION cms_inner_product(cms, cms) IS 'the size of the equi-join of two columns';

CREATE FUNCTION cms_subtract(a cms, b cms) RETURNS cms ${C};
COMMENT ON FUNCTION cms_subtract(cms, cms) IS 'a without b, which was merged into it';

CREATE FUNCTION cms_items(cms)
  RETURNS TABLE (rank integer, item text, frequency bigint) ROWS 10 STRICT ${C};
COMMENT ON FUNCTION cms_items(cms) IS 'the k most frequent candidates';

CREATE FUNCTION cms_items(cms, n integer)
  RETURNS TABLE (rank integer, item text, frequency bigint) ROWS 10 STRICT ${C};
COMMENT ON FUNCTION cms_items(cms, integer) IS 'the n most frequent candidates';

CREATE FUNCTION cms_info(cms, OUT epsilon double precision, OUT delta double precision,
  OUT k integer, OUT width integer, OUT depth integer, OUT family text, OUT form text,
  OUT total bigint, OUT candidates integer, OUT bytes integer, OUT max_error bigint) STRICT ${C};
COMMENT ON FUNCTION cms_info(cms) IS 'parameters, contents, size and error';


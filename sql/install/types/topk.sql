@include templates/type.sql | tells=which items were the most frequent | options=STORAGE = extended
@include templates/topk_aggregates.sql | name=topk_add_agg | first=item anycompatible
@include templates/topk_aggregates.sql | name=topk_weighted_agg \
  | first=item anycompatible, weight bigint
@include templates/weighted.sql

CREATE FUNCTION topk_empty(k integer DEFAULT 10) RETURNS topk ${C};
COMMENT ON FUNCTION topk_empty(integer) IS 'an empty sketch with the capacity that suits k';

CREATE FUNCTION topk_empty(k integer, capacity integer) RETURNS topk ${C};
COMMENT ON FUNCTION topk_empty(integer, integer) IS 'an empty sketch';

CREATE FUNCTION topk_items(topk) RETURNS TABLE (rank integer, item text, estimate bigint,
  lower_bound bigint, upper_bound bigint, guaranteed boolean) ROWS 10 STRICT ${C};
COMMENT ON FUNCTION topk_items(topk) IS 'the k most frequent items, with their counts';

CREATE FUNCTION topk_items(topk, n integer) RETURNS TABLE (rank integer, item text, estimate bigint,
  lower_bound bigint, upper_bound bigint, guaranteed boolean) ROWS 10 STRICT ${C};
COMMENT ON FUNCTION topk_items(topk, integer) IS 'the n most frequent items, with their counts';

CREATE FUNCTION topk_list(topk) RETURNS text[] STRICT ${C};
COMMENT ON FUNCTION topk_list(topk) IS 'the k most frequent items';

CREATE FUNCTION topk_list(topk, n integer) RETURNS text[] STRICT ${C};
COMMENT ON FUNCTION topk_list(topk, integer) IS 'the n most frequent items';

CREATE FUNCTION topk_info(topk, OUT k integer, OUT capacity integer, OUT family text, OUT form text,
  OUT items integer, OUT total bigint, OUT bytes integer, OUT max_error bigint) STRICT ${C};
COMMENT ON FUNCTION topk_info(topk) IS 'parameters, contents, size and error';

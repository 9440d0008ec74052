CREATE FUNCTION hll_typmod_in(cstring[]) RETURNS integer STRICT ${C};
COMMENT ON FUNCTION hll_typmod_in(cstring[]) IS 'I/O typmod';

CREATE FUNCTION hll_typmod_out(integer) RETURNS cstring STRICT ${C};
COMMENT ON FUNCTION hll_typmod_out(integer) IS 'I/O typmod';

@include templates/type.sql | tells=how many different items there were \
  | options=STORAGE = external, TYPMOD_IN = hll_typmod_in, TYPMOD_OUT = hll_typmod_out
@include templates/adding_aggregate.sql | name=hll_add_agg | takes=item anycompatible
@include templates/adding_aggregate.sql | name=hll_add_agg | takes=item anycompatible, log2m integer
CREATE FUNCTION hll_count_finish(internal) RETURNS bigint ${C};
COMMENT ON FUNCTION hll_count_finish(internal) IS 'aggregate final function';

CREATE FUNCTION hll_count_finish_slide(internal) RETURNS bigint ${C};
COMMENT ON FUNCTION hll_count_finish_slide(internal) IS 'moving aggregate final function';

@include templates/sliding_aggregate.sql | name=hll_count | takes=item anycompatible \
  | finisher=hll_count | space=256 | does=how many different items, or items in a column of hll
@include templates/sliding_aggregate.sql | name=hll_count | takes=item anycompatible, log2m integer \
  | finisher=hll_count | space=256 | does=how many different items, or items in a column of hll
-- hll: its own functions

CREATE FUNCTION hll_empty() RETURNS hll ${C};
COMMENT ON FUNCTION hll_empty() IS 'an empty sketch of the default size';

CREATE FUNCTION hll_empty(log2m integer,
  regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1, sparseon integer DEFAULT 1)
  RETURNS hll ${C};
COMMENT ON FUNCTION hll_empty(integer, integer, bigint, integer) IS 'an empty sketch';

CREATE FUNCTION hll_resize(hll, log2m integer) RETURNS hll STRICT ${C};
COMMENT ON FUNCTION hll_resize(hll, integer) IS 'implementation of the cast to hll(log2m)';

CREATE CAST (hll AS hll) WITH FUNCTION hll_resize(hll, integer) AS IMPLICIT;
COMMENT ON CAST (hll AS hll) IS 'fold a sketch to the size of its column';

CREATE FUNCTION hll_cardinality(hll) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION hll_cardinality(hll) IS 'how many different items';

CREATE OPERATOR # (RIGHTARG = hll, FUNCTION = hll_cardinality);
COMMENT ON OPERATOR # (NONE, hll) IS 'how many different items';

CREATE FUNCTION hll_bounds(hll, confidence double precision DEFAULT 0.95,
  OUT lower_bound double precision, OUT estimate double precision, OUT upper_bound double precision)
  STRICT ${C};
COMMENT ON FUNCTION hll_bounds(hll, double precision) IS 'how many different items, with bounds';

CREATE FUNCTION hll_intersection_cardinality(a hll, b hll) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION hll_intersection_cardinality(hll, hll) IS 'how many items are in both';

CREATE FUNCTION hll_intersection_bounds(a hll, b hll, confidence double precision DEFAULT 0.95,
  OUT lower_bound double precision, OUT estimate double precision, OUT upper_bound double precision)
  STRICT ${C};
COMMENT ON FUNCTION hll_intersection_bounds(hll, hll, double precision)
  IS 'how many items are in both, with bounds';

CREATE FUNCTION hll_difference_cardinality(a hll, b hll) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION hll_difference_cardinality(hll, hll) IS 'how many items are in a but not in b';

CREATE FUNCTION hll_jaccard(a hll, b hll) RETURNS double precision STRICT ${C};
COMMENT ON FUNCTION hll_jaccard(hll, hll) IS 'the items in both, as a share of those in either';

CREATE FUNCTION hll_registers(hll) RETURNS smallint[] STRICT ${C};
COMMENT ON FUNCTION hll_registers(hll) IS 'the classic HyperLogLog registers';

CREATE FUNCTION hll_log2m(hll) RETURNS integer STRICT ${C};
COMMENT ON FUNCTION hll_log2m(hll) IS 'the base-2 logarithm of the number of rows';

CREATE FUNCTION hll_info(hll, OUT log2m integer, OUT family text, OUT scheme text, OUT form text,
  OUT cardinality double precision, OUT bytes integer, OUT standard_error double precision,
  OUT highest_rank_only boolean) STRICT ${C};
COMMENT ON FUNCTION hll_info(hll) IS 'parameters, contents, size and error';


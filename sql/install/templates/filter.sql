@include templates/adding_aggregate.sql | name=${T}_add_agg \
  | takes=item anycompatible, capacity double precision
@include templates/adding_aggregate.sql | name=${T}_add_agg \
  | takes=item anycompatible, capacity double precision, error_rate double precision
CREATE FUNCTION ${T}_empty(capacity double precision, error_rate double precision DEFAULT 0.01)
  RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_empty(double precision, double precision) IS 'an empty filter';

CREATE FUNCTION ${T}_contains(${T}, item anycompatible) RETURNS boolean ${C};
COMMENT ON FUNCTION ${T}_contains(${T}, anycompatible) IS 'false only for an item that is not there';

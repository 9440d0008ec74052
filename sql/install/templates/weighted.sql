CREATE FUNCTION ${T}_add(${T}, item anycompatible, weight bigint) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_add(${T}, anycompatible, bigint) IS 'the sketch with a weighted item';

CREATE FUNCTION ${T}_scale(${T}, factor double precision) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_scale(${T}, double precision) IS 'every count times a factor from 0 to 1';

CREATE FUNCTION ${T}_total(${T}) RETURNS bigint STRICT ${C};
COMMENT ON FUNCTION ${T}_total(${T}) IS 'the total weight';

CREATE FUNCTION ${T}_bounds(${T}, item anycompatible,
  OUT lower_bound bigint, OUT estimate bigint, OUT upper_bound bigint) ${C};
COMMENT ON FUNCTION ${T}_bounds(${T}, anycompatible) IS 'how often an item occurred, with bounds';

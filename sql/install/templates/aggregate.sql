CREATE FUNCTION ${name}_step(internal, ${takes}) RETURNS internal ${C};
COMMENT ON FUNCTION ${name}_step(internal, ${takes}) IS 'aggregate transition function';

CREATE AGGREGATE ${name}(${takes}) (
  STYPE = internal, SSPACE = ${space}, SFUNC = ${name}_step, FINALFUNC = ${finisher}_finish,
  COMBINEFUNC = ${T}_combine, SERIALFUNC = ${T}_serialize, DESERIALFUNC = ${T}_deserialize,
  PARALLEL = SAFE${moving}
);
COMMENT ON AGGREGATE ${name}(${takes}) IS '${does}';


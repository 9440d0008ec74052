-- ${T}: the type

CREATE TYPE ${T};

CREATE FUNCTION ${T}_in(cstring, oid, integer) RETURNS ${T} STRICT ${C};
COMMENT ON FUNCTION ${T}_in(cstring, oid, integer) IS 'I/O';

CREATE FUNCTION ${T}_out(${T}) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_out';
COMMENT ON FUNCTION ${T}_out(${T}) IS 'I/O';

CREATE FUNCTION ${T}_recv(internal, oid, integer) RETURNS ${T} STRICT ${C};
COMMENT ON FUNCTION ${T}_recv(internal, oid, integer) IS 'I/O';

@include templates/built_in.sql | name=${T}_send | takes=${T} | gives=bytea | as=byteasend | does=I/O

CREATE TYPE ${T} (
  INPUT = ${T}_in, OUTPUT = ${T}_out, RECEIVE = ${T}_recv, SEND = ${T}_send,
  INTERNALLENGTH = VARIABLE, ALIGNMENT = int4, ${options}
);
COMMENT ON TYPE ${T} IS 'mergeable summary that tells ${tells}';

CREATE FUNCTION ${T}_from_bytea(bytea) RETURNS ${T} STRICT ${C};
COMMENT ON FUNCTION ${T}_from_bytea(bytea) IS 'validate stored bytes';

CREATE CAST (bytea AS ${T}) WITH FUNCTION ${T}_from_bytea(bytea) AS ASSIGNMENT;
COMMENT ON CAST (bytea AS ${T}) IS 'validate stored bytes';

CREATE CAST (${T} AS bytea) WITHOUT FUNCTION AS ASSIGNMENT;
COMMENT ON CAST (${T} AS bytea) IS 'the stored bytes';

@include templates/comparisons.sql

-- ${T}: adding and merging

CREATE FUNCTION ${T}_add(${T}, item anycompatible) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_add(${T}, anycompatible) IS 'the sketch with one more item';

CREATE FUNCTION ${T}_add_all(${T}, items anycompatiblearray) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_add_all(${T}, anycompatiblearray) IS 'the sketch with an array''s items';

CREATE FUNCTION ${T}_union(a ${T}, b ${T}) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_union(${T}, ${T}) IS 'two sketches merged';

CREATE OPERATOR || (LEFTARG = ${T}, RIGHTARG = ${T}, FUNCTION = ${T}_union);
COMMENT ON OPERATOR || (${T}, ${T}) IS 'two sketches merged';

-- ${T}: aggregates

CREATE FUNCTION ${T}_combine(internal, internal) RETURNS internal ${C};
COMMENT ON FUNCTION ${T}_combine(internal, internal) IS 'aggregate combine function';

CREATE FUNCTION ${T}_serialize(internal) RETURNS bytea STRICT ${C};
COMMENT ON FUNCTION ${T}_serialize(internal) IS 'aggregate serial function';

CREATE FUNCTION ${T}_deserialize(bytea, internal) RETURNS internal STRICT ${C};
COMMENT ON FUNCTION ${T}_deserialize(bytea, internal) IS 'aggregate deserial function';

CREATE FUNCTION ${T}_finish(internal) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_finish(internal) IS 'aggregate final function';

CREATE FUNCTION ${T}_finish_slide(internal) RETURNS ${T} ${C};
COMMENT ON FUNCTION ${T}_finish_slide(internal) IS 'moving aggregate final function';

@include templates/sliding_aggregate.sql | name=${T}_union_agg | takes=${T} | finisher=${T} \
  | space=4096 | does=stored sketches merged


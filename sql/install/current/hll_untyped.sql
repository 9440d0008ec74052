-- hll_untyped: the type of an item that is a literal or a parameter with no type of its own
--
-- For such an argument the server prefers a function that takes a type of the string category. No
-- other type converts to this one unasked, so these functions get no other items.

CREATE TYPE hll_untyped;

CREATE FUNCTION hll_untyped_in(cstring) RETURNS hll_untyped
  STRICT IMMUTABLE PARALLEL SAFE
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_untyped_in';
COMMENT ON FUNCTION hll_untyped_in(cstring) IS 'I/O';

CREATE FUNCTION hll_untyped_out(hll_untyped) RETURNS cstring
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textout';
COMMENT ON FUNCTION hll_untyped_out(hll_untyped) IS 'I/O';

CREATE FUNCTION hll_untyped_recv(internal) RETURNS hll_untyped
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textrecv';
COMMENT ON FUNCTION hll_untyped_recv(internal) IS 'I/O';

CREATE FUNCTION hll_untyped_send(hll_untyped) RETURNS bytea
  STRICT IMMUTABLE PARALLEL SAFE LANGUAGE internal AS 'textsend';
COMMENT ON FUNCTION hll_untyped_send(hll_untyped) IS 'I/O';

CREATE TYPE hll_untyped (
  INPUT = hll_untyped_in, OUTPUT = hll_untyped_out,
  RECEIVE = hll_untyped_recv, SEND = hll_untyped_send,
  LIKE = pg_catalog.text, CATEGORY = 'S', COLLATABLE = true
);
COMMENT ON TYPE hll_untyped IS 'an item that was given with no type';

CREATE CAST (hll_untyped AS text) WITHOUT FUNCTION AS IMPLICIT;
COMMENT ON CAST (hll_untyped AS text) IS 'use the same parameter again as text';

CREATE FUNCTION hll_add(hll, item hll_untyped) RETURNS hll
  IMMUTABLE PARALLEL SAFE COST 1000
  LANGUAGE C AS 'MODULE_PATHNAME', 'sketch_hll_add';
COMMENT ON FUNCTION hll_add(hll, hll_untyped) IS 'the sketch with one more item';

CREATE AGGREGATE hll_add_agg(item hll_untyped) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped) IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer) IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer)
  IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer, expthresh bigint) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer, bigint)
  IS 'a sketch of the rows'' items';

CREATE AGGREGATE hll_add_agg(item hll_untyped, log2m integer, regwidth integer, expthresh bigint,
    sparseon integer) (
  STYPE = internal, SSPACE = 512, SFUNC = hll_add_agg_step, FINALFUNC = hll_finish,
  COMBINEFUNC = hll_combine, SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize,
  PARALLEL = SAFE
);
COMMENT ON AGGREGATE hll_add_agg(hll_untyped, integer, integer, bigint, integer)
  IS 'a sketch of the rows'' items';

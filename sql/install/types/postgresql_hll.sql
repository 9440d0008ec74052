-- What the queries and dumps of postgresql-hll need

CREATE TYPE hll_hashval;

CREATE FUNCTION hll_hashval_in(cstring) RETURNS hll_hashval STRICT ${C};
COMMENT ON FUNCTION hll_hashval_in(cstring) IS 'I/O';

@include templates/built_in.sql | name=hll_hashval_out | takes=hll_hashval | gives=cstring \
  | as=int8out | does=I/O
@include templates/built_in.sql | name=hll_hashval_recv | takes=internal | gives=hll_hashval \
  | as=int8recv | does=I/O
@include templates/built_in.sql | name=hll_hashval_send | takes=hll_hashval | gives=bytea \
  | as=int8send | does=I/O

CREATE TYPE hll_hashval (
  INPUT = hll_hashval_in, OUTPUT = hll_hashval_out,
  RECEIVE = hll_hashval_recv, SEND = hll_hashval_send, LIKE = pg_catalog.int8
);
COMMENT ON TYPE hll_hashval IS 'an item that has been hashed as postgresql-hll does';

@include templates/comparison.sql | T=hll_hashval | base=int8 | test=eq | operator== \
  | options=COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel
@include templates/comparison.sql | T=hll_hashval | base=int8 | test=ne | operator=<> \
  | options=COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
@include templates/built_in.sql | name=hll_hashval | takes=bigint | gives=hll_hashval | as=int8up \
  | does=take a number as a hash
@include templates/built_in.sql | name=hll_hashval_int4 | takes=integer | gives=hll_hashval \
  | as=int48 | does=take a number as a hash

CREATE CAST (bigint AS hll_hashval) WITHOUT FUNCTION;
COMMENT ON CAST (bigint AS hll_hashval) IS 'take a number as a hash';

CREATE CAST (integer AS hll_hashval) WITH FUNCTION hll_hashval_int4(integer);
COMMENT ON CAST (integer AS hll_hashval) IS 'take a number as a hash';

@include templates/hash.sql | name=boolean | type=boolean
@include templates/hash.sql | name=smallint | type=smallint
@include templates/hash.sql | name=integer | type=integer
@include templates/hash.sql | name=bigint | type=bigint
@include templates/hash.sql | name=bytea | type=bytea
@include templates/hash.sql | name=text | type=text
@include templates/hash.sql | name=any | type=anyelement
CREATE FUNCTION hll_add_hashval(hll, hll_hashval) RETURNS hll ${C};
COMMENT ON FUNCTION hll_add_hashval(hll, hll_hashval) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll, RIGHTARG = hll_hashval, FUNCTION = hll_add_hashval);
COMMENT ON OPERATOR || (hll, hll_hashval) IS 'the sketch with one more hash';

CREATE FUNCTION hll_add_rev(hll_hashval, hll) RETURNS hll ${C};
COMMENT ON FUNCTION hll_add_rev(hll_hashval, hll) IS 'implementation of the || operator';

CREATE OPERATOR || (LEFTARG = hll_hashval, RIGHTARG = hll, FUNCTION = hll_add_rev);
COMMENT ON OPERATOR || (hll_hashval, hll) IS 'the sketch with one more hash';

@include templates/adding_aggregate.sql | name=hll_add_agg \
  | takes=item anycompatible, log2m integer, regwidth integer
@include templates/adding_aggregate.sql | name=hll_add_agg \
  | takes=item anycompatible, log2m integer, regwidth integer, expthresh bigint
@include templates/adding_aggregate.sql | name=hll_add_agg \
  | takes=item anycompatible, log2m integer, regwidth integer, expthresh bigint, sparseon integer
CREATE FUNCTION hll_export(hll,
  regwidth integer DEFAULT 5, expthresh bigint DEFAULT -1, sparseon integer DEFAULT 1)
  RETURNS bytea ${C};
COMMENT ON FUNCTION hll_export(hll, integer, bigint, integer)
  IS 'the sketch in the storage format of postgresql-hll';


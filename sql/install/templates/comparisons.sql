-- ${T}: equal sketches have equal bytes, so they compare as bytea does

@include templates/comparison.sql | base=bytea | test=eq | operator== \
  | options=COMMUTATOR = =, NEGATOR = <>, RESTRICT = eqsel, JOIN = eqjoinsel, HASHES, MERGES
@include templates/comparison.sql | base=bytea | test=ne | operator=<> \
  | options=COMMUTATOR = <>, NEGATOR = =, RESTRICT = neqsel, JOIN = neqjoinsel
@include templates/comparison.sql | base=bytea | test=lt | operator=< \
  | options=COMMUTATOR = >, NEGATOR = >=
@include templates/comparison.sql | base=bytea | test=le | operator=<= \
  | options=COMMUTATOR = >=, NEGATOR = >
@include templates/comparison.sql | base=bytea | test=gt | operator=> \
  | options=COMMUTATOR = <, NEGATOR = <=
@include templates/comparison.sql | base=bytea | test=ge | operator=>= \
  | options=COMMUTATOR = <=, NEGATOR = <
@include templates/built_in.sql | name=${T}_cmp | takes=${T}, ${T} | gives=integer | as=byteacmp \
  | does=sort support

@include templates/built_in.sql | name=${T}_hash | takes=${T} | gives=integer | as=hashvarlena \
  | does=hash support

CREATE OPERATOR CLASS ${T}_ops DEFAULT FOR TYPE ${T} USING btree AS
  OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
  FUNCTION 1 ${T}_cmp(${T}, ${T});
COMMENT ON OPERATOR CLASS ${T}_ops USING btree IS 'sort by the stored bytes';
COMMENT ON OPERATOR FAMILY ${T}_ops USING btree IS 'sort by the stored bytes';

CREATE OPERATOR CLASS ${T}_ops DEFAULT FOR TYPE ${T} USING hash AS
  OPERATOR 1 =, FUNCTION 1 ${T}_hash(${T});
COMMENT ON OPERATOR CLASS ${T}_ops USING hash IS 'hash the stored bytes';
COMMENT ON OPERATOR FAMILY ${T}_ops USING hash IS 'hash the stored bytes';

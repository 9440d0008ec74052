@include templates/built_in.sql | name=${T}_${test} | takes=${T}, ${T} | gives=boolean \
  | as=${base}${test} | does=implementation of the ${operator} operator

CREATE OPERATOR ${operator} (LEFTARG = ${T}, RIGHTARG = ${T}, FUNCTION = ${T}_${test}, ${options});
COMMENT ON OPERATOR ${operator} (${T}, ${T}) IS 'compare the stored bytes';


# Turns a plain dump that uses postgresql-hll into one that uses sketch. Run it with sed -E -f.

# The rows of tables pass unchanged.
/^COPY .* FROM stdin;$/,/^\\\.$/b

s/^(CREATE EXTENSION IF NOT EXISTS) hll /\1 sketch /
/^COMMENT ON EXTENSION hll /d

# A privilege on a function that sketch lacks has nothing to apply to.
s/^(GRANT|REVOKE) .* ON FUNCTION [^(]*\.hll(_[a-z0-9_]+)?\(.*;$/DO $hll$ BEGIN & EXCEPTION WHEN undefined_function THEN NULL; END $hll$;/

# A user's own aggregates and operators may be built on its support functions.
/^    [A-Z]*FUNC(TION)? = /{
  s/\.hll_union_trans(,?)$/.hll_union_agg_step\1/
  s/\.hll_add_trans[0-4](,?)$/.hll_add_agg_step\1/
  s/\.hll_union_internal(,?)$/.hll_combine\1/
  s/\.hll_pack(,?)$/.hll_finish\1/
  s/\.hll_card_unpacked(,?)$/.hll_count_double_finish\1/
  s/\.hll_(floor|ceil)_card_unpacked(,?)$/.hll_count_finish\2/
  s/\.hll_add(,?)$/.hll_add_hashval\1/
}

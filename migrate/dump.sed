# Turns a plain dump that uses postgresql-hll into one that uses sketch. Run it with sed -E -f.
# Any name may be in double quotes.

# These come first, because a dump may forbid psql's own commands after its opening lines.
1i\
\\set ON_ERROR_STOP on\
\\if :{?accept_changed_counts}\
\\else\
\\set accept_changed_counts off\
\\endif

# The rows of tables pass unchanged, whether they come by COPY or by INSERT.
/^COPY .* FROM stdin;$/,/^\\\.$/b
/^-- Data for Name: /,/^-- (Name: .*; Type: |PostgreSQL database dump complete$)/b

# With this on, sketch refuses a value whose count would change by more than its error.
s/^(SELECT pg_catalog\.set_config\('search_path', '', false\));$/\1,\
  pg_catalog.set_config('sketch_migration.keep_counts', (NOT :'accept_changed_counts'::boolean)::text, false);/

s/^(CREATE EXTENSION IF NOT EXISTS) "?hll"? /\1 sketch /
s/^(ALTER .* DEPENDS ON EXTENSION) "?hll"?;$/\1 sketch;/
/^COMMENT ON EXTENSION "?hll"? /d

# A privilege on a function that sketch lacks has nothing to apply to.
s/^(GRANT|REVOKE) .* ON FUNCTION .*\."?hll(_[a-z0-9_]+)?"?\(.*;$/DO $hll$ BEGIN & EXCEPTION WHEN undefined_function THEN NULL; END $hll$;/

# A user's own aggregates and operators may be built on its support functions. definitions.sql
# makes the same changes for a migration in place.
/^    [A-Z]*FUNC(TION)? = /{
  s/\."?hll_union_trans"?(,?)$/.hll_union_agg_step\1/
  s/\."?hll_add_trans[0-4]"?(,?)$/.hll_add_agg_step\1/
  s/\."?hll_union_internal"?(,?)$/.hll_combine\1/
  s/\."?hll_pack"?(,?)$/.hll_finish\1/
  s/\."?hll_card_unpacked"?(,?)$/.hll_count_double_finish\1/
  s/\."?hll_(floor|ceil)_card_unpacked"?(,?)$/.hll_count_finish\2/
  s/\."?hll_add"?(,?)$/.hll_add_hashval\1/
}

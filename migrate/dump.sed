# Turns a plain dump that uses postgresql-hll into one that uses sketch. Run it with sed -E -f,
# and with LC_ALL=C so that it can read any encoding. Any name may be in double quotes.

# These come first, because a dump may forbid psql's own commands after its opening lines.
1i\
\\set ON_ERROR_STOP on\
\\if :{?accept_changed_counts}\
\\else\
\\set accept_changed_counts off\
\\endif

# A line that begins within quotes is the user's text, and passes unchanged. The hold space has the
# quote that is open, if any.
x
/./{
  x
  p
  H
  g
  b scan
}
x

# So do comments, and the rows of a COPY.
/^COPY .* FROM stdin;$/,/^\\\.$/b
/^--/b

# With this on, sketch refuses a value whose count would change by more than its error.
s/^(SELECT pg_catalog\.set_config\('search_path', '', false\));$/\1,\
  pg_catalog.set_config('sketch_migration.keep_counts', (NOT :'accept_changed_counts'::boolean)::text, false);/

s/^(CREATE EXTENSION IF NOT EXISTS) "?hll"? /\1 sketch /
s/^(ALTER ([^'"]|"[^"]*")* DEPENDS ON EXTENSION) "?hll"?;$/\1 sketch;/
# The old comment may have several lines, so it is put where it does nothing.
s/^COMMENT ON EXTENSION "?hll"? IS /SET sketch_migration.old_comment = /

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

# The line is printed, and then cut down to the quote that it leaves open.
p
s/^    AS (\$[_X]*\$)/\1\
/
:scan
# A function's body ends with the dollar quote that began it.
/^\$[_X]*\$\n/{
  /\$;$/s/^(\$[_X]*\$)\n.*\1;$//
  s/\n.*//
  h
  d
}
s/'[^']*'|"[^"]*"//g
s/^[^'"]*(.?).*/\1/
h
d

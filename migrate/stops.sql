-- Fails if a name is taken, or if a count would change and the user has not accepted that. It runs
-- after survey.sql.
\if :{?accept_changed_counts}
\else
  \set accept_changed_counts off
\endif

\ir names.sql
DO $$
DECLARE
  objects text := (SELECT string_agg(object, ', ' ORDER BY object) FROM taken WHERE is_in_the_way);
BEGIN
  IF objects IS NOT NULL THEN
    RAISE duplicate_object USING MESSAGE = 'sketch needs a name that is taken, by ' || objects,
      HINT = 'Rename or drop each of them first.';
  END IF;
END $$;

-- The setting of counts.sql stays on. So in place, a value that is written after this still stops
-- the rewrite of its table.
SELECT NOT :'accept_changed_counts'::boolean AS keep_counts \gset
\if :keep_counts
\ir counts.sql
DO $$
DECLARE
  first record;
BEGIN
  SELECT *, count(*) OVER () INTO first FROM moves WHERE change IS NOT NULL ORDER BY ctid;
  IF FOUND THEN
    RAISE invalid_parameter_value USING MESSAGE = format('%s, in %s', first.change, first.object),
      DETAIL = format('That is at %s. Counts that would change by more than their error: %s.', first.row, first.count),
      HINT = 'migrate/check.sql lists every such value. To go on, run psql with --set accept_changed_counts=on.';
  END IF;
END $$;
\endif

-- Writes anew the user's aggregates and operators that are built on functions which sketch has
-- under other names. It runs after survey.sql. dump.sed makes the same changes to a dump.

CREATE TEMP TABLE renamed ON COMMIT DROP AS
SELECT oid, new_name FROM pg_proc JOIN old_members ON (classid, objid) = ('pg_proc'::regclass, oid)
JOIN (VALUES
  ('hll_union_trans', 'hll_union_agg_step'), ('hll_add_trans[0-4]', 'hll_add_agg_step'),
  ('hll_union_internal', 'hll_combine'), ('hll_pack', 'hll_finish'), ('hll_card_unpacked', 'hll_count_double_finish'),
  ('hll_(floor|ceil)_card_unpacked', 'hll_count_finish'), ('hll_add', 'hll_add_hashval')
) pairs (old_name, new_name) ON proname SIMILAR TO old_name;

-- These give NULL for an option that is not set.
CREATE FUNCTION pg_temp.function_name(function oid) RETURNS text LANGUAGE sql AS $$
  SELECT format('%s.%I', pronamespace::regnamespace, coalesce(new_name, proname))
  FROM pg_proc LEFT JOIN pg_temp.renamed USING (oid) WHERE oid = function
$$;
CREATE FUNCTION pg_temp.operator_name(operator oid) RETURNS text LANGUAGE sql AS $$
  SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = operator
$$;

CREATE TEMP TABLE definitions ON COMMIT DROP AS
SELECT classid, objid, format(E'CREATE %s (\n  %s\n);', head, array_to_string(options, E',\n  ')) AS definition
FROM (
  SELECT 'pg_proc'::regclass, oid,
    format('AGGREGATE %s(%s)', pg_temp.function_name(oid), coalesce(nullif(pg_get_function_arguments(oid), ''), '*')),
    ARRAY[
      'SFUNC = ' || pg_temp.function_name(aggtransfn), 'STYPE = ' || aggtranstype::regtype,
      'SSPACE = ' || nullif(aggtransspace, 0), 'INITCOND = ' || quote_literal(agginitval),
      'FINALFUNC = ' || pg_temp.function_name(aggfinalfn), CASE WHEN aggfinalextra THEN 'FINALFUNC_EXTRA' END,
      'FINALFUNC_MODIFY = ' || (modes ->> aggfinalmodify::text),
      'COMBINEFUNC = ' || pg_temp.function_name(aggcombinefn), 'SERIALFUNC = ' || pg_temp.function_name(aggserialfn),
      'DESERIALFUNC = ' || pg_temp.function_name(aggdeserialfn),
      'MSFUNC = ' || pg_temp.function_name(aggmtransfn), 'MINVFUNC = ' || pg_temp.function_name(aggminvtransfn),
      'MSTYPE = ' || nullif(aggmtranstype, 0)::regtype, 'MSSPACE = ' || nullif(aggmtransspace, 0),
      'MINITCOND = ' || quote_literal(aggminitval),
      'MFINALFUNC = ' || pg_temp.function_name(aggmfinalfn), CASE WHEN aggmfinalextra THEN 'MFINALFUNC_EXTRA' END,
      'MFINALFUNC_MODIFY = ' || (modes ->> aggmfinalmodify::text),
      'SORTOP = ' || pg_temp.operator_name(aggsortop), CASE aggkind WHEN 'h' THEN 'HYPOTHETICAL' END,
      'PARALLEL = ' || CASE proparallel WHEN 's' THEN 'SAFE' WHEN 'r' THEN 'RESTRICTED' END]
  FROM pg_aggregate JOIN pg_proc ON oid = aggfnoid,
    -- The mode that is the default for this kind of aggregate is left out.
    LATERAL (SELECT jsonb '{"r": "READ_ONLY", "s": "SHAREABLE", "w": "READ_WRITE"}'
                      - CASE aggkind WHEN 'n' THEN 'r' ELSE 'w' END) written (modes)
  UNION ALL
  SELECT 'pg_operator'::regclass, oid, format('OPERATOR %s.%s', oprnamespace::regnamespace, oprname),
    ARRAY[
      'FUNCTION = ' || pg_temp.function_name(oprcode), 'LEFTARG = ' || nullif(oprleft, 0)::regtype,
      'RIGHTARG = ' || oprright::regtype, 'COMMUTATOR = ' || pg_temp.operator_name(oprcom)]
  FROM pg_operator
) objects (classid, objid, head, options)
WHERE (classid, objid) IN (
  SELECT classid, objid FROM dependents JOIN renamed ON (refclassid, refobjid) = ('pg_proc'::regclass, oid));

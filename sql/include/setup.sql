\set ECHO none
-- Gives each test an empty schema, and the means to ask one question of all the types.
SET client_min_messages = warning;
DROP SCHEMA IF EXISTS test CASCADE;
CREATE SCHEMA test;
SET search_path = test, public;
SET DateStyle = ISO;
SET IntervalStyle = postgres;
SET TimeZone = UTC;
SET jit = off;
-- Plans are serial, except in in_parallel().
SET max_parallel_workers_per_gather = 0;
-- The aggregates' own functions are tested here, and the batched scan where a test turns it on.
SET sketch.enable_batch_scan = off;
\pset null NULL
\pset footer off

-- The first row of a query, or its error.
CREATE FUNCTION outcome(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  answer record;
BEGIN
  EXECUTE query INTO answer;
  RETURN (SELECT string_agg(coalesce(value, 'NULL'), ', ') FROM json_each_text(to_json(answer)));
EXCEPTION WHEN OTHERS THEN
  RETURN SQLSTATE || ': ' || SQLERRM;
END $$;

-- One entry for each type. The parameters allow 8,000 items, all of which topk lists.
CREATE VIEW types (type, parameters, takes_any_item) AS VALUES
  ('hll', '12', true),
  ('bloom', '8000', true),
  ('cuckoo', '8000', true),
  ('cms', '0.001', true),
  ('topk', '10, 8000', true),
  ('quantiles', '1024', false),
  ('sample', '1000', true);

CREATE FUNCTION all_types() RETURNS text[] RETURN ARRAY(SELECT type FROM types);
CREATE FUNCTION item_types() RETURNS text[] RETURN ARRAY(SELECT type FROM types WHERE takes_any_item);

-- In a query, $T is a type, $P an aggregate's parameters, and $E an empty sketch with the same.
CREATE FUNCTION each_type(query text, asked text[] DEFAULT all_types())
RETURNS TABLE (type text, answer text) LANGUAGE sql AS $$
  SELECT type,
    outcome(replace(replace(replace(query, '$E', '$T_empty($P)'), '$P', parameters), '$T', type))
  FROM types WHERE type = ANY (asked)
$$;

-- For a query that must give true, whatever the type: says "all", or else what went wrong.
CREATE FUNCTION holds_for(query text, types text[] DEFAULT all_types())
RETURNS text LANGUAGE sql AS $$
  SELECT coalesce(string_agg(format('%s: %s', type, coalesce(answer, 'no answer')), '; ')
                    FILTER (WHERE answer IS NULL OR answer !~ '^true(, true)*$'),
                  CASE WHEN count(*) > 0 THEN 'all' ELSE 'no types' END)
  FROM unnest(types) asked (type) LEFT JOIN each_type(query, types) USING (type)
$$;

CREATE PROCEDURE for_each_type(statement text) LANGUAGE plpgsql AS $$
DECLARE
  expanded text;
BEGIN
  FOR expanded IN SELECT answer FROM each_type(format('SELECT %L::text', statement)) LOOP
    EXECUTE expanded;
  END LOOP;
END $$;

-- Stores a query's rows in a new table, and fails unless workers made the partial aggregates.
-- The leader takes no rows, so every state has to cross between processes.
CREATE PROCEDURE in_parallel(new_table text, query text) LANGUAGE plpgsql
SET max_parallel_workers_per_gather = 3
SET parallel_leader_participation = off
SET parallel_setup_cost = 0
SET parallel_tuple_cost = 0
AS $$
DECLARE
  plan json;
BEGIN
  EXECUTE format('EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) CREATE TABLE %I AS %s', new_table, query)
    INTO plan;
  IF NOT jsonb_path_exists(plan::jsonb, 'strict $.** ? (@."Partial Mode" == "Finalize")
      .** ? (@."Workers Launched" > 0).** ? (@."Partial Mode" == "Partial" && @."Actual Rows" > 0)')
  THEN
    RAISE 'no worker aggregated rows for %', new_table USING DETAIL = plan;
  END IF;
END $$;

-- Equal bytes. The places in a cuckoo filter depend on order, so there it is equal answers.
CREATE FUNCTION same(a anyelement, b anyelement) RETURNS boolean LANGUAGE sql AS 'SELECT a = b';
CREATE FUNCTION same(a cuckoo, b cuckoo) RETURNS boolean LANGUAGE sql AS $$
  SELECT a = b OR (cuckoo_info(a)).copies = (cuckoo_info(b)).copies AND (
    SELECT bool_and(cuckoo_copies(a, i) = cuckoo_copies(b, i)) FROM generate_series(0, 8000) i)
$$;

-- Page numbers from 1 to `pages`, the n-th about 1/n as often as the first, on every server alike.
CREATE FUNCTION zipf(i bigint, pages float8) RETURNS integer IMMUTABLE PARALLEL SAFE
RETURN floor(pages ^ (abs(hashint8(i)::float8) / 2 ^ 31));
\set ECHO all

\i sql/include/setup.sql
CREATE TABLE requests AS
SELECT i, zipf(i, 1e6) AS whole, zipf(i, 1e9) / 1000.0 AS ms FROM generate_series(1, 50000) i;
CREATE TABLE built AS SELECT quantiles_add_agg(ms) AS ms, quantiles_add_agg(whole) AS whole FROM requests;

SELECT fraction, round(lower_bound::numeric, 3) AS lower, round(estimate::numeric, 3) AS estimate,
  round(upper_bound::numeric, 3) AS upper,
  (SELECT round(percentile_disc(fraction) WITHIN GROUP (ORDER BY ms), 3) FROM requests) AS exact,
  quantiles_at(whole, fraction) AS whole,
  (SELECT percentile_disc(fraction) WITHIN GROUP (ORDER BY whole) FROM requests) AS exact
FROM built, unnest('{0,0.25,0.5,0.99,1}'::float8[]) fraction, quantiles_bounds(ms, fraction);
SELECT info.* FROM built, quantiles_info(ms) info;

-- Up to its buckets it is percentile_disc, whatever the values and the shape of the array.
SELECT quantiles_at(quantiles_add_agg(v), fractions) = percentile_disc(fractions) WITHIN GROUP (ORDER BY v) AS same
FROM unnest(ARRAY(SELECT ms::float8 FROM requests WHERE i <= 1020) || '{-inf,-1e308,-5e-324,-0,0,inf,NaN,NaN}') v,
  (VALUES ('{}'::float8[]), ('{{0.5,NULL},{1,0}}'), (ARRAY(SELECT i / 5000.0 FROM generate_series(0, 5000) i))) f (fractions)
GROUP BY fractions;

SELECT value, round(quantiles_rank(ms, value)::numeric, 4) AS rank,
  (SELECT round(avg((ms <= value)::int), 4) FROM requests) AS exact,
  round(quantiles_rank(whole, value)::numeric, 4) AS whole,
  (SELECT round(avg((whole <= value)::int), 4) FROM requests) AS exact
FROM built, unnest('{-inf,1,300,1e9,NaN}'::float8[]) value;

SELECT low, high, round(quantiles_avg(ms, low, high)::numeric, 3) AS mean,
  (SELECT round(avg(v), 3) FROM (SELECT ms FROM requests ORDER BY 1 OFFSET 50000 * low LIMIT 50000 * (high - low)) part (v)) AS exact
FROM built, (VALUES (0, 1), (0.1, 0.9), (0.99, 1), (0, 0.5)) span (low, high);
-- A row that a fraction cuts counts in part, and one that it only touches doesn't count.
SELECT items, low, high, quantiles_avg(quantiles_add_all(NULL, items::float8[]), low, high)
FROM (VALUES ('{1,2,6}', 0, 1), ('{10,20}', 0.25, 1), ('{10,20}', 0.75, 0.75), ('{1.7e308,1.7e308}', 0, 1),
  ('{-inf,1,2,3,4,5,6,7,8,NaN}', 0.1, 0.9), ('{1,inf}', 0, 1), ('{-inf,inf}', 0, 1), ('{1,NaN}', 0, 1)) cases (items, low, high);

SELECT bar.*, (SELECT count(*) FROM requests WHERE whole >= low AND whole < high) AS exact_below_high
FROM built, quantiles_histogram(whole, 4) bar;
SELECT sum(count), count(*) FROM built, quantiles_histogram(ms);
SELECT * FROM quantiles_histogram(quantiles_add_all(NULL, '{-inf,-1.6e308,0,1.6e308,inf,NaN,NaN}'), 2);
SELECT * FROM quantiles_histogram(quantiles_add(NULL, 7, 3));

SELECT bar.*, (SELECT count(*) FROM requests WHERE ms >= low AND ms < high) AS exact
FROM built, quantiles_histogram(ms, ARRAY[0.005, 1, 2.5, 1234.5, 1e7]) bar;
SELECT edges, string_agg(format('%s to %s: %s', low, high, count), ', ') AS bars
FROM (VALUES ('{}'), ('{0,2}'), ('{-inf,inf}')) cases (edges),
  quantiles_histogram(quantiles_add_all(NULL, '{-inf,-1,0,1,2,2,inf,NaN}'), edges::float8[])
GROUP BY 1 ORDER BY edges COLLATE "C";

-- A second argument with no type is the number of bars.
PREPARE of_column AS SELECT count(*) FROM built, quantiles_histogram(ms, $1);
PREPARE of_parameter AS SELECT count(*) FROM quantiles_histogram($1, $2);
PREPARE named AS SELECT count(*) FROM built, quantiles_histogram(ms, edges => $1);
SELECT parameter_types FROM pg_prepared_statements WHERE name = 'of_column';
SELECT ms AS stored FROM built \gset
EXECUTE of_column(3);
EXECUTE of_parameter(:'stored', 3);
EXECUTE named('{1,2}');
SELECT (SELECT count(*) FROM quantiles_histogram(ms, '3')) AS literal,
  (SELECT count(*) FROM quantiles_histogram(ms, 3::smallint)) AS smallint,
  (SELECT count(*) FROM quantiles_histogram(ms, NULL)) AS of_null FROM built;

CREATE VIEW pairs AS SELECT ms AS a, ms * 1.2 + i % 2 AS b FROM requests;
SELECT round(lower_bound::numeric, 4) AS lower, round(estimate::numeric, 4) AS estimate, round(upper_bound::numeric, 4) AS upper,
  (SELECT round(max(abs(lead)) / 50000.0, 4) FROM (SELECT sum(side) OVER (ORDER BY v) AS lead
     FROM pairs, LATERAL (VALUES (a, 1), (b, -1)) both_sides (v, side)) leads) AS exact
FROM (SELECT quantiles_add_agg(a) AS a, quantiles_add_agg(b) AS b FROM pairs) built, quantiles_distance(a, b);
SELECT a, b, quantiles_distance(quantiles_add_all(NULL, a::float8[]), quantiles_add_all(NULL, b::float8[]))
FROM (VALUES ('{1,2}', '{2,1,1,2}'), ('{1,2}', '{3}'), ('{1,2,3,4}', '{2,3,4,5,6}'), ('{inf,NaN}', '{NaN}'), ('{1}', '{}')) cases (a, b);

-- The rank undoes the value, even in buckets that span many powers of two.
SELECT round(quantiles_rank(q, quantiles_at(q, 0.5))::numeric, 2) AS rank
FROM (SELECT quantiles_add_agg(i, 4) AS q FROM generate_series(1, 8000) i) coarse;

-- A weight is that many rows.
SELECT quantiles_weighted_agg(ms, i % 4, 50) =
  (SELECT quantiles_add_agg(ms, 50) FROM requests, generate_series(1, i % 4)) AS same FROM requests;
SELECT quantiles_add(quantiles_add(NULL, 1, 9223372036854775807), 2);
SELECT quantiles_add(NULL, 1, -1);

-- It can become coarser, and finer only while it is exact.
SELECT quantiles_resize(ms, 50) = (SELECT quantiles_add_agg(ms, 50) FROM requests) AS coarser,
  quantiles_resize(quantiles_add(quantiles_empty(2), 1), 9) = quantiles_add(quantiles_empty(9), 1) AS finer
FROM built;
SELECT quantiles_resize(ms, 2000) FROM built;
SELECT ms || quantiles_add(quantiles_empty(50), 1) FROM built;

-- A sketch with no values has no answers, but a bad argument is an error all the same.
SELECT quantiles_at(q, 0.5), quantiles_at(q, ARRAY[0.5]), quantiles_bounds(q, 0.5), quantiles_rank(q, 1),
  quantiles_rank_bounds(q, 1), quantiles_avg(q), quantiles_total(q), (SELECT count(*) FROM quantiles_histogram(q)) AS bars
FROM quantiles_empty() q;
SELECT call, outcome('SELECT ' || call || ' FROM quantiles_empty() q') FROM unnest(ARRAY[
  'quantiles_at(q, 50)', 'quantiles_at(q, ARRAY[0.5, -0.1])', $$quantiles_bounds(q, 'NaN')$$,
  'quantiles_avg(q, 10, 90)', 'quantiles_avg(q, 0.9, 0.1)',
  'quantiles_histogram(q, ARRAY[1, 5, 5])', 'quantiles_histogram(q, ARRAY[1, NULL])',
  $$quantiles_histogram(q, '{NaN}'::float8[])$$, 'quantiles_histogram(q, array_fill(1, ARRAY[100001]))',
  'quantiles_histogram(q, 0)', 'quantiles_empty(1)', 'quantiles_add_agg(1, NULL)']) call;

\i sql/include/setup.sql
CREATE FUNCTION hll_of(first int, last int, log2m int DEFAULT 12) RETURNS hll
RETURN (SELECT hll_add_agg(i, log2m) FROM generate_series(first, last) i);

-- Small sets are exact, and larger ones within their bounds.
SELECT n, info.*, lower_bound, upper_bound
FROM unnest('{1,10,100,512,513,10000,200000}'::int[]) n, hll_of(1, n) s, hll_bounds(s),
  LATERAL (SELECT form, cardinality, bytes, round(standard_error::numeric, 4) AS error
           FROM hll_info(s)) info;
SELECT log2m, family, scheme, highest_rank_only FROM hll_info(hll_of(1, 1000, 9));
SELECT confidence, hll_bounds(hll_of(1, 10000), confidence => confidence)
FROM unnest('{0.5,0.95,0.9999}'::float8[]) confidence;

-- Every size is within four standard errors.
CREATE TABLE million AS SELECT hll_add_agg(i, 21) AS s FROM generate_series(1, 1000000) i;
SELECT bool_and(abs(hll_cardinality(hll_resize(s, p)) / 1e6 - 1) < 4 * 0.65 / sqrt(2 ^ p)) AS close
FROM million, generate_series(4, 21) p;
SELECT bool_and(hll_resize(hll_of(1, 20000, 21), p) = hll_of(1, 20000, p)) AS folds_as_built
FROM generate_series(4, 21) p;

-- A rollup, with upserts.
CREATE TABLE events AS
SELECT date '2025-01-01' + i % 60 AS day, zipf(i, 1e6) AS user_id FROM generate_series(1, 60000) i;
CREATE TABLE daily (day date PRIMARY KEY, users hll);
INSERT INTO daily SELECT day, hll_add_agg(user_id) FROM events WHERE user_id % 3 < 2 GROUP BY 1;
INSERT INTO daily SELECT day, hll_add_agg(user_id) FROM events WHERE user_id % 3 > 0 GROUP BY 1
ON CONFLICT (day) DO UPDATE SET users = daily.users || excluded.users;
SELECT month, merged, direct, exact
FROM (SELECT to_char(day, 'MM') AS month, hll_count(users) AS merged FROM daily GROUP BY 1) rolled
  JOIN (SELECT to_char(day, 'MM') AS month, hll_count(user_id) AS direct,
          count(DISTINCT user_id) AS exact FROM events GROUP BY 1) raw USING (month)
ORDER BY 1;

-- Sizes merge at the smaller, and a known item changes nothing.
SELECT hll_union_agg(s) = hll_of(1, 5000, 9) AS folded,
  hll_add(hll_of(1, 5000), 77) = hll_of(1, 5000) AS unchanged
FROM unnest(ARRAY[hll_of(1, 3000, 14), hll_of(2000, 5000, 9)]) s;

-- A column's size folds what is finer, and refuses what is coarser unless it is exact.
CREATE TABLE sized (s hll(10));
SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attrelid = 'sized'::regclass AND attnum = 1;
INSERT INTO sized VALUES (hll_of(1, 5000)), (hll_of(1, 10, 4)), (hll_empty()), ('\x4801');
COPY sized FROM stdin;
\\x4801000e
\.
SELECT hll_log2m(s), s = hll_of(1, 5000, 10) AS as_built, #s AS count FROM sized;
INSERT INTO sized VALUES (hll_of(1, 5000, 9));
ALTER TABLE sized ALTER s TYPE hll(6);
SELECT DISTINCT hll_log2m(s) FROM sized;

-- Overlaps: exact for small sets, and otherwise with bounds that show the noise.
SELECT n, shared, hll_intersection_bounds(a, b), hll_intersection_cardinality(a, b) AS "both",
  hll_difference_cardinality(a, b) AS only_a, round(hll_jaccard(a, b)::numeric, 3) AS jaccard
FROM (VALUES (100, 0), (100, 40), (100, 100), (50000, 0), (50000, 100), (50000, 25000), (50000, 50000))
    cases (n, shared),
  hll_of(1, n) a, hll_of(n - shared + 1, 2 * n - shared) b;
SELECT hll_intersection_cardinality(hll_of(1, 9), hll_empty()) AS "both",
  hll_difference_cardinality(hll_of(1, 9), hll_empty()) AS only_a,
  hll_jaccard(hll_of(1, 9), hll_empty()) AS one_empty, hll_jaccard(hll_empty(), hll_empty()) AS two;

-- What the sketches cannot tell is NULL, though its bounds still stand.
SELECT hll_intersection_cardinality(few, s) AS "both", hll_difference_cardinality(few, s) AS only_few,
  hll_difference_cardinality(s, few) BETWEEN 970000 AND 1030000 AS only_many, hll_intersection_bounds(few, s)
FROM hll_of(-100, -1) few, (SELECT s::hll(12) FROM million) folded;

-- The registers of a union are the greater of each pair.
SELECT count(*) AS registers, bool_and(u = greatest(a, b)) AS maxima
FROM unnest(hll_registers(hll_of(1, 20, 8)), hll_registers(hll_of(21, 900, 8)),
            hll_registers(hll_of(1, 900, 8))) registers (a, b, u);

-- Registers of 30 each, and every bit that there is.
SELECT round(log(2, (#s)::numeric)) AS log2_count, (hll_registers(s))[1] AS register,
  (SELECT hll_count(part) > 0 FROM (VALUES (s)) parts (part)) AS positive
FROM unnest(ARRAY['\x4801010c011e1e', '\x4801010c013535']::hll[]) s;

-- hll_count's log2m only folds: a coarser sketch is counted as it is.
SELECT hll_count(s, 14) = max(#s) AS as_it_is FROM hll_of(1, 5000, 8) s;

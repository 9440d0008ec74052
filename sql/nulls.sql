\i sql/include/setup.sql
CALL for_each_type($$
  CREATE VIEW $T_values AS SELECT $T_add_all($E, ARRAY[1, 2, 3]) AS s, $E AS empty,
    (SELECT $T_add_agg(1, $P) WHERE false) AS blank $$);

-- A NULL item, array, weight or second sketch leaves a sketch as it is.
SELECT holds_for($$
  SELECT $T_add(s, NULL::int) = s, $T_add_all(s, NULL::int[]) = s,
    $T_add_all(s, '{NULL}'::int[]) = s, $T_add(s, NULL) = s, s || NULL = s, NULL || s = s,
    s || blank = s, blank || s = s, s || empty = s, empty || s = s
  FROM $T_values $$);
SELECT holds_for($$
  SELECT $T_add(s, 4, NULL) = s, $T_add(s, 4, 0) = s, $T_scale(s, NULL) = s,
    (SELECT $T_weighted_agg(i, nullif(i / 4 + 1, 2), $P) FROM generate_series(1, 7) i) = s
  FROM $T_values $$, '{cms,topk}');
SELECT holds_for($$
  SELECT (SELECT $T_add_agg(i, $P) FROM unnest('{NULL,1,2,NULL,3}'::int[]) i) = s,
    (SELECT $T_union_agg(part) FROM unnest(ARRAY[NULL, s, blank, empty, NULL]) part) = s
  FROM $T_values $$);
SELECT cuckoo_remove(s, NULL::int) = s AS item, cuckoo_remove_all(s, NULL::int[]) = s AS "array"
FROM cuckoo_values;
SELECT cms_subtract(s, NULL) = s AS subtract FROM cms_values;

-- An update with no new rows keeps what is stored.
CREATE TABLE rollup AS SELECT s AS users FROM hll_values;
UPDATE rollup SET users = users || (SELECT hll_add_agg(i) FROM generate_series(1, 0) i);
UPDATE rollup SET users = users || (SELECT users FROM rollup WHERE false);
SELECT #users AS users FROM rollup;

-- Aggregates never return NULL.
SELECT hll_count(i) FILTER (WHERE false), hll_count(NULL::int) FROM generate_series(1, 3) i;
SELECT * FROM each_type($$
  SELECT blank, ($T_info(blank)).form, (SELECT $T_union_agg(s) FROM $T_values WHERE false),
    NULL::$T || NULL::$T AS nulls
  FROM $T_values $$);
SELECT holds_for($$ SELECT (SELECT $T_add_agg(NULL::int, $P)) = empty FROM $T_values $$);

-- A blank sketch's first add gives it the defaults.
SELECT * FROM each_type($$ SELECT $T_info($T_add(blank, 1))::text FROM $T_values $$);
SELECT holds_for($$ SELECT $T_add(NULL, 1) = $T_add(blank, 1) FROM $T_values $$);

-- NULL, blank and empty sketches have seen nothing, of any family.
SELECT holds_for($$
  SELECT NOT $T_contains(NULL, 1), NOT $T_contains(blank, 'a'), NOT $T_contains(empty, now()),
    $T_contains(s, NULL::int) IS NULL
  FROM $T_values $$, '{bloom,cuckoo}');
SELECT cms_frequency(NULL, 1), cuckoo_copies(NULL, 1), cms_bounds(NULL, 1), topk_bounds(NULL, 1);
SELECT count(*) AS kept FROM generate_series(1, 100) i
WHERE NOT bloom_contains((SELECT s FROM bloom_values WHERE false), i);
SELECT #blank AS blank, #empty AS empty, hll_bounds(blank), hll_registers(blank) FROM hll_values;
SELECT topk_list(blank), topk_total(blank), topk_list(empty) FROM topk_values;

-- The other readers are strict.
SELECT hll_cardinality(NULL), hll_jaccard(NULL, s), bloom_cardinality(NULL), cms_total(NULL),
  topk_list(NULL), cuckoo_info(NULL)
FROM hll_values;
SELECT bloom_intersect(s, NULL) AS "right", bloom_intersect(NULL, s) AS "left" FROM bloom_values;

-- An empty sketch yields to one that holds something. Two empty ones keep the finer parameters.
SELECT hll_log2m(hll_empty(4) || s) AS yields, hll_log2m(hll_empty(4) || hll_empty(9)) AS finer
FROM hll_values;
SELECT (bloom_info(bloom_empty(5) || s)).capacity AS yields,
  (bloom_info(bloom_empty(5) || bloom_empty(50))).capacity AS finer
FROM bloom_values;

-- holds_for must not say "all" when it has asked nothing, or has skipped a type.
SELECT holds_for('SELECT true', '{}') AS none, holds_for('SELECT true', '{hll,blom}') AS misspelt,
  holds_for('SELECT true WHERE false', '{hll}') AS no_rows;

\i sql/include/setup.sql
CALL for_each_type($$
  CREATE FUNCTION $T_of(first int, last int) RETURNS $T
  RETURN (SELECT $T_add_agg(i) FROM generate_series(first, last) i) $$);

-- Every way to start with no capacity gives the same filter.
SELECT holds_for($$
  SELECT $T_add(NULL, 1) = one AS on_null, $T_add($T_of(1, 0), 1) = one AS on_blank,
    $T_add($T_empty(), 1) = one AS on_empty, $T_empty() = $T_empty('infinity', 0.01) AS spelt_out,
    (SELECT $T_add_agg(1, 'infinity')) = one AS aggregated,
    $T_empty(error_rate => 1e-6) = $T_empty('infinity', 1e-6) AS by_name
  FROM $T_of(1, 1) one $$, '{bloom,cuckoo}');
SELECT bloom_empty('-infinity');

SELECT n, info.* FROM unnest('{1,100000}'::int[]) n, bloom_info(bloom_of(1, n)) info;
SELECT n, info.* FROM unnest('{1,100000}'::int[]) n, cuckoo_info(cuckoo_of(1, n)) info;

-- They merge in any order and any plan, but not with another rate or a capacity.
CREATE TABLE numbers WITH (parallel_workers = 2) AS SELECT generate_series(1, 30000) AS i;
CALL in_parallel('built', 'SELECT bloom_add_agg(i) AS bloom, cuckoo_add_agg(i) AS cuckoo FROM numbers');
SELECT holds_for('SELECT $T = $T_of(20001, 30000) || $T_of(1, 20000) FROM built', '{bloom,cuckoo}');
SELECT bloom_of(1, 5) || bloom_add(bloom_empty(error_rate => 0.001), 1);
SELECT cuckoo_of(1, 5) || cuckoo_add(cuckoo_empty(100), 1);

-- Intersection, counting, copies and removal.
SELECT bloom_intersect(bloom_of(1, 6000), bloom_of(5001, 9000)) = bloom_of(5001, 6000) AS shared,
  bloom_cardinality(bloom_of(1, 6000) || bloom_of(5001, 9000)) AS either;
SELECT cuckoo_copies(f, 1) AS once, cuckoo_copies(f, 5500) AS twice, cuckoo_copies(f, 0) AS never,
  cuckoo_remove_all(f, ARRAY(SELECT generate_series(1, 6000))) = cuckoo_of(5001, 9000) AS removed
FROM cuckoo_union(cuckoo_of(1, 6000), cuckoo_of(5001, 9000)) f;

-- A finished one becomes the smaller filter of a capacity, if its items fit.
SELECT * FROM each_type($$
  SELECT octet_length($T::bytea) AS before, octet_length(compact::bytea) AS after,
    (SELECT count(*) FROM numbers WHERE $T_contains(compact || $T_add($T_empty(30100), 0), i)) AS found
  FROM built, $T_resize($T, 30100) compact $$, '{bloom,cuckoo}');
SELECT * FROM each_type('SELECT $T_resize($T, 1000) FROM built', '{bloom,cuckoo}');
SELECT cuckoo_resize(cuckoo, 1e6, 1e-6) FROM built;

-- Any of an array's items. A NULL element is no item.
SELECT items, bloom_contains_any(bloom, items) AS bloom, cuckoo_contains_any(cuckoo, items) AS cuckoo,
  bloom_contains_any(NULL, items) AS null_filter
FROM built, (VALUES ('{-1,-2,30000}'::int[]), ('{-1,-2}'), ('{{-1,NULL},{7,-3}}'), ('{-1,NULL}'), ('{}'), (NULL)) a (items);
SELECT bloom_contains_any(bloom, ARRAY['a']) FROM built;
SELECT holds_for($$
  SELECT bool_and($T_contains_any(f, ARRAY[i, i + 1]) = ($T_contains(f, i) OR $T_contains(f, i + 1)))
  FROM (SELECT $T_add_agg(3 * i, 9000, 0.2) AS f FROM numbers WHERE i <= 9000) thirds, numbers
  $$, '{bloom,cuckoo}');

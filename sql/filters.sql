\i sql/include/setup.sql
CALL for_each_type($$
  CREATE FUNCTION $T_of(first int, last int) RETURNS $T
  RETURN (SELECT $T_add_agg(i, $P) FROM generate_series(first, last) i) $$);

-- Every member is found, and at most 1% of 200,000 others.
SELECT * FROM each_type($$
  SELECT count(*) FILTER (WHERE i <= 8000) AS members, count(*) FILTER (WHERE i > 8000) AS others
  FROM $T_of(1, 8000) f, generate_series(1, 208000) i WHERE $T_contains(f, i) $$, '{bloom,cuckoo}');

SELECT n, form, items, bytes, round(current_error_rate::numeric, 5) AS rate, room
FROM unnest('{1,100,3000,4000,8000}'::int[]) n, bloom_info(bloom_of(1, n));
SELECT n, form, items, copies, bytes, round(current_error_rate::numeric, 5) AS rate, room
FROM unnest('{1,100,3000,4000,8000}'::int[]) n, cuckoo_info(cuckoo_of(1, n));
SELECT capacity, error_rate, bits, hashes FROM bloom_info(bloom_empty(1e6));
SELECT capacity, error_rate, slots, fingerprint_bits FROM cuckoo_info(cuckoo_empty(1e6));

-- A filter refuses to break its promise, and the stored row stays as it was.
CREATE TABLE seen AS SELECT bloom_of(1, 8000) AS bloom, cuckoo_of(1, 8000) AS cuckoo;
UPDATE seen SET bloom = bloom || bloom_of(8001, 16000);
UPDATE seen SET cuckoo = cuckoo || cuckoo_of(8001, 16000);
SELECT * FROM each_type($$
  UPDATE seen SET $T = $T_add_all($T, ARRAY(SELECT generate_series(8001, 12000))) RETURNING 1
  $$, '{bloom,cuckoo}');
SELECT * FROM each_type('SELECT $T_of(1, 1000000)', '{bloom,cuckoo}');
SELECT bloom = bloom_of(1, 8000) AND cuckoo = cuckoo_of(1, 8000) AS unchanged FROM seen;

-- Repeats take no room.
SELECT holds_for($$
  SELECT ($T_info($T_add_agg(i % 100, 100))).items <= 100 FROM generate_series(1, 100000) i
  $$, '{bloom,cuckoo}');
SELECT cuckoo_copies(f, 7) AS copies, octet_length(f::bytea) AS bytes
FROM (SELECT cuckoo_add_agg(7, 1e6) AS f FROM generate_series(1, 100000)) built;

SELECT bloom_of(1, 5) || bloom_add(bloom_empty(8000, 0.001), 1);
SELECT cuckoo_of(1, 5) || cuckoo_add(cuckoo_empty(9000), 1);

-- An intersection keeps what both hold. It can be counted unless both were dense.
SELECT last_a, first_b, (bloom_info(f)).form, bloom_cardinality(f),
  (SELECT bool_and(bloom_contains(f, i)) FROM generate_series(first_b, last_a) i) AS keeps_shared,
  (SELECT count(*) FROM generate_series(1, 8000) i WHERE bloom_contains(f, i)) AS found
FROM (VALUES (100, 51), (7950, 7901), (6000, 3001), (10, 7991)) cases (last_a, first_b),
  bloom_intersect(bloom_of(1, last_a), bloom_of(first_b, 8000)) f;
SELECT bloom_intersect(bloom_of(1, 5000), bloom_empty(5)) = bloom_empty(8000) AS with_empty;

-- A cuckoo filter is a multiset.
SELECT step, cuckoo_copies(f, 'a') AS a, cuckoo_copies(f, 'b') AS b, (cuckoo_info(f)).form
FROM cuckoo_add_all(cuckoo_empty(100), '{a,a,b}'::text[]) three, LATERAL (VALUES
  ('added', three),
  ('united with itself', three || three),
  ('one removed', cuckoo_remove(three, 'a')),
  ('a stranger removed', cuckoo_remove(three, 'c')),
  ('more removed than added', cuckoo_remove_all(three, '{a,a,a,b}'::text[]))) steps (step, f);

-- Removal makes room again, and a filter that has shrunk is stored small again.
SELECT same(cuckoo_remove_all(cuckoo, ARRAY(SELECT generate_series(1, 2000))) || cuckoo_of(-1999, 0),
            cuckoo_of(2001, 8000) || cuckoo_of(-1999, 0)) AS refilled,
  cuckoo_remove_all(cuckoo, ARRAY(SELECT generate_series(11, 8000))) = cuckoo_of(1, 10) AS shrunk
FROM seen;

-- A union with an intersection that can't be counted can't be counted either.
SELECT bloom_cardinality(dense || shared) AS on_the_right, bloom_cardinality(shared || dense) AS on_the_left
FROM bloom_of(1, 5000) dense, bloom_intersect(bloom_of(1, 6000), bloom_of(3001, 8000)) shared;

-- Its intersection with a list is a list, which can be counted again.
SELECT bloom_cardinality(bloom_intersect(shared, bloom_of(4001, 4010))) AS ten
FROM bloom_intersect(bloom_of(1, 6000), bloom_of(3001, 8000)) shared;

-- An intersection needs equal parameters, as a union does.
SELECT bloom_intersect(bloom_of(1, 5), bloom_add(bloom_empty(9000), 1));

-- Copies double up to 2^62, and then a bigint can't count them.
CREATE FUNCTION doubled(times int) RETURNS cuckoo LANGUAGE sql AS $$
  WITH RECURSIVE steps (n, f) AS (
    SELECT 0, cuckoo_of(1, 1) UNION ALL SELECT n + 1, f || f FROM steps WHERE n < times)
  SELECT f FROM steps WHERE n = times
$$;
SELECT cuckoo_copies(f, 1) = 1::bigint << 62 AS counted FROM doubled(62) f;
SELECT f || f FROM doubled(62) f;

\i sql/include/setup.sql
-- What needs no postgresql-hll at hand. test/server compares with it directly.
SELECT hll_hash_integer(1), hll_hash_bigint(1), hll_hash_text('hello'), hll_hash_integer(1, 7) AS seeded;
SELECT hll_hash_any(1) = hll_hash_integer(1) AND hll_hash_any('a'::text) = hll_hash_bytea('a') AS "any",
  1::hll_hashval = 1::bigint::hll_hashval AS casts;

SELECT stored, #h AS count, log2m, scheme, form, highest_rank_only, hll_export(h) = value AS same_export
FROM (VALUES ('empty', '\x118b7f'::bytea), ('explicit', '\x128b7f8895a3f5af28cafe'),
             ('sparse', '\x138b7f5fc1'), ('full', '\x14847f08421084210842108421')) cases (stored, value),
  CAST(value AS hll) h, hll_info(h);

-- A hash selects the scheme, and its default size.
SELECT hll_log2m(hll_add_agg(hll_hash_integer(i))) AS aggregate,
  hll_log2m(hll_empty() || hll_hash_integer(1)) AS operator,
  hll_log2m(hll_add_agg(hll_hash_integer(i), 14, 6, -1, 0)) AS given,
  #(hll_hash_integer(1) || hll_add(hll_add_agg(hll_hash_integer(i)), hll_hash_integer(0))) AS count
FROM generate_series(1, 100) i;

-- The further arguments are checked, and have no effect.
SELECT hll_empty(11, 4, 64, 0) = hll_empty(11) AS same,
  format_type('hll'::regtype, hll_typmod_in('{11,5,-1,1}'));
SELECT call, outcome('SELECT ' || call) FROM unnest(ARRAY[
  'hll_empty(11, 8)', 'hll_empty(11, 5, 3)', 'hll_add_agg(1, 11, 5, -1, 2)', 'NULL::hll(11, 5, -2, 1)',
  'NULL::hll(11, 5, -1, 1, 0)', 'hll_export(hll_empty(), 0)', 'hll_export(hll_empty(18))'
]) call;

-- The schemes never mix.
SELECT hll_add(hll_empty() || hll_hash_integer(1), 1);
SELECT hll_add(NULL, 'a') || hll_hash_text('a');
SELECT hll_add(NULL, 'a') || '\x138b7f5fc1'::hll;
SELECT hll_export(hll_add(NULL, 1));
SELECT hll_export(hll_empty(18));

-- Undefined, too small, cut short, and out of order.
SELECT '\x108b7f'::bytea::hll;
SELECT '\x11837f'::bytea::hll;
SELECT '\x14847f0842'::bytea::hll;
SELECT '\x138b7f5fc10021'::bytea::hll;

-- A union with imported registers knows only the highest ranks, on whichever side they are.
SELECT (hll_info(own)).highest_rank_only AS own, (hll_info(own || imported)).highest_rank_only AS united,
  own || imported = imported || own AS commutes
FROM (SELECT hll_add_agg(hll_hash_integer(i)) FROM generate_series(1, 5000) i) built (own),
  CAST('\x138b7f5fc1' AS hll) imported;

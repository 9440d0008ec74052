\i sql/include/setup.sql
CREATE EXTENSION citext;
CREATE TYPE mood AS ENUM ('sad', 'fine');
CREATE TYPE pair AS (number int, label text);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE DOMAIN positives AS positive[];

-- Two values are one item exactly when count(DISTINCT) says so, and each casts back from its label.
CREATE TABLE cases (type text, items text[]);
INSERT INTO cases VALUES
  ('smallint', '{0,1,-1,32767,-32768,1}'),
  ('integer', '{0,1,-1,2147483647,-2147483648,65536}'),
  ('bigint', '{0,-1,4294967297,4294967296,1,9223372036854775807,-9223372036854775808}'),
  ('numeric', '{0,-0.00,1,1.0,1.00,5,-5,0.5,.50,1e19,10000000000000000000.0,1e-30,NaN,inf,-inf}'),
  ('real', '{0,-0,1,0.1,0.100000001,NaN,-NaN,inf,-inf,1e-45}'),
  ('double precision', '{0,-0,0.1,0.10000000000000002,NaN,-NaN,inf,-inf,5e-324}'),
  ('text', '{"",a,A,"a "," a",é,"NULL","a,b","a\"b","a\\b",a}'),
  ('varchar(3)', '{a,"a ",b}'),
  ('char(3)', '{a,"a "," a",""," "}'),
  ('name', '{a,"a ",a}'),
  ('mood', '{sad,fine,sad}'),
  ('citext', '{a,A,b,"a "}'),
  ('inet', '{10.0.0.1,10.0.0.1/32,10.0.0.1/8,10.0.0.0/8,::ffff:10.0.0.1,::1,0::1,0.0.0.0/0,::/0}'),
  ('cidr', '{10/8,10.0.0.0/8,10.0/16}'),
  ('boolean', '{t,f,yes}'),
  ('bytea', '{"",a,"\\x61","\\x00","\\x0000","\\xff"}'),
  ('uuid', '{a0eebc999c0b4ef8bb6d6bb9bd380a11,A0EEBC999C0B4EF8BB6D6BB9BD380A11,a0eebc999c0b4ef8bb6d6bb9bd380a12}'),
  ('date', '{2020-01-02,2020-02-01,"Jan 2 2020",infinity,-infinity,"0001-01-01 BC"}'),
  ('time', '{00:00,24:00,12:00:00.000001,12:00}'),
  ('timestamp', '{2020-01-02,"2020-01-01 24:00","2020-01-02 00:00:00.000001",infinity}'),
  ('timestamptz', '{"2020-01-02 12:00+00","2020-01-02 13:00+01","2020-01-02 12:00+01",-infinity}'),
  ('interval', '{"1 day","24 hours","1 mon","30 days","1 year","360 days","-1 day +1 sec","1 mon -30 days",0}'),
  ('macaddr', '{08:00:2b:01:02:03,0800.2b01.0203,08:00:2b:01:02:04}'),
  ('oid', '{0,1,4294967295,-1}'),
  ('jsonb', ARRAY['1', '1.0', '"1"', '[1]', '[[1]]', '[1.00]', 'null', '[null]', '[]', '{}', 'true',
    'false', '{"a":1,"bb":[2]}', '{"bb":[2.0],"a":1}', '{"a":{}}', '{"a":[]}', '["a",[]]', '["ab"]', '["a","b"]']),
  ('integer[]', ARRAY['{}', '{1}', '{1,2}', '{2,1}', '{{1,2}}', '{{1},{2}}', '[0:1]={1,2}', '{NULL}',
    '{0}', '{1,NULL}', '{1,2}']),
  ('text[]', ARRAY['{a,b}', '{ab}', '{ab,""}', '{""}', '{NULL}', '{"NULL"}']),
  ('numeric[]', ARRAY['{1.0}', '{1}', '{1.5}']),
  ('mood[]', ARRAY['{sad}', '{fine}', '{sad}']),
  ('pair', ARRAY['(1,1)', '(1,)', '(,1)', '(1,"")', '(,)', '(11,"")', '(1,1)']),
  ('pair[]', ARRAY['{"(1,a)"}', '{"(,)"}', '{NULL}', '{}', '{"(1,a)"}']),
  ('money', '{0,1,1.00,-1,0.01,92233720368547758.07}'),
  ('int4range', ARRAY['[1,3)', '[1,2]', '(0,3)', '[1,)', '(,1)', '(,)', 'empty', '[5,5)']),
  ('numrange', ARRAY['[1,3)', '[1.0,3.00)', '[1,3]', '(1,3)', '[1,inf)', '[1,)', '[1,1]']),
  ('tstzrange', ARRAY['[2020-01-02 12:00+00,)', '[2020-01-02 13:00+01,)', '[2020-01-02 12:00+01,)']),
  ('int4multirange', ARRAY['{}', '{empty}', '{[1,3),[3,5)}', '{[1,5)}', '{[1,3),[4,5)}', '{(,)}']),
  ('numrange[]', ARRAY['{"[1.0,2)"}', '{"[1,2)"}', '{empty}', '{}']),
  ('positive', '{1,2,1}'),
  ('positives', ARRAY['{1}', '{2}', '{1}']);

CREATE FUNCTION check_items(type text, items text[], OUT exact bigint, OUT counted bigint,
                            OUT family text, OUT labels text[]) LANGUAGE plpgsql
SET DateStyle = 'SQL, DMY' SET TimeZone = 'Asia/Kolkata' SET IntervalStyle = sql_standard
SET extra_float_digits = -3 SET bytea_output = escape AS $$
BEGIN
  -- Beside the others, DISTINCT could sort their rows, and so choose which equal value is the label.
  EXECUTE format('WITH items AS (SELECT unnest($1)::%s AS item)
                  SELECT (SELECT count(DISTINCT item) FROM items), hll_count(item),
                    (hll_info(hll_add_agg(item))).family, topk_list(topk_add_agg(item, 100))
                  FROM items', type)
  INTO exact, counted, family, labels USING items;
END $$;

SELECT type, family, exact, counted, outcome(format(
  'SELECT count(DISTINCT label::%1$s) FROM unnest(%2$L::text[]) label
   WHERE label::%1$s IN (SELECT unnest(%3$L::text[])::%1$s)', type, labels, items)) AS cast_back
FROM cases, check_items(type, items);

-- A sample words equal values alike, so it has the same bytes whichever of them comes first.
SELECT coalesce(string_agg(type || ': ' || answer, '; ') FILTER (WHERE answer <> 'true, true, true'), 'all') AS holds
FROM cases, outcome(format($$
  WITH items AS (SELECT n, item::%1$s FROM unnest(%2$L::text[]) WITH ORDINALITY given (item, n)),
    built AS (SELECT sample_add_agg(item ORDER BY n) AS s, sample_add_agg(item ORDER BY n DESC) AS reversed FROM items)
  SELECT s = reversed AS a, s::text::sample = s AS b,
    s = (SELECT sample_weighted_agg(item::%1$s, weight) FROM sample_items(s)) AS casts_back
  FROM built $$, type, items)) answer;
SELECT outcome(format('SELECT item FROM sample_items(sample_add(NULL, %s))', item)) AS label FROM unnest(ARRAY[
  $$'AbC'::citext$$, $$interval '1 mon -1 hour'$$, $$interval '-750 hours'$$, $$cidr '10.0.0.1'$$, $$'-0'::real$$,
  $$interval '2147483647 months 2147483646 days 25 hours'$$, $$jsonb '1.50'$$,
  $$ROW(jsonb '{"aa": [1.0, {}, null, true], "b": "1.0"}', ARRAY[interval '24 hours'])$$]) item;

-- Labels don't depend on the session's settings, and printing leaves those as they were.
SELECT type, labels FROM cases, check_items(type, items)
WHERE type IN ('real', 'bytea', 'date', 'timestamptz', 'interval');
SET TimeZone = 'Asia/Kolkata';
SELECT item, current_setting('TimeZone')
FROM cms_items((SELECT cms_topk_agg(timestamptz '2020-01-02 12:00', 1)));
SET TimeZone = UTC;

-- A real is listed as the double precision that it equals.
SELECT topk_list(topk_add(NULL, 0.1::real) || topk_add(NULL, 0.1::float8));

-- The members of arrays, rows and ranges are listed in that way too.
SELECT outcome(format('SELECT (topk_list(topk_add(NULL, %s)))[1]', item)) AS label FROM unnest(ARRAY[
  'ARRAY[1.0, NULL]', 'ARRAY[[0.1::real]]', $$ARRAY['a'::char(3)]$$, 'numrange(1.0, 2.50)',
  'nummultirange(numrange(NULL, 1.0), numrange(2.0, NULL))', 'ROW()',
  $$ROW(1.0, NULL::int, '', 'a "b"', ARRAY[2.0, 3], ROW(4.0))$$]) item;

-- A range is the same item in any time zone.
CREATE TABLE booked AS SELECT bloom_add(bloom_empty(10), tstzrange('2020-01-01 12:00+00', NULL)) AS f;
SET TimeZone = 'Europe/Paris';
SELECT bloom_contains(f, tstzrange('2020-01-01 13:00', NULL)) FROM booked;
SET TimeZone = UTC;

-- A sketch of char(n) ignores the padding of text, as a driver sends it back. Other text keeps it.
SELECT holds_for($$
  SELECT $T_add(s, 'ab   '::text) = $T_add(s, 'ab'::char(5)), $T_add_all(s, '{"ab "}'::text[]) = $T_add(s, 'ab')
  FROM $T_add($E, 'ab'::char(5)) s $$, item_types());
SELECT built, array_agg(answer ORDER BY n) AS padded_probes
FROM unnest(ARRAY[$$$T_add($E, 'ab'::char(5))$$, $$$T_add($E, 'ab')$$,
    $$$T_add($E, 'ab') || $T_add($E, 'cd'::char(5))$$, $$$T_add($T_add($E, 'ab   '), 'cd'::char(5))$$]) built,
  (VALUES (1, 'bloom', 'bloom_contains(s, item)'), (2, 'cuckoo', 'cuckoo_copies(s, item)'),
    (3, 'cms', 'cms_frequency(s, item)'), (4, 'topk', '(topk_bounds(s, item)).estimate'),
    (5, 'cuckoo', 'cuckoo_remove(s, item) <> s')) probes (n, kind, probe),
  each_type(format($$SELECT %s FROM (SELECT %s, 'ab   '::text) given (s, item)$$, probe, built), ARRAY[kind])
GROUP BY 1 ORDER BY built COLLATE "C";

-- A call site notices that its row type has changed.
CREATE TYPE shifting AS (a int);
CREATE FUNCTION add_shifting() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  item shifting;
BEGIN
  item.a := '1';
  RETURN (hll_info(hll_add(NULL, item))).family;
END $$;
BEGIN;
SELECT add_shifting();
ALTER TYPE shifting ALTER ATTRIBUTE a TYPE text;
SELECT add_shifting();
COMMIT;

-- The types of a family share their items.
SELECT hll_count(s) AS numbers FROM (
  SELECT unnest(ARRAY[hll_add_agg(i::smallint), hll_add_agg(i), hll_add_agg(i::bigint),
                      hll_add_agg(i::numeric(9, 2)), hll_add_agg(i::positive)]) AS s
  FROM generate_series(1, 100) i) sketches;
SELECT #(hll_add(NULL, 'sad') || hll_add(NULL, 'sad'::varchar) || hll_add(NULL, 'sad'::char(9))
         || hll_add(NULL, 'sad'::name) || hll_add(NULL, 'sad'::mood)) AS texts,
  #(hll_add(NULL, 0.5::real) || hll_add(NULL, 0.5::float8)) AS floats,
  #(hll_add(NULL, inet '10.0.0.0/8') || hll_add(NULL, cidr '10/8')) AS networks,
  #(hll_add(NULL, ROW(1, '1')) || hll_add(NULL, '(1,1)'::pair)
    || hll_add(NULL, ROW(1.0, '1'::varchar))) AS rows;

-- A value is the same item however it is stored.
CREATE TABLE long_values (compressed text, out_of_line text);
ALTER TABLE long_values ALTER out_of_line SET STORAGE external;
INSERT INTO long_values VALUES (repeat('ab', 5000), repeat('ab', 5000));
SELECT holds_for($$
  SELECT $T_add($E, compressed) = $T_add($E, repeat('ab', 5000)),
    $T_add($E, out_of_line) = $T_add($E, repeat('ab', 5000)),
    $T_add($E, long_values) = $T_add($E, ROW(repeat('ab', 5000), repeat('ab', 5000)))
  FROM long_values $$, item_types());

-- A dropped column is no part of a row.
CREATE TABLE narrowed AS SELECT 1 AS number, point(0, 0), '1'::text AS label;
ALTER TABLE narrowed DROP point;
SELECT hll_add(NULL, narrowed) = hll_add(NULL, ROW(1, '1')) AS same FROM narrowed;

-- The canonical bytes never change. A bytea's are its own, and a cms of one item ends in its hash.
CREATE FUNCTION hashes_as(item anyelement, canonical text) RETURNS boolean LANGUAGE sql AS $$
  SELECT right(cms_add(NULL, item)::text, 18) = right(cms_add(NULL, decode(canonical, 'hex'))::text, 18)
$$;
SELECT count(*) AS cases, array_agg(n) FILTER (WHERE NOT same) AS wrong FROM unnest(ARRAY[
  hashes_as(-2::smallint, 'feffffffffffffff'),
  hashes_as(258.00, '0201000000000000'),
  hashes_as(-1.50, 'ffffffffffffffff 2d312e35'),
  hashes_as('NaN'::numeric, 'ffffffffffffffff 4e614e'),
  hashes_as(1.5::real, '000000000000f83f'),
  hashes_as('-NaN'::float8, '000000000000f87f'),
  hashes_as('é '::char(4), 'c3a9'),
  hashes_as('Ab'::citext, '6162'),
  hashes_as(inet '10.0.0.1/8', '08 0a000001'),
  hashes_as(true, '0100000000000000'),
  hashes_as(uuid 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', 'a0eebc999c0b4ef8bb6d6bb9bd380a11'),
  hashes_as(date '1999-12-31', 'ffffffffffffffff'),
  hashes_as(time '00:00:01', '40420f0000000000'),
  hashes_as(timestamp '2000-01-01 00:00:01', '40420f0000000000'),
  hashes_as(timestamptz '2000-01-01 01:00:01+01', '40420f0000000000'),
  hashes_as(interval '1 day', '0060d71d14000000 0000000000000000'),
  hashes_as(macaddr '08:00:2b:01:02:03', '08002b010203'),
  hashes_as(4294967295::oid, 'ffffffff00000000'),
  hashes_as(jsonb '{"b": 1, "aa": ["x", null]}',
    '6f 02000000 6161 0c000000 61 02000000 7378 01000000 6e 01000000 62 09000000 64 0100000000000000'),
  hashes_as(1::money, '6400000000000000'),
  hashes_as(int4range(1, NULL), '01 08000000 0100000000000000 00 ffffffff'),
  hashes_as(int4multirange(int4range(NULL, 1)), '00 ffffffff 00 08000000 0100000000000000'),
  hashes_as(ARRAY['a', NULL], '01000000 02000000 01000000 01000000 61 ffffffff'),
  hashes_as(ROW(NULL::int, 'a'), 'ffffffff 01000000 61')
]) WITH ORDINALITY AS results (same, n);
SELECT hashes_as(1, '0200000000000000') AS another_item;

-- Other types are refused, and so is a range with an order of its own.
CREATE TYPE bytewise_range AS RANGE (SUBTYPE = text, SUBTYPE_OPCLASS = text_pattern_ops);
SELECT hll_count(point(1, 2));
SELECT hll_count('{}'::json);
SELECT item, outcome('SELECT hll_count(' || item || ')') FROM unnest(ARRAY[
  $$'a'::cstring$$, $$B'1'$$, $$'a'::"char"$$, $$bytewise_range('a', 'b')$$, $$'pg_class'::regclass$$,
  'current_time', 'ARRAY[point(1, 2)]', 'ROW(1, point(1, 2))', 'pg_sleep(0)', 'ARRAY[hll_empty()]',
  'ROW(1, NULL::record)'
]) item;

-- So is a sketch, except an hll in hll_count.
SELECT hll_add_agg(hll_empty());
SELECT * FROM each_type('SELECT $T_add($E, $E)');
SELECT hll_count(topk_empty());

-- Families never mix.
SELECT * FROM each_type($$ SELECT $T_add($T_add($E, 42), '42') $$);
SELECT * FROM each_type($$ SELECT $T_add($E, current_date) || $T_add($E, now()) $$);
SELECT bloom_contains(bloom_add(bloom_empty(10), 42), '42');
SELECT topk_bounds(topk_add(NULL, inet '10.0.0.1'), '10.0.0.1');
SELECT cms_frequency(cms_add(NULL, ARRAY[0.5::real]), '{0.5}');
SELECT cms_frequency(cms_add(NULL, ROW(1)), '(1)');
SELECT query, outcome('SELECT ' || query) FROM unnest(ARRAY[
  'cms_frequency(cms_add(NULL, 1), 1::float8)',
  'topk_bounds(topk_add(NULL, ARRAY[1]), 1)',
  'cuckoo_remove(cuckoo_add(cuckoo_empty(9), 1), true)',
  'hll_jaccard(hll_add(NULL, ROW(1, 2)), hll_add(NULL, ROW(1)))',
  'cms_inner_product(cms_add(NULL, 1), cms_add(NULL, true))',
  'cms_subtract(cms_add(NULL, 1), cms_add(NULL, true))'
]) query;
SELECT hll_count(CASE i WHEN 1 THEN ROW(1) ELSE ROW('a'::text) END) FROM generate_series(1, 2) i;

-- The outer rows have one type here, and only the rows within them differ.
SELECT hll_count(ROW(CASE i WHEN 1 THEN ROW(1) ELSE ROW('a'::text) END)) FROM generate_series(1, 2) i;

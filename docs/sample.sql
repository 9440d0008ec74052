-- The table that the manual's examples use: five weeks of page views, the same on every server.
CREATE TABLE events AS
SELECT timestamp '2025-01-01' + i * interval '10 seconds' AS at,
       floor(draw[1] ^ 2 * (20000 + i / 10))::bigint AS user_id,
       '/page/' || floor(100000 ^ draw[2]) AS url,
       inet '10.0.0.0' + 256 * floor(4096 ^ draw[3])::int + i % 256 AS source,
       floor(200 * 500 ^ draw[4])::int AS bytes
FROM generate_series(0, 302399) i,
     LATERAL (SELECT array_agg(abs(hashint8extended(i, seed) / 2 ^ 63)) AS draw
              FROM generate_series(1, 4) seed) draws;
ANALYZE events;

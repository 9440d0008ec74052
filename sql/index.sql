-- Creating a sketch index. The tests in test/server/ have its answers.
CREATE TYPE mood AS ENUM ('sad', 'glad');
CREATE TYPE pair AS (a int, b int);
CREATE TABLE visits (at timestamptz, country text, id bigint, url text, ms int, price numeric,
  ratio float8, waited interval, mood mood, moods mood[], pair pair, doc json, seen hll)
  WITH (autovacuum_vacuum_insert_scale_factor = 0.01);

-- What can't be indexed is refused, with the reason.
CREATE INDEX ON visits USING sketch (doc hll_ops);
-- From PostgreSQL 17, a build has this search path anyway, which shows in the types' names.
SET search_path = pg_catalog;
CREATE INDEX ON public.visits USING sketch (seen public.hll_ops);
CREATE INDEX ON public.visits USING sketch (mood public.topk_ops);
CREATE INDEX ON public.visits USING sketch (moods public.hll_ops);
CREATE INDEX ON public.visits USING sketch (pair public.cms_ops);
RESET search_path;
CREATE INDEX ON visits USING sketch (url quantiles_ops);
CREATE INDEX ON visits USING sketch (waited quantiles_ops);
CREATE INDEX ON visits USING sketch (ratio sum_ops);
CREATE INDEX ON visits USING sketch (url sum_ops);
CREATE INDEX ON visits USING sketch (at) WHERE visits IS NOT NULL;
CREATE INDEX ON visits USING sketch ((pair IS NOT NULL));
CREATE UNIQUE INDEX ON visits USING sketch (id);
CREATE INDEX ON visits USING sketch (at) INCLUDE (id);

-- So are bad options.
CREATE INDEX ON visits USING sketch (id hll_ops(log2m = 30));
CREATE INDEX ON visits USING sketch (url topk_ops(k = 50, capacity = 10));
CREATE INDEX ON visits USING sketch (url cms_ops(epsilon = 0));
CREATE INDEX ON visits USING sketch (ms quantiles_ops(buckets = 1));
CREATE INDEX ON visits USING sketch (ms sum_ops(buckets = 8));
CREATE INDEX ON visits USING sketch (at) WITH (grain = '1 month');
CREATE INDEX ON visits USING sketch (at) WITH (grain = '-1 25:00');
CREATE INDEX ON visits USING sketch (at) WITH (grain = 'soon');
\set VERBOSITY sqlstate
CREATE INDEX ON visits USING sketch (at) WITH (pages_per_range = 0);
\set VERBOSITY default

-- A partitioned table with no partitions is checked at once, and not when it gets its first.
CREATE TABLE parted (LIKE visits) PARTITION BY RANGE (at);
CREATE INDEX ON parted USING sketch (at, ratio sum_ops);

-- Any type can be a key, and a column can be kept in several ways.
CREATE INDEX everything ON visits USING sketch (at, mood, doc, pair, ((pair).a), lower(country),
  id hll_ops(log2m = 11),
  url topk_ops(k = 20), url cms_ops(delta = 0.1), ms quantiles_ops, ms sum_ops, price sum_ops)
  WITH (grain = 'day', pages_per_range = 8);
SELECT pg_get_indexdef('everything'::regclass);
SELECT * FROM sketch_index_info('everything');
DROP INDEX everything;

-- It says what would leave the table unsummarized.
INSERT INTO visits (at, id) SELECT timestamptz '2025-01-01 00:00+00' + i * interval '1 second', i
FROM generate_series(0, 7199) i;
ALTER TABLE visits SET (autovacuum_enabled = off, autovacuum_vacuum_insert_scale_factor = 0.2,
  autovacuum_vacuum_insert_threshold = -1, vacuum_index_cleanup = off);
CREATE INDEX hourly ON visits USING sketch (at, id hll_ops);
SELECT coverage, entries FROM sketch_index_info('hourly');
REINDEX INDEX hourly;
-- As with any index, an expression must work for every row.
CREATE INDEX ON visits USING sketch ((100 / id) sum_ops);
CREATE TEMP TABLE brief AS SELECT at, id FROM visits;
VACUUM brief;
CREATE INDEX by_hour ON brief USING sketch (at, id hll_ops);
SELECT coverage, summarized_pages = table_pages AS all_pages, entries,
  bytes = pg_relation_size('by_hour') AS is_its_size
FROM sketch_index_info('by_hour');
CREATE INDEX by_id ON brief USING sketch (id);

SELECT * FROM sketch_index_info('visits');
SELECT sketch_index_info(0) IS NULL AS is_gone;
DROP TABLE visits, parted, brief;
DROP TYPE mood, pair;

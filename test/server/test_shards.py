"""The same SQL gives one server's answer on every kind of shard, and only sketches are sent."""

import pytest
from calls import all_calls
from database import Database
from psycopg import errors
from sharded import CitusSession, FdwSession, citus_nodes, with_foreign_partitions
from sketch_types import TYPES, one_of_each

EACH = one_of_each("id % 150")
UNIONS = ", ".join(f"{kind}_union_agg({kind})" for kind in TYPES)
DAY = "date_bin('1 day', at, '2025-01-01')"
# The bytes of these depend on the order of the rows.
ORDER_FREE_ANSWERS = {
    "cuckoo_add_agg": "cuckoo_copies({}, 7)",
    "cms_topk_agg": "cms_frequency({}, 7)",
}
QUERIES = [
    f"SELECT {EACH}, hll_count(id) FROM t",
    f"SELECT kind, {EACH} FROM t GROUP BY 1",
    "SELECT hll_add_agg(id), cms_add_agg(url), bloom_add_agg(id), quantiles_add_agg(ms) FROM t",
    f"SELECT {DAY}, url, hll_count(id) FROM t WHERE kind > 1 GROUP BY 1, 2",
    "SELECT tenant, hll_count(id), topk_list(topk_add_agg(url)) FROM t GROUP BY 1",
    "SELECT kind, hll_count(id) FROM t WHERE kind = 2 GROUP BY 1",
    "SELECT hll_count(id) FILTER (WHERE kind = 1), hll_count(id), hll_add_agg(id) FROM t",
    "SELECT url FROM t GROUP BY 1 HAVING hll_count(id) > 300 AND count(*) > 1",
    "SELECT url, hll_count(id) FROM t GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3",
    "SELECT hll_count(id) FROM t ORDER BY 1 LIMIT 1",
    "SELECT count(*) FROM t ORDER BY hll_count(id) FETCH FIRST ROW WITH TIES",
    "SELECT DISTINCT ON (1) hll_count(id), count(*) FROM t ORDER BY 1, 2",
    "SELECT url, hll_count(id) FROM t GROUP BY 1 HAVING hll_count(id) < 150 ORDER BY 1 LIMIT 3",
    "SELECT kind, topk_add_agg(url, 3, 50) FILTER (WHERE kind = 1) FROM t GROUP BY 1",
    "SELECT hll_count(upper(url)) FROM t GROUP BY upper(url) ORDER BY upper(url) LIMIT 3",
    """SELECT hll_add_agg(CASE WHEN true THEN kind ELSE ms END),
         sum(CASE WHEN true THEN id * 4097 ELSE 0::real END + 0::float8) FROM t""",
    "SELECT DISTINCT hll_count(tenant) FROM t GROUP BY kind",
    "SELECT kind, hll_count(hll_add_agg(id)) OVER (ORDER BY kind) FROM t GROUP BY 1",
    """SELECT kind, hll_count(url), count(*), count(id), sum(id), sum(kind), sum(ms), min(at),
         max(kind), avg(id), avg(ms), avg(kind) FILTER (WHERE id < 0), bool_or(id = 7)
       FROM t GROUP BY 1""",
    "SELECT max(users) FROM (SELECT hll_count(id) AS users FROM t GROUP BY url) pages",
    "WITH w AS MATERIALIZED (SELECT topk_add_agg(url) s FROM t) SELECT i.* FROM w, topk_items(s) i",
    "WITH w AS (SELECT * FROM t WHERE kind < 3) SELECT hll_count(id) FROM w",
    "SELECT (SELECT hll_count(id) FROM t), ARRAY(SELECT hll_count(url) FROM t GROUP BY kind)",
    "SELECT hll_count(id) FROM t UNION ALL SELECT hll_count(url) FROM t",
    f"SELECT {EACH}, hll_count(id), count(*), sum(id), hll_redis_agg(id) FROM t WHERE id < 0",
    "SELECT kind, hll_datasketches_agg(id, 9) FILTER (WHERE tenant = kind - 1) FROM t GROUP BY 1",
    f"SELECT {UNIONS}, hll_count(hll), hll_count(hll, 4) FROM stored",
    f"SELECT kind, {UNIONS} FROM stored GROUP BY 1",
]


@pytest.fixture(scope="module", params=["postgres_fdw", "citus"])
def shards(request, cluster):
    if request.param == "postgres_fdw":
        yield FdwSession(with_foreign_partitions(cluster, [Database(cluster) for _ in range(3)]))
    else:
        with citus_nodes() as (coordinator, *_):
            yield CitusSession(coordinator)


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_shards_build_the_sketches_of(shards, query):
    assert shards.agree(query)


def test_every_aggregate_runs_on_the_shards(shards):
    aggregates = [call for call in all_calls(shards) if call.is_aggregate]
    assert len(aggregates) > 30
    for call in aggregates:
        first, *parameters = call.arguments
        kind, _, rest = call.name.partition("_")
        if rest == "union_agg":
            shards.agree(f"SELECT {call.template.format(kind)} FROM stored")
        elif "untyped" not in first:
            sketch = call.template.format("id % 50", *parameters)
            answer = ORDER_FREE_ANSWERS.get(call.name, "{}").format(sketch)
            shards.agree(f"SELECT {answer} FROM t WHERE id < 100")


@pytest.mark.parametrize("mode", ["auto", "force_generic_plan"])
def test_parameters_are_bound_anew_each_time(shards, mode):
    query = """SELECT kind, hll_add_agg(id + $1, $2), hll_count(id, $2), topk_add_agg(url, $1, 50),
                 count(*) FILTER (WHERE kind = $1)
               FROM t WHERE id > $2 GROUP BY 1 HAVING hll_count(url) > $1"""
    shards.run(f"PREPARE {mode} (int, int) AS {query}")
    with shards.settings({"plan_cache_mode": "auto" if shards.lacks_generic_plans else mode}):
        for number in range(4, 12):
            rows = sorted(shards.rows(f"EXECUTE {mode}({number}, {number + 1})"), key=repr)
            assert shards.sent
            assert all("hll_add_agg" in each for each in shards.sent)
            bound = query.replace("$1", str(number)).replace("$2", str(number + 1))
            assert rows == shards.on_one_server(bound) != []


def test_a_rollup_is_filled_from_the_shards(shards):
    shards.run(f"CREATE TABLE by_kind AS SELECT kind, {EACH} FROM plain.t GROUP BY 1 LIMIT 0")
    shards.run(f"INSERT INTO by_kind SELECT kind, {EACH} FROM t GROUP BY 1")
    assert shards.sent
    assert all("topk_add_agg" in each for each in shards.sent)
    assert shards.outcome("TABLE by_kind") == shards.on_one_server(QUERIES[1])


@pytest.mark.parametrize("parameters", ["3", "3, 3"])
def test_an_item_that_leads_on_no_shard_leads_overall(shards, parameters):
    """Each tenant has ten items of its own, which it sees more often than the shared one."""
    item = "(id % 21 > 0)::int * (1 + tenant * 100 + id % 21 / 2)"
    query = f"""SELECT item::int, lower_bound, upper_bound
                FROM (SELECT topk_add_agg({item}, {parameters}) AS s FROM t) built,
                     topk_items(s, 1)"""
    shared = shards.value("SELECT count(*) FROM plain.t WHERE id % 21 = 0")
    assert shards.agree(query) == [(0, shared, shared)]


def test_bounds_are_true_where_the_shards_must_leave_items_out(shards):
    item = "id * id % 6007 / (1 + id % 7)"
    found = shards.rows(f"""SELECT item::bigint, lower_bound, upper_bound
        FROM (SELECT topk_add_agg({item}, 20) AS s FROM t) built, topk_items(s)""")
    assert all("topk_add_agg" in each for each in shards.sent)
    exact = dict(shards.on_one_server(f"SELECT {item}, count(id) FROM t GROUP BY 1"))
    assert len(found) == 20
    assert all(lower <= exact[item] <= upper for item, lower, upper in found)
    assert exact[found[0][0]] == max(exact.values())


@pytest.mark.parametrize(
    "call",
    ["hll_count(DISTINCT id)", "topk_add_agg(url ORDER BY at)", "hll_count(id, 9 + 0 * kind)"],
)
def test_a_call_that_cannot_be_divided_is_given_the_rows(shards, call):
    shards.agree(f"SELECT {call} FROM t", sends_sketches=False)


def test_a_limit_keeps_the_groups_that_tie(shards):
    query = """SELECT kind, url, hll_count(id) FROM t GROUP BY 1, 2
               ORDER BY 1 FETCH FIRST ROW WITH TIES"""
    assert shards.outcome(query) == shards.on_one_server(query)
    assert len(shards.rows(query)) > 30


def test_parameters_may_not_differ_between_shards(shards):
    with pytest.raises(errors.InvalidParameterValue, match="must not change"):
        shards.run("SELECT topk_add_agg(url, 1 + tenant) FROM t WHERE tenant IN (1, 6)")


def test_an_aggregate_of_the_users_own_keeps_its_final_function(shards):
    shards.run("""CREATE AGGREGATE visitors(anycompatible) (STYPE = internal,
                    SFUNC = hll_add_agg_step, FINALFUNC = hll_count_double_finish,
                    COMBINEFUNC = hll_combine,
                    SERIALFUNC = hll_serialize, DESERIALFUNC = hll_deserialize)""")
    assert shards.agree("SELECT visitors(tenant) FROM t", sends_sketches=False) == [(12.0,)]


def test_a_setting_turns_it_off(shards):
    with shards.settings({"sketch.enable_pushdown": "off"}):
        shards.agree("SELECT hll_count(id), topk_add_agg(url) FROM t", sends_sketches=False)


def test_the_right_to_each_aggregate_is_checked(shards):
    shards.run("""CREATE ROLE shard_reader LOGIN; GRANT SELECT ON t TO shard_reader;
                  REVOKE ALL ON FUNCTION hll_count(anycompatible) FROM PUBLIC""")
    shards.run("PREPARE counted AS SELECT hll_count(tenant) FROM t")
    assert shards.value("EXECUTE counted") == 12
    with shards.settings({"role": "shard_reader"}):
        assert shards.value("SELECT hll_count(tenant, 9) FROM t") == 12
        with pytest.raises(errors.InsufficientPrivilege, match="hll_count"):
            shards.run("EXECUTE counted")

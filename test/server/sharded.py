"""Tables whose rows are on several servers, and the SQL that those servers are really sent."""

import re
from contextlib import contextmanager

import pytest
from citus import citus_clusters
from cluster import Cluster, Installation
from database import Database
from plans import Session
from sketch_types import one_of_each

ROWS, TENANTS = 9000, 12
# The schema "plain" keeps the rows of each sharded table on one server.
PLAIN_TABLES = f"""
    CREATE SCHEMA plain;
    CREATE TABLE plain.t AS
      SELECT i % {TENANTS} AS tenant, timestamptz '2025-01-01' + i * interval '1 minute' AS at,
        nullif(i * 7919 % 5000, 0)::bigint AS id, '/page/' || floor(40 ^ (i % 97 / 97.0)) AS url,
        i % 5 AS kind, i % 1000 / 8.0::float8 AS ms
      FROM generate_series(1, {ROWS}) i;
    CREATE TABLE plain.stored AS
      SELECT tenant, kind, {one_of_each("id % 150")} FROM plain.t GROUP BY 1, 2"""
TABLES = ["t", "stored"]
BUILDS = re.compile(r"(hll_count|_(add|weighted|topk|redis|datasketches|union)_agg)\(")


def connect_to(name, shard, options="extensions 'sketch'"):
    return f"""CREATE SERVER {name} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
                 host '{shard.cluster.host}', dbname '{shard.name}', batch_size '1000', {options});
               CREATE USER MAPPING FOR PUBLIC SERVER {name}
                 OPTIONS (user '{Cluster.user}', password_required 'false')"""


class ShardSession(Session):
    """A subclass tells in `sent` what the shards were asked by the last statement."""

    lacks_generic_plans = False

    def on_one_server(self, sql):
        with self.settings({"search_path": "plain', 'public"}):
            return sorted(self.rows(sql), key=repr)

    def agree(self, sql, *, sends_sketches=True):
        """Asserts that the shards give one server's answer, and returns it."""
        expected = self.on_one_server(sql)
        assert sorted(self.rows(sql), key=repr) == expected, sql
        assert self.sent, sql
        assert all(bool(BUILDS.search(each)) == sends_sketches for each in self.sent), self.sent
        return expected

    def run(self, sql, parameters=None):
        self.forget()
        return super().run(sql, parameters)


class FdwSession(ShardSession):
    def __init__(self, database):
        super().__init__(database, "SET auto_explain.log_verbose = on")

    def forget(self):
        self.nodes = []

    @property
    def foreign_scans(self):
        return [node for node in self.nodes if "Remote SQL" in node and node["Actual Loops"]]

    @property
    def sent(self):
        return [node["Remote SQL"] for node in self.foreign_scans]


def with_foreign_partitions(cluster, shards):
    """Each shard has some of the tenants, and the coordinator keeps those that are left."""
    database = Database(cluster, extensions=["sketch", "postgres_fdw"])
    database.run(PLAIN_TABLES)
    for number, shard in enumerate(shards):
        database.run(connect_to(f"server{number}", shard))
    for table in TABLES:
        columns = database.value(f"""
            SELECT string_agg(format('%I %s', attname, atttypid::regtype), ', '
                              ORDER BY attnum DESC)
            FROM pg_attribute WHERE attrelid = 'plain.{table}'::regclass AND attnum > 0""")
        database.run(f"""CREATE TABLE {table} (LIKE plain.{table}) PARTITION BY RANGE (tenant);
                         CREATE TABLE {table}_here PARTITION OF {table} DEFAULT""")
        for number, shard in enumerate(shards):
            # A partition may have its columns in another order.
            name, tenants = f"{table}_{number}", f"FROM ({3 * number}) TO ({3 * number + 3})"
            shard.run(f"CREATE TABLE {name} ({columns})")
            database.run(f"""CREATE FOREIGN TABLE {name} ({columns}) SERVER server{number};
                             ALTER TABLE {table} ATTACH PARTITION {name} FOR VALUES {tenants}""")
        database.run(f"INSERT INTO {table} TABLE plain.{table}; ANALYZE {table}")
    return database


class CitusSession(ShardSession):
    lacks_generic_plans = True

    def __init__(self, database):
        self.connection = database.connect()
        self.connection.prepare_threshold = None
        self.connection.add_notice_handler(self.note_command)
        self.run("SET citus.log_remote_commands = on")

    def forget(self):
        self.sent = []

    def note_command(self, notice):
        _, found, command = notice.message_primary.partition("issuing ")
        # The name of a shard ends with its number.
        if found and re.search(r"FROM .*\b[a-z]+_10\d{4}\b", command):
            self.sent.append(command)


@contextmanager
def citus_nodes(libraries="citus, sketch"):
    """A database on a coordinator, and then on each of its two workers."""
    if not Installation.current().has_extension("citus"):
        pytest.skip("Citus is not installed")
    with citus_clusters({"shared_preload_libraries": libraries, "jit": "off"}) as clusters:
        nodes = [Database.existing(cluster, "postgres") for cluster in clusters]
        coordinator = nodes[0]
        coordinator.run(PLAIN_TABLES)
        for table in TABLES:
            coordinator.run(f"""CREATE TABLE {table} (LIKE plain.{table});
                SELECT create_distributed_table('{table}', 'tenant', shard_count => 4);
                INSERT INTO {table} TABLE plain.{table}""")
        coordinator.run("VACUUM ANALYZE t, stored")
        yield nodes

import pytest
from cluster import Cluster
from database import Database


@pytest.fixture(scope="session")
def cluster():
    # Serial plans, so that every topk is the same on each run. The regression suite has the others.
    serial = {"jit": "off", "max_parallel_workers_per_gather": 0}
    # An autovacuum worker's snapshot would now and then keep VACUUM from marking pages all-visible.
    with Cluster(settings=serial | {"autovacuum": "off", "max_connections": 300}) as cluster:
        yield cluster


@pytest.fixture
def db(cluster):
    database = Database(cluster)
    with database.connection:
        yield database


@pytest.fixture(scope="session")
def sample_template(cluster):
    database = Database(cluster)
    with database.connection:
        database.load_sample()
    return database.name


@pytest.fixture
def sample(cluster, sample_template):
    """A database with the extension and the manual's events."""
    database = Database(cluster, extensions=(), options=f"TEMPLATE {sample_template}")
    with database.connection:
        yield database

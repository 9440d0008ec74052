"""A throwaway Citus coordinator with two workers."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager

from cluster import Cluster


@contextmanager
def citus_clusters(settings: Mapping[str, object]) -> Iterator[list[Cluster]]:
    """The coordinator comes first. The database "postgres" of each has both extensions."""
    with ExitStack() as stack:
        clusters = []
        for _ in range(3):
            cluster = Cluster(settings={"shared_preload_libraries": "citus, sketch", **settings})
            # A node reaches itself by its own socket too, and must reach nothing else.
            cluster.configure(
                {"citus.local_hostname": cluster.host, "citus.enable_statistics_collection": "off"}
            )
            clusters.append(stack.enter_context(cluster))
            with cluster.connect() as connection:
                connection.execute("CREATE EXTENSION citus; CREATE EXTENSION sketch")
        coordinator, *workers = clusters
        with coordinator.connect() as connection:
            connection.execute("SELECT citus_set_coordinator_host(%s, 5432)", [coordinator.host])
            for worker in workers:
                connection.execute("SELECT citus_add_node(%s, 5432)", [worker.host])
        yield clusters

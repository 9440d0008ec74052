"""postgresql-hll's own queries and values, here and there."""

from database import POSTGRESQL_HLL
from report import Row, Section, Target, duration
from timing import Query, race, scan
from workload import EVENTS, Workload, series

AGGREGATE = "hll_add_agg(hll_hash_bigint({}))"
TITLE = "Coming from postgresql-hll"


def migration(workload: Workload) -> Section:
    ours = workload.server.ours
    peer = workload.server.databases.get(POSTGRESQL_HLL)
    work = f"`{AGGREGATE.format('id')}`"
    queries = [
        Query(database, scan(AGGREGATE.format("id"), EVENTS))
        for database in (ours, peer)
        if database
    ]
    here, *others = race(queries, workload.repeats)
    if not peer:
        method = "Without postgresql-hll there is no time to beat, and no value to migrate."
        return Section(TITLE, method, [Row(work, duration(here))])

    (there,) = others
    no_slower = Target("no slower", here <= there)
    rows = [Row(work, duration(here), no_slower, {"postgresql-hll": duration(there)})]
    for items in (1, 10, 100, 1000, 100_000):
        value = peer.value(f"SELECT hll_send({AGGREGATE.format('i')}) FROM {series(items)}")
        migrated = ours.value("SELECT octet_length(%s::text::hll::bytea)", [rf"\x{value.hex()}"])
        original = {"postgresql-hll": f"{len(value):,}"}
        rows.append(Row(f"bytes of a migrated set of {items:,}", f"{migrated:,}", None, original))
    return Section(
        TITLE,
        """The same query runs in both databases, with postgresql-hll's default parameters. Its
        values are migrated through their text form, as by a dump and restore.""",
        rows,
    )

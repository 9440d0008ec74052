"""Measures sketch against its targets, its peers and exact SQL, and prints Markdown.

Run it inside test/support/with-server, as "make bench" does. Tables stay in the server, and a
later run that needs the same ones reuses them. Progress goes to standard error.
"""

import argparse
import os
import platform
import subprocess
import time
from collections.abc import Callable

import rows_build
import rows_cancel
import rows_cliffs
import rows_harmless
import rows_hll
import rows_index
import rows_migration
import rows_overlap
import rows_percentiles
import rows_probe
import rows_python
import rows_quantiles
import rows_rollups
import rows_sample
import rows_scaling
import rows_scan
import rows_shards
import rows_topk
import rows_unlimited
from database import PEERS, SKETCH, progress
from report import Section, paragraph
from workload import STANDARD_REPEATS, STANDARD_ROWS, URL, Workload, prepare

GROUPS: dict[str, Callable[[Workload], Section]] = {
    "batched": rows_scan.aggregates,
    "batched-cache": rows_scan.from_cache,
    "rollups": rows_scan.rollups,
    "conditions": rows_harmless.conditions,
    "no-gain": rows_harmless.times,
    "scan-memory": rows_harmless.memory,
    "approximate": rows_scan.approximate,
    "percentiles": rows_percentiles.rewritten,
    "index": rows_index.queries,
    "index-writes": rows_rollups.writes,
    "upserts": rows_rollups.upserts,
    "index-no-gain": rows_index.no_gain,
    "index-scaling": rows_index.tenfold,
    "hll-scan": rows_hll.scans,
    "hll-groups": rows_hll.groups,
    "hll-size": rows_hll.sizes,
    "hll-merge": rows_hll.merges,
    "overlap": rows_overlap.overlaps,
    "topk-scan": rows_topk.scans,
    "topk-merge": rows_topk.merges,
    "topk-periods": rows_topk.periods,
    "quantiles": rows_quantiles.latencies,
    "sample": rows_sample.samples,
    "build": rows_build.scans,
    "size": rows_build.sizes,
    "unlimited": rows_unlimited.against_sized,
    "probe": rows_probe.joins,
    "lone-probe": rows_probe.lone,
    "scaling": rows_scaling.tenfold,
    "growing-groups": rows_cliffs.groups,
    "wide-windows": rows_cliffs.windows,
    "stored-values": rows_cliffs.stored_values,
    "migration": rows_migration.migration,
    "shards": rows_shards.against_fetching,
    "python": rows_python.against_datasketches,
    "cancel": rows_cancel.delays,
}
FEWEST_ROWS = 10_000


def hardware() -> str:
    listing = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = listing.partition("Model name:")[2].partition("\n")[0].strip()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    cores = len(os.sched_getaffinity(0))
    return f"{model} ({platform.machine()}), {cores} cores, {memory:.0f} GiB of memory"


def method(workload: Workload) -> str:
    server = workload.server
    version, buffers, work_mem = (
        server.value(f"SHOW {name}") for name in ("server_version", "shared_buffers", "work_mem")
    )
    extensions = ", ".join(
        f"{PEERS.get(name, SKETCH)} {server.versions[name]}" for name in server.databases
    )
    paragraphs = [
        " ".join([f"{hardware()}. PostgreSQL {version}; {extensions}.", *server.absences()]),
        f"""The main table has {workload.rows:,} seeded rows: a bigint and an md5 text, each drawn
        from {workload.keys:,} values, and a URL, `{URL}`. JIT and parallel workers are off, and
        so is the batched scan outside its own sections. The main table is read from the operating
        system's cache. `shared_buffers` is {buffers} and
        `work_mem` {work_mem}, but exact queries get 1GB. Each extension has a database of its own,
        and a ratio is to a baseline in the same database.""",
        f"""Compared queries take turns, and each one's time is its minimum. The number of turns is
        {workload.repeats}; {3 * workload.repeats} for the quick reads of stored `hll` sketches;
        {workload.peer_repeats} for the peers' scans; {max(1, workload.repeats // 2)} at ten times
        the rows; and {workload.slow_repeats} for exact queries and topn's scan.""",
    ]
    if workload.rows < STANDARD_ROWS:
        paragraphs.append(f"This run is scaled down: the targets are for {STANDARD_ROWS:,} rows.")
    return "### Method\n\n" + "".join(f"{paragraph(text)}\n\n" for text in paragraphs)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--rows", type=int, default=STANDARD_ROWS, help="in the main table (default %(default)s)"
    )
    parser.add_argument(
        "--only",
        nargs="+",
        choices=GROUPS,
        default=list(GROUPS),
        metavar="GROUP",
        help="the groups to run, of: %(choices)s",
    )
    parser.add_argument("--no-peers", action="store_true", help="leave the other extensions out")
    parser.add_argument(
        "--repeats",
        type=int,
        default=STANDARD_REPEATS,
        help="runs of each query (default %(default)s); slow ones get fewer",
    )
    arguments = parser.parse_args()
    if arguments.rows < FEWEST_ROWS or arguments.repeats < 1:
        parser.error(f"--rows must be at least {FEWEST_ROWS}, and --repeats at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    server = prepare(arguments.rows, with_peers=not arguments.no_peers)
    workload = Workload(server, arguments.rows, arguments.repeats)
    print(method(workload), end="", flush=True)
    verdicts: list[bool] = []
    for name in arguments.only:
        start = time.monotonic()
        section = GROUPS[name](workload)
        progress(f"{name} took {time.monotonic() - start:.0f} s")
        print(section.markdown(), flush=True)
        verdicts += [row.target.met for row in section.rows if row.target]
    print(f"{sum(verdicts)} of {len(verdicts)} targets met.")


if __name__ == "__main__":
    main()

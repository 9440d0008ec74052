"""Runs a query with the batched scan and without it, and sees which plan really ran."""

import json

import psycopg
from queries import Queries

# auto_explain reports the plan of the very execution whose rows are compared.
REPORT_PLANS = """
    LOAD 'auto_explain';
    SET auto_explain.log_min_duration = 0; SET auto_explain.log_analyze = on;
    SET auto_explain.log_timing = off; SET auto_explain.log_format = json;
    SET auto_explain.log_level = notice"""
# With these, even a small table is read by two workers.
PARALLEL = """SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
              SET min_parallel_table_scan_size = 0; SET max_parallel_workers_per_gather = 2"""


def nodes_of(plan):
    yield plan
    for child in plan.get("Plans", []):
        yield from nodes_of(child)


def outcome_of(database, sql):
    """The rows in a fixed order, or else the error."""
    try:
        return sorted(database.rows(sql), key=repr)
    except psycopg.DatabaseError as error:
        return error.sqlstate, error.diag.message_primary


class Session(Queries):
    def __init__(self, database, setup=""):
        self.connection = database.connect()
        # Within a transaction, a prepared query would report its plan only after the next one.
        self.connection.prepare_threshold = None
        self.run(f"{REPORT_PLANS}; {setup}")
        self.nodes = []
        self.connection.add_notice_handler(self.note_plan)

    def note_plan(self, notice):
        _, found, text = notice.message_primary.partition("plan:\n")
        if found:
            self.nodes = list(nodes_of(json.loads(text)["Plan"]))

    @property
    def scans(self):
        """The batched scans that gave the last statement its rows."""
        return [] if self.fell_back else self.ran("SketchScan")

    @property
    def fell_back(self):
        """True if a batched scan was called off, and the ordinary plan ran instead."""
        children = (
            [child for child in choice["Plans"] if "Subplan Name" not in child]
            for choice in self.ran("SketchChoice")
        )
        return any(len(plans) == 2 and plans[1]["Actual Loops"] for plans in children)

    def ran(self, provider):
        return [
            node
            for node in self.nodes
            if node.get("Custom Plan Provider") == provider and node.get("Actual Loops")
        ]

    def outcome(self, sql):
        return outcome_of(self, sql)

    def compare(self, sql, before="", *, must_run=True):
        """Asserts that both plans give the same outcome, and returns it."""
        self.run(f"SET sketch.enable_batch_scan = off; {before}")
        self.nodes = []
        ordinary = self.outcome(sql)
        assert not self.scans
        self.run(f"SET sketch.enable_batch_scan = on; {before}")
        batched = self.outcome(sql)
        assert batched == ordinary, (sql, [row for row in batched if row not in ordinary][:3])
        if isinstance(ordinary, tuple):
            # A statement that fails reports no plan.
            assert not must_run or "SketchScan" in self.plan(sql), sql
        else:
            assert self.scans or not must_run, sql
        return ordinary

"""The batched scan agrees with the ordinary plan, on seeded tables and queries."""

import pytest
from plans import Session
from scan_generator import SEEDS, Generator


@pytest.mark.parametrize("seed", SEEDS)
def test_both_plans_agree(db, seed):
    generator = Generator(seed)
    for statement in generator.statements():
        db.run(statement)
    session = Session(db)
    batched = fell_back = 0
    # The planner rightly declines where groups are tiny, or would not fit in work_mem.
    for _ in range(80):
        session.run(generator.settings())
        session.compare(generator.query(), must_run=False)
        batched += bool(session.scans)
        fell_back += session.fell_back
    assert batched >= 25
    assert fell_back > 0

"""A sketch index agrees with the ordinary plan, on seeded tables and queries."""

import pytest
from indexed import IndexSession
from scan_generator import SEEDS, IndexGenerator
from time_generator import CHANGES, TimeGenerator


@pytest.mark.parametrize("seed", range(max(len(SEEDS), 2 * len(CHANGES))))
def test_any_function_of_a_time(db, seed):
    generator = TimeGenerator(seed)
    session = IndexSession(db)
    for statement in generator.statements():
        session.run(statement)
    summarized = 0
    for _ in range(80):
        session.agree(generator.query(), at_least=0)
        summarized += session.share_summarized > 0
    assert summarized >= 8


@pytest.mark.parametrize("seed", SEEDS)
def test_any_type_of_key_and_item(db, seed):
    generator = IndexGenerator(seed)
    for statement in generator.statements():
        db.run(statement)
    session = IndexSession(db)
    summarized = 0
    for _ in range(50):
        session.run(generator.settings())
        session.agree(generator.query(), at_least=0)
        summarized += session.share_summarized > 0
    assert summarized >= 10

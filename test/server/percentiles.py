"""Checks a Session's approximate percentiles against exact SQL."""

import json

ON = "LOAD 'sketch'; SET sketch.approximate_percentiles = on; SET auto_explain.log_verbose = on"
RELATIVE_ERROR = 1 / 64


def sorted_nothing(session):
    """True if sketches answered every percentile of the last statement."""
    plan = json.dumps(session.nodes)
    return "quantiles_percentile_" in plan and "WITHIN GROUP" not in plan


def is_near(found, exact):
    if isinstance(exact, list | tuple):
        return len(found) == len(exact) and all(map(is_near, found, exact))
    try:
        return found == exact or abs(found / exact - 1) <= RELATIVE_ERROR
    except TypeError:
        return False


def check_near(db, session, query, parameters=None):
    found, exact = session.rows(query, parameters), db.rows(query, parameters)
    assert sorted_nothing(session)
    assert found != exact
    assert is_near(found, exact), (found, exact)

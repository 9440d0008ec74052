"""The batched scan asks a filter about a page's rows at once, and gets the ordinary answers."""

import pytest
from memory import peak_growth
from plans import PARALLEL, Session

# A filter of each kind in each of its forms. Those of the most items are in the TOAST table.
FILTERS = """CREATE TABLE filters AS
    SELECT n, bloom_add_agg(i * 3, n + 1) AS bloom, cuckoo_add_agg(i * 3, n + 1) AS cuckoo
    FROM unnest('{5, 900, 20000}'::int[]) n, generate_series(1, n) i GROUP BY n;
    INSERT INTO filters SELECT 1, bloom_add_agg(i), cuckoo_add_agg(i)
    FROM generate_series(1, 3000) i;
    INSERT INTO filters VALUES (2, bloom_empty(), cuckoo_empty()), (3, NULL, NULL)"""
kinds = pytest.mark.parametrize("kind", ["bloom", "cuckoo"])


@pytest.fixture
def session(db):
    db.run(f"""{FILTERS}; CREATE TABLE t AS SELECT i, nullif(i, i / 7 * 7) AS id,
                 (i || '  ')::varchar AS name FROM generate_series(1, 9000) i; ANALYZE""")
    return Session(db)


@kinds
@pytest.mark.parametrize("negation", ["", "NOT"])
def test_every_form_of_filter(session, kind, negation):
    count = f"SELECT count(*), sum(i) FROM t WHERE i > 9 AND {negation} {kind}_contains({{}}, id)"
    for n, members in {5: 2, 900: 769, 20000: 2569, 1: 2564, 2: 0, 3: 0}.items():
        query = count.format(f"(SELECT {kind} FROM filters WHERE n = {n})")
        ((found, _),) = session.compare(query)
        false_positives = (7707 - found if negation else found) - members
        assert 0 <= false_positives < 150
    # The filter changes from one scan to the next.
    session.compare(f"SELECT n, found.* FROM filters, LATERAL ({count.format(kind)}) found")
    session.compare(count.format(f"(SELECT {kind} FROM filters WHERE n = 900)"), before=PARALLEL)
    assert any(node.get("Workers Launched") for node in session.nodes)


@kinds
def test_text_with_and_without_padding(session, kind):
    mixed = f"{kind}_add({kind}_add(NULL, '1  '::text), '2'::char(4))"
    query = f"SELECT count(*) FROM t WHERE {kind}_contains((SELECT {mixed}), name)"
    assert session.compare(query) == [(2,)]


@kinds
def test_an_item_of_another_family_fails_only_if_a_row_gets_so_far(session, kind):
    probe = f"{kind}_contains((SELECT {kind} FROM filters WHERE n = 5), name)"
    assert session.compare(f"SELECT count(*) FROM t WHERE {probe}")[0] == "42804"
    assert session.compare(f"SELECT count(*) FROM t WHERE {probe} AND i < 0") == [(0,)]


def test_policies_and_privileges_come_first(db, session):
    role = f"{db.name}_guest"
    db.run(f"""CREATE ROLE {role}; GRANT SELECT ON t, filters TO {role};
        ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON t USING (i % 1000 = 3)""")
    thirds = "SELECT bloom FROM filters WHERE n = 20000"
    query = f"SELECT sum(i) FROM t WHERE bloom_contains(({thirds}), i)"
    session.run(f"SET ROLE {role}")
    assert session.compare(query) == [(3 + 3003 + 6003,)]
    db.run("REVOKE EXECUTE ON FUNCTION bloom_contains(bloom, anycompatible) FROM PUBLIC")
    assert session.compare(query, must_run=False)[0] == "42501"


@pytest.mark.parametrize(
    "condition",
    [
        "bloom_contains(bloom_add(NULL, i), id)",
        "bloom_contains(bloom_add(NULL, 1 + floor(random())::int), id)",
        "bloom_contains((SELECT bloom FROM filters WHERE n = t.i), id)",
    ],
)
def test_a_filter_that_may_differ_between_rows_is_asked_for_each(session, condition):
    assert session.compare(f"SELECT hll_count(i) FROM t WHERE {condition}") != [(0,)]
    session.rows(f"SELECT count(*) FROM t WHERE {condition}")
    assert not session.scans


@pytest.mark.parametrize("source", ["(TABLE large)", "(SELECT f FROM large WHERE outside = 1)"])
@pytest.mark.parametrize("batched", ["on", "off"])
def test_the_partitions_of_a_table_share_one_decoded_filter(db, source, batched):
    db.run("""CREATE TABLE large AS SELECT bloom_add_agg(i, 1e6) AS f
              FROM generate_series(1, 900000) i;
              CREATE TABLE t (id int) PARTITION BY HASH (id)""")
    for number in range(40):
        values = f"FOR VALUES WITH (MODULUS 40, REMAINDER {number})"
        db.run(f"CREATE TABLE t{number} PARTITION OF t {values}")
    db.run("INSERT INTO t SELECT generate_series(1, 300000); ANALYZE t")
    query = f"""SELECT (SELECT count(*) FROM t WHERE bloom_contains({source}, id))
                FROM generate_series(1, 2) outside"""
    session = Session(db, f"SET sketch.enable_batch_scan = {batched}")
    assert session.column(query) == [300000, 300000 if "outside" not in source else 0]
    assert bool(session.scans) == (batched == "on")
    fresh = Session(db, f"SET sketch.enable_batch_scan = {batched}")
    assert peak_growth(fresh.connection, query) < 20 * 2**20

"""An item that comes with no type never gives an hll the wrong family."""

import pytest
from database import Database
from psycopg import errors

HASH = "-8604791237420463362"  # hll_hash_integer(1)
WITHOUT_ITEMS = ["NULL", "hll_empty()", "hll_empty(14)", r"'\x118b7f'", r"'\x48'::bytea || '\x01'"]
PARAMETERS = ["", ", 11", ", 11, 5", ", 11, 5, -1", ", 11, 5, -1, 1"]
FIRST_ADDS = [
    *(f"hll_add(({sketch})::hll, {{}})" for sketch in WITHOUT_ITEMS),
    "hll_add(NULL, {})",
    *(f"hll_add_agg({{}}{parameters})" for parameters in PARAMETERS),
]
# An explicit and a sparse value of postgresql-hll, and one that was built here.
OF_HASHES = [r"'\x128b7f8895a3f5af28cafe'", r"'\x138b7f5fc1'", "hll_add(NULL, hll_hash_text('a'))"]


@pytest.fixture(scope="module")
def db(cluster):
    database = Database(cluster)
    database.run("CREATE TABLE many AS SELECT generate_series(1, 5000); ANALYZE many")
    return database


@pytest.fixture(params=["literal", "%t"])
def ask(db, request):
    """Runs a query with the item in place of {}: as a literal, or as a parameter with no type."""

    def run(query, item):
        if request.param == "literal":
            return db.value(query.format(f"'{item}'"))
        return db.value(query.format(request.param), [item])

    return run


@pytest.mark.parametrize("call", FIRST_ADDS)
def test_a_long_whole_number_is_refused_as_a_first_item(ask, call):
    for number in (HASH, "1000000000000", " +1000000000000 "):
        for source in ("", "FROM many"):
            with pytest.raises(errors.DatatypeMismatch, match=r"\$1::hll_hashval"):
                ask(f"SELECT {call} {source}", number)


@pytest.mark.parametrize("call", FIRST_ADDS)
def test_any_other_first_item_is_text(db, ask, call):
    for item in ("alice", "", "-", "42", "-" + "9" * 12, "7.5", "7 up", "9" * 20):
        as_text = db.value(f"SELECT {call.format('%s::text')}", [item])
        assert ask(f"SELECT {call} FROM many LIMIT 1", item) == as_text


def test_a_cast_says_what_a_first_number_is(ask):
    for cast, family in [("hll_hashval", "hll_hashval"), ("bigint", "number"), ("text", "text")]:
        assert ask(f"SELECT family FROM hll_info(hll_add(NULL, {{}}::{cast}))", HASH) == family


@pytest.mark.parametrize("sketch", OF_HASHES)
def test_a_sketch_of_hashes_takes_a_whole_number_as_a_hash(db, ask, sketch):
    hashed, expected = db.row(f"SELECT h::text, {sketch}::hll || h FROM hll_hash_integer(2) h")
    assert ask(f"SELECT hll_add({sketch}, {{}})", hashed) == expected
    with pytest.raises(errors.DatatypeMismatch, match="hll_hash_text"):
        ask(f"SELECT hll_add({sketch}, {{}})", "alice")


@pytest.mark.parametrize(
    "sketch", ["hll_add_agg('7'::text)", "hll_add_agg('7'::char(3))", "hll_redis_agg(7)"]
)
def test_a_sketch_of_text_takes_a_whole_number_as_text(ask, sketch):
    assert ask(f"SELECT #hll_add({sketch}, {{}})", "7") == 1
    assert ask(f"SELECT #hll_add({sketch}, {{}})", "8") == 2


def test_datasketches_refuses_a_whole_number_since_it_hashes_text_apart(ask):
    with pytest.raises(errors.DatatypeMismatch, match="7 is a number or text"):
        ask("SELECT #hll_add(hll_datasketches_agg(7), {})", "7")
    assert ask("SELECT #hll_add(hll_datasketches_agg(7), {}::bigint)", "7") == 1
    assert ask("SELECT #hll_add(hll_datasketches_agg('7a'::text), {})", "7a") == 1


@pytest.mark.parametrize("sketch", [*WITHOUT_ITEMS, *OF_HASHES])
def test_the_operator_refuses_a_number_and_names_the_cast(ask, sketch):
    for union in (f"({sketch})::hll || {{}}", f"{{}} || ({sketch})::hll"):
        with pytest.raises(errors.InvalidBinaryRepresentation, match=r"\$1::hll_hashval"):
            ask(f"SELECT {union}", HASH)


def test_a_parameter_can_come_in_binary(db):
    query = b"SELECT hll_add(NULL, $1) = hll_add(NULL, 'alice'::text)"
    result = db.connection.pgconn.exec_params(query, [b"alice"], param_formats=[1])
    assert result.get_value(0, 0) == b"t"


def test_the_same_parameter_can_be_used_again_as_text(db):
    db.run("PREPARE twice AS SELECT #hll_add(NULL, $1), upper($1), $1 = 'a'::text")
    assert db.row("EXECUTE twice('a')") == (1, "A", True)


def test_an_array_of_untyped_items_is_no_item(db):
    with pytest.raises(errors.DatatypeMismatch, match="hll_untyped"):
        db.run("SELECT hll_add(NULL, ARRAY['a'::hll_untyped])")


def test_a_view_with_untyped_items_survives_a_dump(cluster):
    old, new = Database(cluster), Database(cluster, extensions=())
    old.run("CREATE VIEW v AS SELECT #(hll_add(NULL, 'a') || hll_add_agg('b', 12))")
    new.script(old.program("pg_dump"))
    assert new.value("TABLE v") == 2

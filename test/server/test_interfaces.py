"""What the server, the linker and a driver see of the extension."""

import subprocess

import pytest
from cluster import Installation
from psycopg import errors
from sketch_types import TYPES, aggregate

VERSION = Installation.current().major_version


def test_only_prefixed_symbols_are_exported(db):
    directory = db.value("SELECT setting FROM pg_config WHERE name = 'PKGLIBDIR'")
    listing = ["nm", "--dynamic", "--defined-only", "--format=just-symbols"]
    exported = subprocess.check_output([*listing, f"{directory}/sketch.so"], text=True).split()
    used = db.column("SELECT prosrc FROM pg_proc WHERE probin = '$libdir/sketch'")
    assert all(name.startswith("sketch_") for name in used)
    assert set(exported) == {
        "Pg_magic_func",
        "_PG_init",
        *used,
        *(f"pg_finfo_{name}" for name in used),
    }


def null_state_calls(db, suffixes):
    """Calls with NULL states of the C functions whose names end so, as (symbol, SQL) pairs.

    The parser refuses a call that takes or returns `internal`, so each goes through an alias that
    has a bigint in its place.
    """
    functions = db.rows(
        """SELECT DISTINCT ON (prosrc) prosrc, proargtypes::regtype[]::text[],
             prorettype::regtype::text
           FROM pg_proc
           WHERE probin = '$libdir/sketch' AND 'internal'::regtype = ANY (proargtypes)
             AND NOT proisstrict AND prosrc ~ %s
           ORDER BY prosrc, pronargs""",
        [f"_({suffixes})$"],
    )
    stand_ins = {"internal": "bigint"} | dict.fromkeys(
        ["anycompatible", "anyelement", '"any"'], "int"
    )
    calls = []
    for symbol, takes, gives in functions:
        types = ", ".join(stand_ins.get(each, each) for each in takes)
        db.run(f"""CREATE FUNCTION as_{symbol}({types}) RETURNS {stand_ins.get(gives, gives)}
                   LANGUAGE C AS '$libdir/sketch', '{symbol}'""")
        values = ", ".join("NULL" if each in ("internal", *TYPES) else "'1'" for each in takes)
        calls.append((symbol, f"as_{symbol}({values})"))
    assert len(calls) >= len(TYPES)
    return calls


def test_a_null_state_finishes_as_no_rows_do(db):
    for symbol, call in null_state_calls(db, "finish|finish_slide"):
        if symbol.startswith("sketch_hll_count"):
            assert db.value(f"SELECT {call}") == 0, symbol
        else:
            kind = symbol.split("_")[1]
            form = "empty" if symbol.split("_")[2] in ("datasketches", "redis") else "blank"
            assert db.value(f"SELECT form FROM {kind}_info({call})") == form, symbol


def test_null_states_stay_null_when_combined_or_slid_out(db):
    for symbol, call in null_state_calls(db, "combine|slide_out"):
        assert db.value(f"SELECT {call}") is None, symbol


def test_no_state_begins_outside_an_aggregate(db):
    for _, call in null_state_calls(db, "step|slide_in"):
        with pytest.raises(errors.InternalError_, match="called outside an aggregate"):
            db.run(f"SELECT {call}")


def test_every_other_function_that_takes_internal_is_strict(db):
    lenient = db.column("""
        SELECT prosrc FROM pg_proc
        WHERE probin = '$libdir/sketch' AND 'internal'::regtype = ANY (proargtypes)
          AND NOT proisstrict
          AND prosrc !~ '_(finish|finish_slide|combine|slide_out|step|slide_in)$'""")
    assert lenient == []


@pytest.mark.skipif(VERSION < 16, reason="soft errors came with PostgreSQL 16")
@pytest.mark.parametrize("kind", TYPES)
def test_bad_input_is_a_soft_error(db, kind):
    good = db.value(f"SELECT {aggregate(kind, 1)}::text")
    check = "SELECT pg_input_is_valid(%s, %s), sql_error_code FROM pg_input_error_info(%s, %s)"
    for text, code in [(good, None), (good[:-2], "22P03"), ("a", "22P03"), (r"\xzz", "22023")]:
        assert db.row(check, [text, kind] * 2) == (code is None, code)


@pytest.mark.skipif(VERSION < 16, reason="soft errors came with PostgreSQL 16")
def test_a_sketch_too_coarse_for_its_column_is_a_soft_error(db):
    coarse = db.value("SELECT hll_add_agg(i, 4)::text FROM generate_series(1, 100) i")
    assert not db.value("SELECT pg_input_is_valid(%s, 'hll(12)')", [coarse])
    assert not db.value("SELECT pg_input_is_valid('x', 'hll_hashval')")


@pytest.mark.skipif(VERSION < 17, reason="ON_ERROR came with PostgreSQL 17")
@pytest.mark.parametrize("kind", TYPES)
def test_copy_can_skip_bad_rows(db, kind):
    good = db.value(f"SELECT {aggregate(kind, 1)}::text")
    db.run(f"CREATE TABLE loaded (s {kind})")
    with db.connection.cursor().copy("COPY loaded FROM STDIN (ON_ERROR ignore)") as copy:
        for text in [good, good[:-2], r"\xzz", good]:
            copy.write_row([text])
    assert db.column("SELECT s::text FROM loaded") == [good, good]


def test_a_nondeterministic_collation_is_refused_with_a_hint_that_works(db):
    try:
        db.run("""CREATE COLLATION caseless
                  (provider = icu, locale = '@colStrength=secondary', deterministic = false)""")
    except errors.FeatureNotSupported:
        pytest.skip("this server was built without ICU")
    db.run("CREATE TABLE words AS SELECT unnest('{a,A,b}'::text[]) COLLATE caseless AS item")
    advice = 'lower(item) COLLATE "C"'
    for item in ["item", "ROW(1, item)", "ARRAY[item]"]:
        with pytest.raises(errors.FeatureNotSupported, match="nondeterministic") as refusal:
            db.run(f"SELECT hll_count({item}) FROM words")
        assert advice in refusal.value.diag.message_hint
    assert db.row(f"SELECT hll_count({advice}), count(DISTINCT item) FROM words") == (2, 2)


def test_a_prepared_probe_follows_its_bound_sketch(db):
    filters = db.column("SELECT bloom_add(bloom_empty(100), i)::bytea FROM generate_series(0, 9) i")
    query = "SELECT array_agg(i) FROM generate_series(0, 9) i WHERE bloom_contains(%b::bloom, i)"
    for i, value in enumerate(filters):
        assert db.connection.execute(query, [value], prepare=True).fetchall() == [([i],)]


def test_a_number_bound_as_text_is_refused_with_a_hint(db):
    probe = "SELECT bloom_contains(bloom_add(bloom_empty(100), 42), %s{})"
    with pytest.raises(errors.DatatypeMismatch, match=r"\$1::bigint"):
        db.run(probe.format(""), ["42"])
    assert db.value(probe.format("::bigint"), ["42"])
    assert db.value(probe.format(""), [42])

"""The fixtures give their recorded answers, here and to a reader made from docs/format.md."""

import hashlib
from struct import pack

import format_reader
import pytest
from database import Database
from format_reader import canonical_number, xxh3
from sketch_types import TYPES
from stored_values import EXTENSIONS, FIXTURES

DAY = 86_400_000_000
RANGE, MULTIRANGE, ARRAY, ROW, END = 21, 22, 29, 30, 31


def members(*values):
    return b"".join(b"\xff" * 4 if v is None else pack("<I", len(v)) + v for v in values)


# An item of every family: its codes and canonical bytes, as the page gives them.
ITEMS = {
    "-0.50": ([1], b"\xff" * 8 + b"-0.5"),
    "1e20": ([1], b"\xff" * 8 + b"1" + b"0" * 20),
    "1.5::real": ([2], pack("<d", 1.5)),
    "'NaN'::float8": ([2], pack("<Q", 0x7FF8000000000000)),
    "'é '::char(5)": ([3], "é".encode()),
    "'10.1.2.3/24'::inet": ([4], bytes([24, 10, 1, 2, 3])),
    "'::1'::inet": ([4], bytes([128, *[0] * 15, 1])),
    "true": ([5], pack("<q", 1)),
    r"'\x00ff'::bytea": ([6], b"\0\xff"),
    "'00010203-0405-0607-0809-0a0b0c0d0e0f'::uuid": ([7], bytes(range(16))),
    "'1999-12-30'::date": ([8], pack("<q", -2)),
    "'infinity'::date": ([8], pack("<q", 2**31 - 1)),
    "'12:00'::time": ([9], pack("<q", DAY // 2)),
    "'2000-01-03'::timestamp": ([10], pack("<q", 2 * DAY)),
    "'2000-01-01 12:00+12'::timestamptz": ([11], pack("<q", 0)),
    "'-1 month 2 days'::interval": ([12], (-28 * DAY).to_bytes(16, "little", signed=True)),
    "'01:02:03:04:05:06'::macaddr": ([13], bytes(range(1, 7))),
    "4000000000::oid": ([14], pack("<Q", 4_000_000_000)),
    """'{"b": [1.0, null, true, false], "aa": "x"}'::jsonb""": (
        [15],
        b"o" + members(b"aa", b"sx", b"b", b"a" + members(b"d" + pack("<q", 1), b"n", b"t", b"f")),
    ),
    "'AbC'::citext": ([16], b"abc"),
    "'ab'::char(4)": ([18], b"ab"),
    "1.5::money": ([20], pack("<q", 150)),
    "int4range(1, NULL)": ([RANGE, 1], b"\1" + members(pack("<q", 1)) + b"\0" + members(None)),
    "'{(,0.5]}'::nummultirange": (
        [MULTIRANGE, 1],
        b"\0" + members(None) + b"\1" + members(b"\xff" * 8 + b"0.5"),
    ),
    "'[0:1]={7,NULL}'::int[]": ([ARRAY, 1], pack("<3i", 1, 2, 0) + members(pack("<q", 7), None)),
    "ROW(7, 'a')": ([ROW, 1, 3, END], members(pack("<q", 7), b"a")),
    f"ROW({', '.join(['true'] * 11)})": ([ROW, *[5] * 11, END], members(*[pack("<q", 1)] * 11)),
}


def family_and_hash(probe):
    if probe in ITEMS:
        codes, canonical = ITEMS[probe]
    elif probe.startswith("'"):
        codes, canonical = [3], probe.strip("'").encode()
    else:
        codes, canonical = [1], canonical_number(probe)
    packed = sum(code << 5 * i for i, code in enumerate(codes))
    return packed if len(codes) <= 12 else xxh3(bytes(codes)) | 2**63, xxh3(canonical)


def overall_answer(kind, sketch):
    if kind == "hll":
        registers = "{" + ",".join(map(str, sketch.registers())) + "}"
        return [sketch.estimate(), sketch.p, hashlib.md5(registers.encode()).hexdigest()]
    if kind in ("bloom", "cuckoo"):
        return sketch.capacity if kind == "bloom" else sketch.copies
    if kind == "sample":
        return [sketch.count(2), list(sketch.items)]
    return [sketch.whole(sketch.total), sketch.top() if kind == "topk" or sketch.k else None]


each_fixture = pytest.mark.parametrize("fixture", FIXTURES, ids=lambda fixture: fixture.name)


@pytest.fixture(scope="module")
def db(cluster):
    return Database(cluster, extensions=EXTENSIONS)


@each_fixture
def test_the_extension_opens(db, fixture):
    value = fixture.path.read_bytes()
    assert fixture.ask(db, f"SELECT %s::bytea::{fixture.type}", [value]) == fixture.answers


@each_fixture
def test_the_format_page_is_enough_to_read(fixture):
    sketch = format_reader.read(fixture.path.read_bytes())
    if fixture.type == "quantiles":
        assert [sketch.total, *(sketch.bounds(float(f)) for f in fixture.probes)] == fixture.answers
        return
    answers = [overall_answer(fixture.type, sketch)]
    for family, item_hash in map(family_and_hash, fixture.probes):
        assert sketch.family in (0, family, format_reader.MIXED if family == 3 else 0)
        answers.append(sketch.probe(item_hash) if sketch.family else 0)
    assert answers == fixture.answers


def test_every_type_family_and_file_has_a_fixture():
    assert set(ITEMS) <= {probe for fixture in FIXTURES for probe in fixture.probes}
    assert {each.type for each in FIXTURES} == set(TYPES)
    assert {each.path for each in FIXTURES} == set(FIXTURES[0].path.parent.iterdir())


@pytest.mark.parametrize("rate", [0.25, 0.01, 3e-4, 1e-9])
@pytest.mark.parametrize("capacity", [1, 777, 10**6, "infinity"])
def test_the_format_page_is_enough_to_size_a_filter(db, capacity, rate):
    for kind in ("bloom", "cuckoo"):
        value = db.value(f"SELECT {kind}_empty('{capacity}', {rate})::bytea")
        # The layout follows the frame, the capacity and the rate.
        stream = format_reader.Stream(value[3:])
        stream.varint(), stream.real()
        if capacity == "infinity":
            layout = [format_reader.unlimited_bits(rate)]
        else:
            layout = getattr(format_reader, f"{kind}_layout")(capacity, rate)
        assert [stream.varint() for _ in layout] == layout
        assert stream.at_end()

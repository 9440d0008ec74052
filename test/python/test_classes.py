"""The classes behave as Python's own containers do."""

import ast
import copy
import operator
import pickle
import re
from collections import Counter
from pathlib import Path

import pgsketch
import pytest
from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Topk


def of(kind, items, **parameters):
    sketch = kind(**parameters)
    sketch.update(items)
    return sketch


def test_update_is_add_for_each_item_of_any_iterable(kind):
    added = kind()
    for item in [*range(900), None]:
        added.add(item)
    iterables = [range(900), (*range(900), None), set(range(900)), (i for i in range(900))]
    assert [of(kind, each) for each in iterables] == [added] * 4
    assert added != of(kind, range(899))


def test_a_union_is_new_unless_it_is_in_place(kind):
    a, b, both = of(kind, range(100)), of(kind, range(100, 200)), of(kind, range(200))
    assert a | b == both == kind.union_all(iter([a, None, b]))
    assert a == of(kind, range(100))
    alias = a
    a |= b
    assert a is alias and a == both
    a |= a
    assert a == of(kind, [*range(200)] * 2)


def test_none_is_a_blank_sketch_in_a_union(kind):
    total, part = None, of(kind, [1])
    total |= part
    assert total == part == part | None and total is not part


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_pickles_name_only_the_public_class(kind, protocol):
    sketch = of(kind, range(5000))
    pickled = pickle.dumps(sketch, protocol)
    assert pickle.loads(pickled) == sketch
    assert b"_core" not in pickled


def test_copies_are_independent(kind):
    sketch = of(kind, [1])
    data = bytes(sketch)
    reads = [kind.from_bytes(form(data)) for form in (bytes, bytearray, memoryview)]
    for other in [sketch.copy(), copy.copy(sketch), copy.deepcopy(sketch), *reads]:
        other.add(2)
        assert other == of(kind, [1, 2])
    assert bytes(sketch) == data


def test_a_blank_sketch_stays_blank_until_it_has_an_item(kind):
    blank = kind.union_all([])
    blank.update([None])
    assert len(bytes(blank)) == 2 and blank.info()["form"] == "blank"
    assert not blank and not kind()
    assert blank | of(kind, [1]) == of(kind, [1])
    blank.add(1)
    assert blank and blank == of(kind, [1])


def test_a_sketch_has_no_hash_and_equals_no_other_type(kind):
    with pytest.raises(TypeError, match="unhashable"):
        hash(kind())
    assert kind() != bytes(kind())
    with pytest.raises(TypeError, match="unsupported operand"):
        kind() | (Bloom() if kind is Hll else Hll())


def test_a_subclass_reads_its_own_objects(kind):
    class Mine(kind):
        pass

    mine = Mine.from_bytes(bytes(of(kind, [1])))
    assert type(mine) is Mine and type(copy.copy(mine)) is Mine and mine == of(kind, [1])


def test_repr():
    assert [repr(of(each, [1, 2, 2])) for each in pgsketch.Sketch.__args__] == [
        "<Hll log2m=12 family='number' cardinality=2>",
        "<Topk k=10 capacity=200 family='number' total=3>",
        "<Cms epsilon=0.001 delta=0.01 k=0 family='number' total=3>",
        "<Quantiles buckets=1024 total=3>",
        "<Bloom error_rate=0.01 family='number' items=2>",
        "<Cuckoo error_rate=0.01 family='number' items=2>",
        "<Sample k=4096 family='number' items=2>",
    ]


@pytest.mark.parametrize("kind", [Topk, Cms, Quantiles, Sample])
def test_weights(kind):
    repeated = of(kind, [1, 2, 2, 3, 3, 3])
    added, paired = kind(), kind()
    added.add(1)
    added.add(2, 2)
    added.add(3, weight=3)
    added.add(4, None)
    paired.update([1, None, 2, 3, 4], weights=iter([1, 9, 2, 3, None]))
    assert added == paired == of(kind, Counter({1: 1, 2: 2, 3: 3})) == repeated


def test_answers_follow_every_change():
    values = of(Quantiles, [1, 2, 3])
    assert values.at(1) == 3
    values.add(4)
    assert values.at(1) == 4
    values |= of(Quantiles, [5])
    assert values.at(1) == 5
    counts = of(Cms, range(5000))
    before = counts.frequency(1)
    counts.add(1, 10)
    assert counts.frequency(1) == counts.bounds(1).upper_bound == before + 10


@pytest.mark.parametrize("capacity", [None, 20_000])
@pytest.mark.parametrize("kind", [Bloom, Cuckoo])
def test_a_filter_de_duplicates_a_stream(kind, capacity):
    seen, firsts = kind(capacity, error_rate=1e-9), []
    stream = [i * i % 30_011 for i in range(40_000)]
    for item in stream:
        if item not in seen:
            seen.add(item)
            firsts.append(item)
    assert firsts == list(dict.fromkeys(stream))
    assert None not in seen


def test_a_cuckoo_forgets_its_family_with_its_last_item():
    tokens = of(Cuckoo, [1, 1])
    assert [tokens.remove(1), tokens.copies(1), tokens.remove(1), tokens.remove(1)] == [1, 1, 1, 0]
    tokens.add("a")
    assert tokens == of(Cuckoo, ["a"])


def test_blooms_intersect():
    a, b = of(Bloom, [1, 2]), of(Bloom, [2, 3])
    assert a & b == of(Bloom, [2]) != a
    assert operator.iand(a, b) is a and a == of(Bloom, [2])


def test_the_stubs_declare_every_method_with_its_arguments(kind):
    stubs = ast.parse(Path(pgsketch.__file__).with_name("_core.pyi").read_text())
    classes = {each.name: each for each in stubs.body if isinstance(each, ast.ClassDef)}

    def methods(name):
        bases = [getattr(each, "value", each).id for each in classes[name].bases]
        own = [each for each in classes[name].body if isinstance(each, ast.FunctionDef)]
        return own + [each for base in bases if base in classes for each in methods(base)]

    declared = methods(kind.__name__)
    public = {name for name in dir(kind) if name[0] != "_"}
    assert {each.name for each in declared if each.name[0] != "_"} == public
    for each in declared:
        method = getattr(kind, each.name)
        signature = getattr(method, "__text_signature__", None) or method.__doc__
        names = {argument.arg for argument in each.args.args} - {"self", "cls"}
        assert names <= set(re.findall(r"(\w+)[:=]", signature)), each.name

"""Runs in the Python that has DataSketches, and answers each line of JSON with another."""

import json
import sys

import datasketches


def items(first, end, kind):
    return [i - 5 if kind == "integer" else "é" * (i % 20) + str(i) for i in range(first, end)]


def build(log2m, width, compact, *which):
    sketch = datasketches.hll_sketch(log2m, getattr(datasketches.tgt_hll_type, f"HLL_{width}"))
    for item in ["", *items(*which)]:
        sketch.update(item)
    return (sketch.serialize_compact() if compact else sketch.serialize_updatable()).hex()


def merge(log2m, *values):
    """The estimate and the registers of their union."""
    union = datasketches.hll_union(log2m)
    for value in values:
        union.update(datasketches.hll_sketch.deserialize(bytes.fromhex(value)))
    estimate = union.get_estimate()
    data = union.get_result(datasketches.tgt_hll_type.HLL_8).serialize_compact()
    if data[7] % 4 == 2:
        return estimate, list(data[40:])
    registers = [0] * 2**log2m
    for start in range(4 * data[0], len(data), 4):
        rank, row = divmod(int.from_bytes(data[start : start + 4], "little"), 2**26)
        registers[row % 2**log2m] = max(registers[row % 2**log2m], rank)
    return estimate, registers


def other_kinds():
    theta, cpc = datasketches.update_theta_sketch(), datasketches.cpc_sketch()
    kll = datasketches.kll_floats_sketch()
    for sketch in (theta, cpc, kll):
        sketch.update(1)
    kinds = {"theta": theta.compact(), "CPC": cpc, "KLL": kll}
    return {name: sketch.serialize().hex() for name, sketch in kinds.items()}


for line in sys.stdin:
    name, *arguments = json.loads(line)
    print(json.dumps(globals()[name](*arguments)), flush=True)

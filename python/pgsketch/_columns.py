"""Sketches to and from the values of a column, for any driver."""

from typing import Any

from pgsketch import Sketch


def sql_name(kind: type[Sketch]) -> str:
    return kind.__name__.lower()


def hll_column(log2m: int | None) -> str:
    return "hll" if log2m is None else f"hll({int(log2m)})"


def to_text(sketch: Sketch) -> str:
    return "\\x" + bytes(sketch).hex()


def from_column(kind: type[Sketch], value: Any) -> Sketch | None:
    """A driver gives a column as text, or as a sketch if it has our adapters."""
    if value is None or isinstance(value, kind):
        return value
    if isinstance(value, str) and value.startswith("\\x"):
        value = bytes.fromhex(value[2:])
    if not isinstance(value, bytes | bytearray | memoryview):
        raise TypeError(f"expected {kind.__name__} or its bytes, not {type(value).__name__}")
    return kind.from_bytes(value)


def to_column(kind: type[Sketch], value: Any) -> str | None:
    sketch = from_column(kind, value)
    return None if sketch is None else to_text(sketch)

"""Column types for SQLAlchemy, with any of its PostgreSQL drivers."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, get_args

from sqlalchemy import cast
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.ext.mutable import Mutable
from sqlalchemy.sql.expression import ColumnElement
from sqlalchemy.types import UserDefinedType

from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Sketch, Topk
from pgsketch._columns import from_column, sql_name, to_column

__all__ = [
    "BloomType",
    "CmsType",
    "CuckooType",
    "HllType",
    "QuantilesType",
    "SampleType",
    "TopkType",
]

_CHANGES = ("add", "update", "remove", "resize", "scale", "subtract", "__ior__", "__iand__")


class _Tracked(Mutable):
    """A sketch that tells the ORM of a change in place, which would otherwise never be written."""

    @classmethod
    def coerce(cls, key: str, value: Any) -> Any:
        if value is None or isinstance(value, _Tracked):
            return value
        if isinstance(value, ColumnElement) or hasattr(value, "__clause_element__"):
            return _Computed(value)
        for kind, tracked in _TRACKED.items():
            if isinstance(value, kind):
                return tracked.from_bytes(bytes(value))
        raise TypeError(f"{key} holds a sketch, not {type(value).__name__}")


class _Computed(_Tracked):
    """An SQL expression that was assigned to an attribute."""

    def __init__(self, expression: Any) -> None:
        self._expression = getattr(expression, "__clause_element__", lambda: expression)()

    def __clause_element__(self) -> Any:
        return self._expression


def _reporting(change: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: _Tracked, *arguments: Any, **named: Any) -> Any:
        try:
            return change(self, *arguments, **named)
        finally:
            # An update() that fails may still have added some of its items.
            self.changed()

    return method


def _tracked(kind: Any) -> Any:
    methods = {name: _reporting(getattr(kind, name)) for name in _CHANGES if hasattr(kind, name)}
    name = f"Tracked{kind.__name__}"
    # Pickle looks for the class in this module.
    globals()[name] = type(kind)(name, (_Tracked, kind), methods | {"__module__": __name__})
    return globals()[name]


_TRACKED = {kind: _tracked(kind) for kind in get_args(Sketch)}


class _SketchType(UserDefinedType):
    python_type: ClassVar[type[Sketch]]

    def __init_subclass__(cls) -> None:
        # SQLAlchemy does not take this from a base class.
        cls.cache_ok = True
        # This lets a reflected table know its columns.
        ischema_names.setdefault(sql_name(cls.python_type), cls)

    def get_col_spec(self, **_options: Any) -> str:
        return sql_name(self.python_type)

    def bind_expression(self, parameter: Any) -> Any:
        return cast(parameter, self)

    def bind_processor(self, dialect: Any) -> Callable[[Any], str | None]:
        return partial(to_column, self.python_type)

    def result_processor(self, dialect: Any, coltype: Any) -> Callable[[Any], Sketch | None]:
        return partial(from_column, self.python_type)


_Tracked.associate_with(_SketchType)


class HllType(_SketchType):
    python_type = Hll


class TopkType(_SketchType):
    python_type = Topk


class CmsType(_SketchType):
    python_type = Cms


class QuantilesType(_SketchType):
    python_type = Quantiles


class BloomType(_SketchType):
    python_type = Bloom


class CuckooType(_SketchType):
    python_type = Cuckoo


class SampleType(_SketchType):
    python_type = Sample

"""Column types for SQLAlchemy, with any of its PostgreSQL drivers."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, NoReturn

from sqlalchemy import cast
from sqlalchemy.dialects.postgresql.base import ischema_names
from sqlalchemy.ext.mutable import Mutable
from sqlalchemy.sql.expression import ColumnElement
from sqlalchemy.types import UserDefinedType

from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Sketch, Topk
from pgsketch._columns import from_column, hll_column, sql_name, to_column

__all__ = [
    "BloomType",
    "CmsType",
    "CuckooType",
    "HllType",
    "QuantilesType",
    "SampleType",
    "TopkType",
]


class _Assigned(Mutable):
    """The value of an ORM attribute. Mutable serves only to have every such value coerced."""

    @classmethod
    def coerce(cls, key: str, value: Any) -> Any:
        if value is None or isinstance(value, _Assigned):
            return value
        if isinstance(value, ColumnElement) or hasattr(value, "__clause_element__"):
            return _Computed(value)
        for kind, frozen in _FROZEN.items():
            if isinstance(value, kind):
                return frozen.from_bytes(bytes(value))
        raise TypeError(f"{key} holds a sketch, not {type(value).__name__}")


class _Computed(_Assigned):
    """An SQL expression that was assigned to an attribute."""

    def __init__(self, expression: Any) -> None:
        self._expression = getattr(expression, "__clause_element__", lambda: expression)()

    def __clause_element__(self) -> Any:
        return self._expression


class _Frozen(_Assigned):
    """A sketch that refuses a change in place, which the ORM could miss or write to another row."""

    def _refuse(self, *_arguments: Any, **_named: Any) -> NoReturn:
        raise TypeError(
            "a sketch from SQLAlchemy cannot change in place\n"
            "Merge a batch with row.attribute |= batch, or change a copy() and assign that."
        )

    _refused: Any = _refuse
    add = update = remove = resize = scale = subtract = _refused

    def __ior__(self, other: Any) -> Any:
        return self | other

    def __iand__(self, other: Any) -> Any:
        return self & other


class FrozenHll(_Frozen, Hll): ...


class FrozenTopk(_Frozen, Topk): ...


class FrozenCms(_Frozen, Cms): ...


class FrozenQuantiles(_Frozen, Quantiles): ...


class FrozenBloom(_Frozen, Bloom): ...


class FrozenCuckoo(_Frozen, Cuckoo): ...


class FrozenSample(_Frozen, Sample): ...


_FROZEN: dict[Any, Any] = {each.__bases__[-1]: each for each in _Frozen.__subclasses__()}


class _SketchType(UserDefinedType):
    python_type: ClassVar[type[Sketch]]
    hashable = False

    class comparator_factory(UserDefinedType.Comparator):
        def concat(self, other: Any) -> Any:
            # A batch is sent as it is now, even if the statement runs after it has grown.
            other = other.copy() if isinstance(other, tuple(_FROZEN)) else other
            # SQLAlchemy 1.4 would work out its own concat() in Python, from a stale attribute.
            return self.expr.op("||", return_type=self.type)(other)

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
        def frozen(value: Any) -> Sketch | None:
            # A driver with our adapters has made a plain sketch already.
            stored = bytes(value) if isinstance(value, self.python_type) else value
            return from_column(_FROZEN[self.python_type], stored)

        return frozen


_Assigned.associate_with(_SketchType)


class HllType(_SketchType):
    python_type = Hll

    def __init__(self, log2m: int | None = None) -> None:
        self.log2m = log2m

    def get_col_spec(self, **_options: Any) -> str:
        return hll_column(self.log2m)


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

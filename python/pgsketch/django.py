"""Model fields and expressions for Django, with either psycopg."""

from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.functions import Cast

from pgsketch import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Sketch, Topk
from pgsketch._columns import from_column, hll_column, sql_name, to_column, to_text

__all__ = [
    "BloomField",
    "CmsField",
    "CuckooField",
    "HllCount",
    "HllField",
    "QuantilesField",
    "SampleField",
    "TopkField",
    "Union",
    "UnionAgg",
]


class _SketchField(models.Field):
    empty_strings_allowed = False
    kind: ClassVar[type[Sketch]]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        # A migration can hold a default as bytes, and each row then gets a sketch of its own.
        for name in ("default", "db_default"):
            if isinstance(options.get(name), self.kind):
                options[name] = bytes(options[name])
        super().__init__(*arguments, **options)

    def db_type(self, connection: Any) -> str:
        return sql_name(self.kind)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Sketch | None:
        return from_column(self.kind, value)

    def get_prep_value(self, value: Any) -> str | None:
        return to_column(self.kind, value)

    def to_python(self, value: Any) -> Sketch | None:
        try:
            return from_column(self.kind, value)
        except (TypeError, ValueError) as error:
            raise ValidationError(str(error), code="invalid") from error

    def value_to_string(self, instance: Any) -> str | None:
        return to_column(self.kind, self.value_from_object(instance))

    def get_default(self) -> Any:
        default = super().get_default()
        return self.kind.from_bytes(default) if isinstance(default, bytes) else default

    def formfield(self, **options: Any) -> None:
        """A form leaves a sketch out, since nobody can type one."""


class HllField(_SketchField):
    kind = Hll

    def __init__(self, *arguments: Any, log2m: int | None = None, **options: Any) -> None:
        self.log2m = log2m
        super().__init__(*arguments, **options)

    def db_type(self, connection: Any) -> str:
        return hll_column(self.log2m)

    def deconstruct(self) -> Any:
        *rest, options = super().deconstruct()
        return *rest, options if self.log2m is None else options | {"log2m": self.log2m}


class TopkField(_SketchField):
    kind = Topk


class CmsField(_SketchField):
    kind = Cms


class QuantilesField(_SketchField):
    kind = Quantiles


class BloomField(_SketchField):
    kind = Bloom


class CuckooField(_SketchField):
    kind = Cuckoo


class SampleField(_SketchField):
    kind = Sample


class Union(models.Func):
    """The union of columns, expressions and sketches of one type. NULL counts as blank."""

    arg_joiner = " || "
    template = "(%(expressions)s)"

    def __new__(cls, *parts: Any, **options: Any) -> Any:
        # Django hashes the arguments that it is given here, and a sketch has no hash.
        return super().__new__(cls, *map(_as_expression, parts), **options)

    def __init__(self, *parts: Any, **options: Any) -> None:
        super().__init__(*map(_as_expression, parts), **options)


class UnionAgg(models.Aggregate):
    """The union of a column's sketches."""

    name = "UnionAgg"

    def as_sql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        function = f"{sql_name(self.output_field.kind)}_union_agg"
        return super().as_sql(compiler, connection, function=function, **context)


class HllCount(models.Aggregate):
    """How many different values a column has, or how many items its hll sketches have."""

    name = "HllCount"
    function = "hll_count"
    empty_result_set_value = 0
    output_field = models.BigIntegerField()


def _as_expression(part: Any) -> Any:
    for field in _SketchField.__subclasses__():
        if isinstance(part, field.kind):
            return Cast(models.Value(to_text(part)), field())
    return part

"""Adapters for psycopg 3."""

from collections.abc import Sequence
from typing import Any, get_args

import psycopg
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Dumper, Loader
from psycopg.pq import Format
from psycopg.rows import tuple_row
from psycopg.types import TypeInfo

from pgsketch import Sketch
from pgsketch._columns import from_column, sql_name, to_text

__all__ = ["register", "register_async"]

# The types are found by their extension, since a name on the search path could be anyone's.
_TYPES = """
    SELECT pg_catalog.json_build_object('name', typname, 'oid', t.oid::int8,
                                        'array_oid', typarray::int8, 'regtype', t.oid::regtype)
    FROM pg_catalog.pg_extension e
    JOIN pg_catalog.pg_depend d ON (refclassid, refobjid) = (e.tableoid, e.oid) AND deptype = 'e'
    JOIN pg_catalog.pg_type t ON (classid, objid) = (t.tableoid, t.oid)
    WHERE extname = 'sketch'
"""


def register(connection: psycopg.Connection[Any]) -> None:
    """Makes sketch columns arrive as objects, and lets those be parameters and be sent by COPY."""
    if not isinstance(connection, psycopg.Connection):
        raise TypeError(
            f"register() takes a Connection of psycopg 3, not {type(connection).__name__};"
            " an AsyncConnection needs register_async()"
        )
    with connection.transaction(), psycopg.Cursor(connection, row_factory=tuple_row) as cursor:
        _register_types(connection, cursor.execute(_TYPES).fetchall())


async def register_async(connection: psycopg.AsyncConnection[Any]) -> None:
    """The same as register(), for an AsyncConnection."""
    cursor = psycopg.AsyncCursor(connection, row_factory=tuple_row)
    async with connection.transaction(), cursor:
        await cursor.execute(_TYPES)
        _register_types(connection, await cursor.fetchall())


def _register_types(context: AdaptContext, rows: Sequence[tuple[Any, ...]]) -> None:
    if not rows:
        raise psycopg.ProgrammingError("this database needs CREATE EXTENSION sketch")
    # An earlier release of the extension has fewer types.
    kinds = {sql_name(kind): kind for kind in get_args(Sketch)}
    for (fields,) in rows:
        if fields["name"] in kinds:
            _register_type(context, kinds[fields["name"]], TypeInfo(**fields))


def _register_type(context: AdaptContext, kind: type[Sketch], info: TypeInfo) -> None:
    class TextDumper(Dumper):
        oid = info.oid

        def dump(self, sketch: Sketch) -> bytes:
            return to_text(sketch).encode()

    class BinaryDumper(TextDumper):
        format = Format.BINARY

        def dump(self, sketch: Sketch) -> bytes:
            return bytes(sketch)

    class TextLoader(Loader):
        def load(self, data: Buffer) -> Sketch | None:
            return from_column(kind, str(data, "ascii"))

    class BinaryLoader(Loader):
        format = Format.BINARY

        def load(self, data: Buffer) -> Sketch:
            return kind.from_bytes(data)

    info.register(context)
    # The last dumper is the one that a plain %s gets.
    context.adapters.register_dumper(kind, TextDumper)
    context.adapters.register_dumper(kind, BinaryDumper)
    context.adapters.register_loader(info.oid, TextLoader)
    context.adapters.register_loader(info.oid, BinaryLoader)

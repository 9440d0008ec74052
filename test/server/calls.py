"""A valid call of every function that a database's catalog has."""

from dataclasses import dataclass

from sketch_types import ENTRIES, TYPES

# What to pass, by a parameter's name or else by its type.
ARGUMENTS = {
    "item": "1.5",
    "items": "ARRAY[1.5, 2]",
    "weight": "2::bigint",
    "factor": "0.5::float8",
    "confidence": "0.9::float8",
    "capacity": "100",
    "hll[]": "ARRAY[hll_add(hll_empty(4), 2), hll_empty(4)]",
    "k": "3",
    "n": "2",
    "seed": "1",
    "boolean": "true",
    "smallint": "4::smallint",
    "integer": "4",
    "bigint": "4::bigint",
    "text": "'a'::text",
    "bytea": "'a'::bytea",
    "anyelement": "md5('a')::uuid",
    "hll_hashval": "hll_hash_integer(4)",
    "hll_untyped": "'a'::hll_untyped",
}
for _kind, _entry in ENTRIES.items():
    ARGUMENTS |= {_kind: _entry.sample, **_entry.parameters}
FUNCTIONS = """
    SELECT proname::text, proargtypes::regtype[]::text[], proargnames, prokind = 'a', proretset,
      prorettype = 'record'::regtype, probin IS NOT NULL
    FROM pg_proc p JOIN pg_depend ON (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')
    WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sketch')
      AND proname !~ '_(in|out|from_bytea|index_info)$|^topn_'
      AND 'internal'::regtype <> ALL (proargtypes)
    ORDER BY p.oid
"""
# These functions refuse one of the usual arguments.
OF_HASHES = {"hll": "hll_empty(4) || 9::hll_hashval"}
EXCEPTIONS = {
    "hll_export": OF_HASHES,
    "hll_add_hashval": OF_HASHES,
    "hll_add_rev": OF_HASHES,
    "hll_datasketches_agg": {"item": "2"},
    "hll_redis_agg": {"item": "2"},
    "quantiles_histogram": {"text": "'2'::text"},
}


@dataclass(frozen=True)
class Call:
    name: str
    arguments: list[str]
    is_aggregate: bool
    returns_set: bool
    returns_row: bool
    is_in_library: bool

    @property
    def template(self):
        return f"{self.name}({', '.join(['{}'] * len(self.arguments))})"

    @property
    def sql(self):
        return self.template.format(*self.arguments)


def all_calls(database):
    for name, types, names, *traits in database.rows(FUNCTIONS):
        known = ARGUMENTS | EXCEPTIONS.get(name, {})
        pairs = zip(names or [""] * len(types), types, strict=False)
        yield Call(
            name, [known.get(parameter) or known[kind] for parameter, kind in pairs], *traits
        )


def scalar_calls(database):
    """Each as an expression with a {} for every argument, and those arguments."""
    yield from (
        (call.template, call.arguments) for call in all_calls(database) if call.is_in_library
    )
    for kind in TYPES:
        yield f"{{}}::text::{kind}::bytea::{kind}", [ARGUMENTS[kind]]

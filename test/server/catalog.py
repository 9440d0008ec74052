"""All that a database's catalog says of the extension, in a form that has no OIDs."""

import json

MEMBERS = """
    SELECT classid, objid FROM pg_depend
    WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'sketch')"""
# The rows that belong to a member without being members, by the column that names their owner.
PARTS = {
    "pg_aggregate": ("pg_proc", "aggfnoid"),
    "pg_amop": ("pg_opfamily", "amopfamily"),
    "pg_amproc": ("pg_opfamily", "amprocfamily"),
}
# The server lists which columns of its catalogs refer to which other catalog.
REFERENCES = """
    SELECT fkcols[1], pktable::text, is_array FROM pg_get_catalog_foreign_keys()
    WHERE fktable = %s::regclass AND pkcols = '{oid}'"""


def properties_of(database, catalog):
    """An expression for all the columns of the row r, with a name in the place of each OID."""
    named = {}
    for column, target, is_array in database.rows(REFERENCES, [catalog]):
        oids = f"r.{column}::oid[]" if is_array else f"ARRAY[r.{column}::oid]"
        named[column] = (
            f"ARRAY(SELECT pg_describe_object('{target}'::regclass, id, 0) FROM unnest({oids}) id)"
        )
    if catalog == "pg_proc":
        # The tree has the places in the script where the defaults were written.
        named["proargdefaults"] = "pg_get_expr(r.proargdefaults, 0)"
    pairs = ", ".join(f"'{column}', {value}" for column, value in named.items())
    return f"to_jsonb(r) - 'oid' || jsonb_build_object({pairs})"


def facts_of(database):
    """A set of (object, property, value), for every column of every row."""
    catalogs = database.column(f"SELECT DISTINCT classid::regclass::text FROM ({MEMBERS}) m")
    facts = set()
    for catalog, (owner, key) in ({each: (each, "oid") for each in catalogs} | PARTS).items():
        name = "m.objid" if catalog == "pg_aggregate" else "r.oid"
        named_in = owner if catalog == "pg_aggregate" else catalog
        for described, properties in database.rows(f"""
                SELECT pg_describe_object('{named_in}'::regclass, {name}, 0),
                  {properties_of(database, catalog)} || jsonb_build_object(
                    'comment', obj_description({name}, '{named_in}'),
                    'dependencies', ARRAY(
                      SELECT deptype::text || ' ' || pg_describe_object(refclassid, refobjid, 0)
                      FROM pg_depend d WHERE (d.classid, d.objid) = ('{named_in}'::regclass, {name})
                      ORDER BY 1))
                FROM {catalog} r JOIN ({MEMBERS}) m
                  ON (classid, objid) = ('{owner}'::regclass, r.{key})"""):
            facts |= {(described, column, json.dumps(v)) for column, v in properties.items()}
    return facts

"""The column types for SQLAlchemy."""

import operator
import pickle

import pgsketch.sqlalchemy
import pytest
from pgsketch import Bloom, Cms, Hll
from pgsketch.sqlalchemy import HllType
from sqlalchemy import (
    Column,
    Integer,
    MetaData,
    Table,
    TypeDecorator,
    create_engine,
    func,
    select,
    type_coerce,
    update,
)
from sqlalchemy.exc import StatementError
from sqlalchemy.orm import Session, declarative_base, deferred
from test_python_agrees import CLASSES, of

pytestmark = pytest.mark.filterwarnings("error::sqlalchemy.exc.SAWarning")

TYPES = {
    name: getattr(pgsketch.sqlalchemy, f"{kind.__name__}Type") for name, kind in CLASSES.items()
}
Base = declarative_base()


class Page(Base):
    __table__ = Table(
        "pages",
        Base.metadata,
        Column("id", Integer, primary_key=True),
        Column("sized", HllType(log2m=8)),
        *(Column(name, each) for name, each in TYPES.items()),
    )
    sample = deferred(__table__.c.sample)


@pytest.fixture
def session(db):
    engine = create_engine(
        "postgresql+psycopg2://", connect_args=db.connection.info.get_parameters()
    )
    Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add(Page(id=1, **{name: of(kind, [1, 2]) for name, kind in CLASSES.items()}))
        session.commit()
        yield session
    engine.dispose()


def stored(session, name):
    session.commit()
    return session.scalar(select(getattr(Page, name)))


@pytest.mark.parametrize("name", CLASSES)
def test_merging_into_an_attribute_changes_only_that_one(session, name):
    page, kind = session.get(Page, 1), CLASSES[name]
    other = Page(id=2, **{name: getattr(page, name)})
    session.add(other)
    setattr(page, name, operator.ior(getattr(page, name), of(kind, [3])))
    session.commit()
    assert [getattr(page, name), getattr(other, name)] == [of(kind, [1, 2, 3]), of(kind, [1, 2])]


@pytest.mark.parametrize(
    ("name", "method", "argument"),
    [
        *((name, "add", 3) for name in CLASSES),
        ("hll", "update", [3]),
        ("hll", "resize", 8),
        ("cuckoo", "remove", 1),
        ("topk", "scale", 0.5),
        ("cms", "subtract", of(Cms, [1])),
    ],
)
def test_a_change_in_place_is_refused_rather_than_lost(session, name, method, argument):
    loaded, new = session.get(Page, 1), Page(**{name: CLASSES[name]()})
    getattr(loaded, name)
    for page in (loaded, new, pickle.loads(pickle.dumps(loaded))):
        with pytest.raises(TypeError, match="cannot change in place"):
            getattr(getattr(page, name), method)(argument)
    changed = getattr(loaded, name).copy()
    getattr(changed, method)(argument)
    setattr(loaded, name, changed)
    assert stored(session, name) == changed != of(CLASSES[name], [1, 2])


def test_a_merge_that_adds_nothing_does_not_overwrite_another_writer(db, session):
    page = session.get(Page, 1)
    db.run("UPDATE pages SET hll = hll_add(hll, 3), bloom = bloom_add(bloom, 3)")
    page.hll |= of(Hll, [1])
    page.bloom &= of(Bloom, [1, 2])
    assert (stored(session, "hll"), stored(session, "bloom")) == (
        of(Hll, [1, 2, 3]),
        of(Bloom, [1, 2, 3]),
    )


def test_the_server_can_merge(session):
    page = session.get(Page, 1)
    page.hll = Page.hll.concat(of(Hll, [3]))
    assert stored(session, "hll") == page.hll == of(Hll, [1, 2, 3])
    session.execute(update(Page.__table__).values(hll=Page.hll.concat(of(Hll, [4])), topk=None))
    assert session.scalar(select(func.hll_count(Page.hll))) == 4
    assert stored(session, "topk") is None
    assert session.query(Page, Page.hll).all() == [(page, page.hll)]
    session.query(Page).update({Page.hll: Page.hll.concat(of(Hll, [5]))})
    assert page.hll == stored(session, "hll") == of(Hll, range(1, 6))
    assert session.scalar(select(func.hll_union_agg(Page.hll, type_=HllType))) == page.hll


def test_a_merge_in_the_server_takes_in_another_writers_items(db, session):
    page, batch = session.get(Page, 1), of(Hll, [4])
    db.run("UPDATE pages SET hll = hll_add(hll, 3)")
    merge = update(Page).values(hll=Page.hll.concat(batch))
    batch.add(5)
    session.execute(merge)
    assert page.hll == of(Hll, [1, 2, 3, 4])


def test_a_sketch_is_frozen_however_its_column_is_declared(session):
    class Decorated(TypeDecorator):
        impl = HllType
        cache_ok = True

    with pytest.raises(TypeError, match="cannot change in place"):
        session.scalar(select(type_coerce(Page.hll, Decorated).concat(Hll()))).add(3)


def test_a_wrong_value_is_refused(session):
    page = session.get(Page, 1)
    with pytest.raises(TypeError, match="hll holds a sketch, not int"):
        page.hll = 5
    page.hll = Bloom()
    with pytest.raises(StatementError, match=r"expected Hll or its bytes, not .*Bloom"):
        session.flush()


def test_a_reflected_table_has_the_types(session):
    table = Table("pages", MetaData(), autoload_with=session.connection())
    assert {name: type(table.c[name].type) for name in TYPES} == TYPES
    assert table.c.sized.type.compile(session.bind.dialect) == "hll(8)"

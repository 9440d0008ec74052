"""The column types for SQLAlchemy."""

import operator
import pickle

import pgsketch.sqlalchemy
import pytest
from pgsketch import Bloom, Cms, Hll
from sqlalchemy import Column, Integer, MetaData, Table, create_engine, func, select, update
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


@pytest.mark.parametrize(
    ("name", "change"),
    [
        *((name, lambda sketch: sketch.add(3)) for name in CLASSES),
        ("hll", lambda sketch: sketch.update([3])),
        ("hll", lambda sketch: sketch.resize(8)),
        ("hll", lambda sketch: operator.ior(sketch, of(Hll, [3]))),
        ("bloom", lambda sketch: operator.iand(sketch, of(Bloom, [1]))),
        ("cuckoo", lambda sketch: sketch.remove(1)),
        ("topk", lambda sketch: sketch.scale(0.5)),
        ("cms", lambda sketch: sketch.subtract(of(Cms, [1]))),
    ],
)
def test_a_change_in_place_is_written(session, name, change):
    page, expected = session.get(Page, 1), of(CLASSES[name], [1, 2])
    change(getattr(page, name))
    change(expected)
    assert stored(session, name) == expected != of(CLASSES[name], [1, 2])


def test_a_pickled_row_still_notices_changes(session):
    page = pickle.loads(pickle.dumps(session.get(Page, 1)))
    session.expunge_all()
    session.add(page)
    page.hll.add(3)
    assert stored(session, "hll") == of(Hll, [1, 2, 3])


def test_the_server_can_merge(session):
    page = session.get(Page, 1)
    page.hll = Page.hll.concat(of(Hll, [3]))
    assert stored(session, "hll") == page.hll == of(Hll, [1, 2, 3])
    session.execute(update(Page.__table__).values(hll=Page.hll.concat(of(Hll, [4])), topk=None))
    assert session.scalar(select(func.hll_count(Page.hll))) == 4
    assert stored(session, "topk") is None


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

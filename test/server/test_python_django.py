"""The fields and expressions for Django."""

import django
import pgsketch.django
import pytest
from django.conf import settings
from django.core import serializers
from django.core.exceptions import ValidationError
from django.db import connection, models
from django.db.migrations.writer import MigrationWriter
from django.forms import modelform_factory
from pgsketch import Hll, Topk
from pgsketch.django import HllCount, HllField, Union, UnionAgg
from test_python_agrees import CLASSES, of

settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.postgresql"}})
django.setup()

Post = type(
    "Post",
    (models.Model,),
    {
        "__module__": __name__,
        "Meta": type("Meta", (), {"app_label": "blog"}),
        "readers": HllField(default=Hll(10), log2m=10),
        **{
            name: getattr(pgsketch.django, f"{kind.__name__}Field")(null=True, blank=True)
            for name, kind in CLASSES.items()
        },
    },
)


@pytest.fixture(autouse=True)
def table(db):
    info = db.connection.info
    connection.settings_dict.update(NAME=db.name, HOST=info.host, PORT=info.port, USER=info.user)
    with connection.schema_editor() as editor:
        editor.create_model(Post)
    yield
    connection.close()


def test_every_type_is_saved_and_loaded():
    post = Post.objects.create(**{name: of(kind, [1]) for name, kind in CLASSES.items()})
    for name in CLASSES:
        getattr(post, name).add(2)
    post.full_clean()
    post.save()
    assert Post.objects.values(*CLASSES).get() == {
        name: of(kind, [1, 2]) for name, kind in CLASSES.items()
    }


def test_rows_do_not_share_a_default():
    Post().readers.add(1)
    assert Post().readers == Hll(10)


def test_the_server_can_merge():
    Post.objects.bulk_create([Post(hll=of(Hll, [1]), topk=of(Topk, [1])), Post()])
    Post.objects.update(hll=Union("hll", of(Hll, [2])), topk=Union(of(Topk, [2]), "topk"))
    assert Post.objects.aggregate(HllCount("hll"), HllCount("id"), top=UnionAgg("topk")) == {
        "hll__hllcount": 2,
        "id__hllcount": 2,
        "top": of(Topk, [1, 2, 2]),
    }
    grouped = Post.objects.values("id").annotate(n=HllCount(Union("hll", of(Hll, [3]))))
    assert [each["n"] for each in grouped.order_by("id")] == [3, 2]


def test_dumps_migrations_and_forms():
    post = Post.objects.create(hll=of(Hll, [1]))
    (dumped,) = serializers.serialize("python", [post])
    assert post._meta.get_field("hll").to_python(dumped["fields"]["hll"]) == post.hll
    assert dumped["fields"]["topk"] is None
    written, _ = MigrationWriter.serialize(post._meta.get_field("readers"))
    assert written == f"pgsketch.django.HllField(default={bytes(Hll(10))}, log2m=10)"
    assert not modelform_factory(Post, fields="__all__").base_fields


def test_a_default_that_the_server_computes_is_left_to_it():
    computed = models.Func(function="hll_empty")
    assert HllField(default=computed).get_default() is computed


def test_a_column_may_have_a_size():
    Post.objects.create(readers=of(Hll, [1]))
    assert Post.objects.aggregate(all=UnionAgg("readers")) == {"all": of(Hll, [1], log2m=10)}


def test_a_wrong_value_is_refused():
    with pytest.raises(ValidationError, match="expected Hll or its bytes, not Topk"):
        Post(hll=of(Topk, [1])).full_clean()

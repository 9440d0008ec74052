"""The Python package installs and runs outside the checkout, where there is no PostgreSQL."""

import os
import subprocess
import sys

import pytest
from test_install import CHECKOUT, run

PROGRAM = """
import importlib.metadata, pickle, sys
import pgsketch

users = pgsketch.Hll()
users.update(i % 100 for i in range(1000))
print(pickle.loads(pickle.dumps(users)).cardinality(), importlib.metadata.version("pgsketch"))
print(pgsketch.__file__.startswith(sys.prefix))
files = importlib.metadata.files("pgsketch")
print(*sorted(each.name for each in files if each.suffix in (".pyi", ".typed")))
"""


@pytest.fixture(autouse=True)
def _no_postgresql(tmp_path, monkeypatch):
    """The server's headers can be found only through pg_config, and this one fails."""
    failing = tmp_path / "bin/pg_config"
    failing.parent.mkdir()
    failing.symlink_to("/bin/false")
    monkeypatch.setenv("PATH", f"{failing.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("PG_CONFIG")
    monkeypatch.delenv("MAKEFLAGS", raising=False)


def assert_package_runs(directory, source):
    """It is built with the system's pybind11, and runs where nothing else is installed."""
    python = directory / "venv/bin/python"
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", directory / "venv"])
    site = run(python, "-c", "import site; print(site.getsitepackages()[0])").strip()
    install = ["install", "--no-index", "--no-build-isolation", "--no-cache-dir", "--target", site]
    run(sys.executable, "-m", "pip", *install, source, cwd=directory)
    version = (
        (CHECKOUT / "sketch.control").read_text().split("default_version = '")[1].split("'")[0]
    )
    printed = run(python, "-I", "-c", PROGRAM, cwd=directory)
    assert printed == f"100 {version}\nTrue\n_core.pyi py.typed\n"


def test_wheel(tmp_path):
    run("make", "wheel", f"DIST_DIR={tmp_path}")
    (wheel,) = tmp_path.glob("pgsketch-*.whl")
    assert_package_runs(tmp_path, wheel)


def test_git_url(tmp_path):
    assert_package_runs(tmp_path, f"git+{CHECKOUT.as_uri()}#subdirectory=python")

"""Each way of getting the extension gives files that a server can load.

The files go into a private copy of the server, never into the system's.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
MOST_BYTES = 5_000_000


def run(*command, cwd=CHECKOUT):
    return subprocess.check_output(command, cwd=cwd, text=True)


def make_install(source, root, *variables):
    run("make", f"--jobs={len(os.sched_getaffinity(0))}", *variables, cwd=source)
    run("make", "install", f"DESTDIR={root}", cwd=source)


def contents_of(directory):
    return {each.name: each.read_bytes() for each in directory.iterdir()}


def assert_extension_runs(root):
    assert sum(each.stat().st_size for each in root.rglob("*") if each.is_file()) < MOST_BYTES
    count = "SELECT hll_count(i % 100) FROM generate_series(1, 1000) i"
    psql = ["psql", "-XAtq", "-c", "CREATE EXTENSION sketch", "-c", count]
    assert run("test/support/with-server", f"--installed-files={root}", *psql) == "100\n"
    installed = root / run(os.environ["PG_CONFIG"], "--sharedir").strip("/\n") / "sketch/migrate"
    assert contents_of(installed) == contents_of(CHECKOUT / "migrate")


@pytest.fixture
def root(tmp_path):
    return tmp_path / "root"


def test_source_archive_where_there_is_no_python(tmp_path, root, monkeypatch):
    run("make", "dist", f"DIST_DIR={tmp_path}")
    (archive,) = tmp_path.glob("*.tar.gz")
    run("tar", "-xzf", archive, cwd=tmp_path)
    source = tmp_path / archive.name.removesuffix(".tar.gz")
    shutil.rmtree(source / "python")
    with monkeypatch.context() as broken:
        # No Python can start without its library.
        broken.setenv("PYTHONHOME", str(tmp_path))
        make_install(source, root)
    assert_extension_runs(root)


def test_git_clone_where_pgxs_names_no_compiler(tmp_path, root):
    clone = tmp_path / "clone"
    run("git", "clone", "--quiet", CHECKOUT.as_uri(), clone)
    make_install(clone, root, "CXX=")
    assert_extension_runs(root)
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def test_an_old_xxhash_is_refused(tmp_path):
    (tmp_path / "xxhash.h").write_text("#define XXH_VERSION_NUMBER 704\n")
    check = [
        "g++",
        "-std=c++20",
        "-fsyntax-only",
        "-Isrc",
        f"-I{tmp_path}",
        "src/core/items/hash.h",
    ]
    result = subprocess.run(check, cwd=CHECKOUT, capture_output=True, text=True, check=False)
    assert "sketch needs xxHash 0.8 or later" in result.stderr


def test_debian_package(tmp_path, root):
    run("make", "deb", f"DIST_DIR={tmp_path}")
    major = run(os.environ["PG_CONFIG"], "--version").split()[1].split(".")[0]
    (package,) = tmp_path.glob(f"postgresql-{major}-sketch_*.deb")
    (archive,) = tmp_path.glob("*.tar.gz")
    assert archive.name == f"sketch-{run('dpkg-deb', '--field', package, 'Version').strip()}.tar.gz"
    assert f"postgresql-{major}" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, root)
    assert_extension_runs(root)
    # This is what debian/tests runs, from a source tree in which nothing has been built.
    run("tar", "-xzf", archive, cwd=tmp_path)
    check = ["make", "-C", tmp_path / archive.name.removesuffix(".tar.gz"), "installcheck"]
    assert "tests passed" in run("test/support/with-server", f"--installed-files={root}", *check)

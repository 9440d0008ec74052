"""Compiles the binding with the core, to which src/core is a link."""

from pathlib import Path

from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import setup

FOLDERS = [Path("src/binding"), *sorted(filter(Path.is_dir, Path("src/core").iterdir()))]


def joined(folder: Path) -> str:
    """A source that includes all of the folder's, since most of the time goes to their headers."""
    source = Path("build", f"{folder.name}.cpp")
    source.parent.mkdir(exist_ok=True)
    source.write_text("".join(f'#include "../{each}"\n' for each in sorted(folder.glob("*.cpp"))))
    return str(source)


core = Pybind11Extension(
    "pgsketch._core",
    [joined(each) for each in FOLDERS],
    include_dirs=["src"],
    cxx_std=20,
    # Fused multiply-adds would make estimates differ from the server's.
    extra_compile_args=["-O3", "-ffp-contract=off", "-Wall", "-Wextra"],
)

with ParallelCompile():
    setup(ext_modules=[core])

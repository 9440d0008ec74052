"""Private copies of a PostgreSQL installation, into which the extension can go without root."""

import os
import pwd
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A bindir may be all of /usr/bin, or hold a compiler too.
PROGRAMS = ("postgres", "psql", "pg_*", "pgbench", "*db")


def pg_config_value(pg_config: str | Path, name: str) -> str:
    return subprocess.check_output([pg_config, f"--{name}"], text=True).strip()


def server_account() -> tuple[int, int]:
    """The user and group that servers run as: the caller's, unless PostgreSQL would refuse it."""
    if os.geteuid() != 0:
        return os.geteuid(), os.getegid()
    nobody = pwd.getpwnam("nobody")
    return nobody.pw_uid, nobody.pw_gid


def repoint(program: Path, directories: Sequence[Path], root: Path) -> None:
    """Moves the directories compiled into a conda program under root, as conda's installer would.

    conda builds with a long placeholder prefix, then overwrites it and pads with zeros. That
    defeats PostgreSQL's search relative to the program, but leaves room for a longer path.
    """
    image = program.read_bytes()
    padding = bytes(len(bytes(root)))
    for path in map(bytes, directories):
        image = image.replace(b"\0" + path + padding + b"\0", b"\0" + bytes(root) + path + b"\0")
    program.write_bytes(image)


@dataclass(frozen=True)
class Installation:
    bindir: Path

    @staticmethod
    def current() -> "Installation":
        """The copy of PG_CONFIG's installation that with-server staged."""
        return Installation(Path(os.environ["SKETCH_BINDIR"]))

    @staticmethod
    def old() -> "Installation | None":
        """The staged copy of OLD_PG_CONFIG's installation, if that variable is set."""
        bindir = os.environ.get("SKETCH_OLD_BINDIR")
        return Installation(Path(bindir)) if bindir else None

    @staticmethod
    def stage(pg_config: str, root: Path) -> "Installation":
        """Copies an installation under root, without any sketch that it has.

        PostgreSQL finds its files relative to its programs, so full paths are kept, and the
        programs are real copies: it would follow a link back to the original.
        """

        def staged(path: Path) -> Path:
            return root / path.relative_to("/")

        bindir, pkglibdir, sharedir = (
            Path(pg_config_value(pg_config, name)) for name in ("bindir", "pkglibdir", "sharedir")
        )
        unwanted = shutil.ignore_patterns("sketch.*", "sketch--*", "gcc", "*.a")
        for directory in (pkglibdir, sharedir):
            shutil.copytree(directory, staged(directory), ignore=unwanted, symlinks=True)
        staged(bindir).mkdir(parents=True)
        for program in {program for pattern in PROGRAMS for program in bindir.glob(pattern)}:
            shutil.copy(program, staged(bindir))
            if (bindir.parent / "conda-meta").is_dir():
                repoint(staged(program), [pkglibdir, sharedir, sharedir / "zoneinfo"], root)
        return Installation(staged(bindir))

    @property
    def major_version(self) -> int:
        version = pg_config_value(self.bindir / "pg_config", "version")
        return int(version.split()[1].split(".")[0])

    def has_extension(self, name: str) -> bool:
        sharedir = Path(pg_config_value(self.bindir / "pg_config", "sharedir"))
        return (sharedir / "extension" / f"{name}.control").exists()

    def spawn(
        self,
        program: str,
        *args: str | Path,
        cwd: Path,
        wrapper: Sequence[str] = (),
        **options: Any,
    ) -> "subprocess.Popen[str]":
        """Starts a server program as the server's account, which must be able to enter cwd."""
        if os.geteuid() == 0:
            user, group = server_account()
            options |= {"user": user, "group": group, "extra_groups": []}
        command: list[str | Path] = [*wrapper, self.bindir / program, *args]
        return subprocess.Popen(command, cwd=cwd, text=True, stdin=subprocess.DEVNULL, **options)

    def run(self, program: str, *args: str | Path, cwd: Path) -> str:
        """Runs a server program, such as initdb or pg_upgrade, and returns what it printed."""
        with self.spawn(
            program, *args, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            output, _ = process.communicate()
        if process.returncode != 0:
            raise RuntimeError(f"{program} failed:\n{output}")
        return output

"""Throwaway PostgreSQL clusters, for programs that run inside with-server.

with Cluster(settings={"work_mem": "64MB"}) as cluster, cluster.connect() as connection:
    connection.execute("CREATE EXTENSION sketch")
"""

import os
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import psycopg
from installation import Installation, server_account
from psycopg.conninfo import make_conninfo

__all__ = ["Cluster", "Installation"]

START_TIMEOUT_SECONDS = 120


class Cluster:
    """A new cluster that listens only on a socket in its own private directory.

    `with` starts it, and in the end removes it.
    """

    port = 5432
    user = "postgres"

    def __init__(
        self,
        installation: Installation | None = None,
        *,
        settings: Mapping[str, object] | None = None,
        encoding: str = "UTF8",
        locale: str = "C.UTF-8",
        initdb_options: Sequence[str] = (),
        wrapper: Sequence[str] = (),
    ) -> None:
        self.installation = installation or Installation.current()
        self.directory = Path(tempfile.mkdtemp(prefix="cluster-", dir=os.environ["SKETCH_TMPDIR"]))
        self.host = str(self.directory)
        self.data = self.directory / "data"
        self.log = self.directory / "server.log"
        self._wrapper = wrapper
        self._postmaster: subprocess.Popen[str] | None = None

        os.chown(self.directory, *server_account())
        self.installation.run(
            "initdb",
            f"--pgdata={self.data}",
            f"--username={self.user}",
            f"--encoding={encoding}",
            f"--locale={locale}",
            "--auth=trust",
            "--no-sync",
            *initdb_options,
            cwd=self.directory,
        )
        self.configure(
            {
                "listen_addresses": "",
                "unix_socket_directories": self.host,
                "port": self.port,
                "timezone": "UTC",
                "fsync": "off",
                **(settings or {}),
            }
        )

    def __enter__(self) -> "Cluster":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()

    def configure(self, settings: Mapping[str, object]) -> None:
        """Adds to postgresql.conf, for the next start."""
        with (self.data / "postgresql.conf").open("a") as conf:
            for name, value in settings.items():
                quoted = str(value).replace("'", "''")
                conf.write(f"{name} = '{quoted}'\n")

    def start(self) -> None:
        # In a session of its own, so that a Ctrl-C meant for a query doesn't stop the server.
        with self.log.open("a") as log:
            self._postmaster = self.installation.spawn(
                "postgres",
                "-D",
                self.data,
                cwd=self.directory,
                wrapper=self._wrapper,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while psycopg.pq.PGconn.ping(self.conninfo().encode()) != psycopg.pq.Ping.OK:
            if self._postmaster.poll() is not None or time.monotonic() > deadline:
                self.stop(signal.SIGQUIT)
                raise RuntimeError(f"the server did not start:\n{self.log.read_text()}")
            time.sleep(0.02)

    def stop(self, mode: signal.Signals = signal.SIGINT) -> None:
        """Shuts down cleanly, or with SIGQUIT at once."""
        if self._postmaster:
            self._postmaster.send_signal(mode)
            self._postmaster.wait()
            self._postmaster = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def kill(self) -> None:
        """Ends every server process with SIGKILL, so that the next start has to recover."""
        assert self._postmaster, "the server is not running"
        # Stopped, it neither forks nor reaps, so the list of its children stays true.
        self._postmaster.send_signal(signal.SIGSTOP)
        children = subprocess.check_output(["pgrep", "--parent", str(self._postmaster.pid)])
        handles = [os.pidfd_open(int(pid)) for pid in children.split()]
        for handle in handles:
            signal.pidfd_send_signal(handle, signal.SIGKILL)
        for handle in handles:
            select.select([handle], [], [])
            os.close(handle)
        self.stop(signal.SIGKILL)

    def standby(self) -> "Cluster":
        """A copy of this running cluster that follows it, once it is started."""
        copy = Cluster(self.installation)
        shutil.rmtree(copy.data)
        backup = [
            "--write-recovery-conf",
            "--checkpoint=fast",
            "--no-sync",
            f"--pgdata={copy.data}",
        ]
        self.installation.run("pg_basebackup", *backup, "-d", self.conninfo(), cwd=copy.directory)
        copy.configure({"unix_socket_directories": copy.host})
        return copy

    def upgraded(self) -> "Cluster":
        """Stops this cluster, and gives what pg_upgrade makes of it. It must have checksums,
        whose default changed in 18."""
        self.stop()
        new = Cluster(initdb_options=["--data-checksums"])
        new.installation.run(
            "pg_upgrade",
            *("-b", self.installation.bindir, "-B", new.installation.bindir),
            *("-d", self.data, "-D", new.data, "-U", new.user, "--no-sync"),
            cwd=new.directory,
        )
        return new

    def remove(self) -> None:
        self.stop(signal.SIGQUIT)
        shutil.rmtree(self.directory)

    def conninfo(self, dbname: str = "postgres") -> str:
        return make_conninfo(host=self.host, port=self.port, user=self.user, dbname=dbname)

    def connect(
        self, dbname: str = "postgres", *, autocommit: bool = True, **options: Any
    ) -> "psycopg.Connection[Any]":
        return psycopg.Connection.connect(self.conninfo(dbname), autocommit=autocommit, **options)

    def environment(self, dbname: str = "postgres") -> dict[str, str]:
        """The environment in which psql, pg_dump and pgbench are this cluster's and reach it."""
        return os.environ | {
            "PATH": f"{self.installation.bindir}{os.pathsep}{os.environ['PATH']}",
            "PGHOST": self.host,
            "PGPORT": str(self.port),
            "PGUSER": self.user,
            "PGDATABASE": dbname,
        }

"""A real PostgreSQL on loopback, and a relay that can cut its connections. The tests and the benchmarks share this."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

PASSWORD = "Pw-that-must-not-show"


def programs():
    """The folder with initdb, or None. Debian and Windows keep it off the PATH."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    found += sorted(Path(os.environ.get("PROGRAMFILES", ".")).glob("PostgreSQL/*/bin/initdb.exe"), reverse=True)
    return next((Path(path).resolve().parent for path in found if path), None)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def make_certificate(file, host="localhost"):
    """Writes a self-signed certificate, which is its own root, and its key beside it with the suffix .key."""
    key = ["-newkey", "rsa:2048", "-nodes", "-keyout", file.with_suffix(".key")]
    command = ["openssl", "req", "-x509", *key, "-subj", f"/CN={host}", "-days", "2", "-out", file]
    subprocess.run(command, check=True, capture_output=True)
    return file


@contextmanager
def server(certificate=None, admitted=None):
    """Yields its address. With a `certificate` it offers encryption, and `admitted` are the lines of pg_hba.conf."""
    # PostgreSQL refuses to run as root.
    user = {"user": "nobody"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, **user)
        Path(folder, "password").write_text(PASSWORD)

        def run(program, *arguments):
            command = [programs() / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL, **user)

        port = free_port()
        run("initdb", "-U", "owner", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "-N")
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write(f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n")
            if certificate:
                settings.write("ssl = on\nssl_ca_file = 'server.crt'\n")
        if certificate:
            for suffix in ".crt", ".key":
                copy = Path(shutil.copyfile(certificate.with_suffix(suffix), Path(folder, "data", f"server{suffix}")))
                copy.chmod(0o600)
                if user:
                    shutil.chown(copy, **user)
        if admitted:
            Path(folder, "data", "pg_hba.conf").write_text("".join(f"{line}\n" for line in admitted))
        run("pg_ctl", "-w", "-l", "log", "start")
        try:
            yield f"postgresql://owner:{PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


class Relay:
    """Passes bytes to the server at `port`, and cuts the line once, at the next message that holds `cut_at`."""

    def __init__(self, port):
        self.cut_at, self.delivered, self.cuts = None, False, 0
        self._target = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, server = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._target))
                Thread(target=self._pass, args=[client, server, True], daemon=True).start()
                Thread(target=self._pass, args=[server, client, False], daemon=True).start()

    def _pass(self, source, sink, is_request):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with suppress(OSError), source:
            while data := source.recv(65536):
                if is_request and self.cut_at and self.cut_at in data:
                    self.cut_at, self.cuts = None, self.cuts + 1
                    source.shutdown(socket.SHUT_RDWR)
                    sink.sendall(data if self.delivered else b"")
                    break
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_WR)

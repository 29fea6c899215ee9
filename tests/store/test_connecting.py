"""Encryption on the way to PostgreSQL, and what a user is told when no connection comes about."""

import os
import shutil
import traceback
from urllib.parse import urlsplit

import psycopg
import pytest

import satwidget as sw
from tests import postgres
from tests.conftest import missing
from tests.postgres import PASSWORD

SERVICES = """
[far]
host=db.invalid
[near]
host=localhost
[numbered]
hostaddr=192.0.2.1
[checked]
host=db.invalid
sslmode=verify-full
connect_timeout=77
[lenient]
host=db.invalid
sslmode=prefer
[clear]
host=db.invalid
sslmode=disable
[broken]
no equals sign
"""


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """None of the PostgreSQL settings of whoever runs the tests."""
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    (tmp_path / "services").write_text(SERVICES)
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    for name in "PGPASSFILE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY":
        monkeypatch.setenv(name, str(tmp_path / "absent"))


def refusal_of(address):
    with pytest.raises(sw.SatwidgetError) as refusal:
        sw.Review.exists(address)
    assert PASSWORD not in "".join(traceback.format_exception(refusal.value))
    return str(refusal.value)


@pytest.fixture
def asked_for(monkeypatch):
    """What the driver is given for an address. It connects to nothing, and refuses with `words`."""

    def asked_for(address, words="Connection refused"):
        given = {}

        def connect(*_, **parameters):
            given.update(parameters)
            raise psycopg.OperationalError(words)

        monkeypatch.setattr(psycopg, "connect", connect)
        given["message"] = refusal_of(address)
        return given

    return asked_for


@pytest.mark.parametrize(
    ("address", "environment"),
    [
        ("db.invalid/x", {}),
        ("/x?service=far", {}),
        ("/x?service=numbered", {}),
        ("localhost/x?service=numbered", {}),
        ("/x?hostaddr=192.0.2.1", {}),
        ("localhost/x?hostaddr=192.0.2.1", {}),
        ("/x?host=/run/postgresql,db.invalid&port=5432,5432", {}),
        ("/x?host=localhost:5432&host=db.invalid:5432", {}),
        ("/x?hostaddr=127.0.0.1,192.0.2.1", {}),
        ("/x", {"PGHOST": "db.invalid"}),
        ("/x", {"PGHOST": "/run/postgresql,db.invalid"}),
        ("/x", {"PGSERVICE": "far"}),
        ("/x", {"PGSERVICE": "far", "PGHOST": "localhost"}),
        ("localhost/x", {"PGHOSTADDR": "192.0.2.1"}),
    ],
)
def test_notes_go_to_another_computer_encrypted_however_it_is_named(asked_for, monkeypatch, address, environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    given = asked_for(f"postgresql://u@{address}")
    assert given.get("sslmode") == "require"
    assert "this computer cannot" not in given["message"]


@pytest.mark.parametrize(
    ("address", "environment", "mode"),
    [
        ("db.invalid/x?sslmode=disable", {}, "disable"),
        ("db.invalid/x?sslmode=prefer", {}, "prefer"),
        ("db.invalid/x", {"PGSSLMODE": "verify-ca"}, "verify-ca"),
        ("db.invalid/x?service=checked", {}, "verify-full"),
        ("db.invalid/x?service=checked", {"PGSSLMODE": "disable"}, "verify-full"),
        ("db.invalid/x", {"PGSERVICE": "clear"}, "disable"),
        ("db.invalid/x?service=lenient", {}, "prefer"),
        ("db.invalid/x?sslrootcert=system", {}, "verify-full"),
        ("localhost/x", {}, "prefer"),
        ("[::1]/x", {}, "prefer"),
        ("db.invalid/x?hostaddr=127.0.0.1", {}, "prefer"),
        ("/x?service=near", {}, "prefer"),
        ("/x", {}, "prefer"),
    ],
)
def test_a_chosen_sslmode_stands_and_this_computer_needs_none(asked_for, monkeypatch, address, environment, mode):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert asked_for(f"postgresql://u@{address}").get("sslmode", "prefer") == mode


def test_the_service_file_overrules_the_environment_and_our_time_limit(asked_for, monkeypatch):
    monkeypatch.setenv("PGHOST", "other.invalid")
    given = asked_for("postgresql://?service=checked")
    assert (given.get("host"), given["connect_timeout"]) == ("db.invalid", "77")


@pytest.mark.parametrize(
    ("address", "named"),
    [
        ("/x?service=absent", "does not find the service"),
        ("/x?service=broken", "cannot read the service file"),
        ("/x?host=localhost&port=many", "not like"),
        (f"localhost:5432/x?password=a@{PASSWORD}", "%40"),
    ],
)
def test_a_mistake_in_the_address_is_named_before_connecting(asked_for, address, named):
    given = asked_for(f"postgresql://{address}")
    assert (list(given), named in given["message"]) == (["message"], True)


def test_a_refusal_in_another_language_is_not_blamed_on_the_network(asked_for):
    words = "FATAL:  kein pg_hba.conf-Eintrag für Host »192.0.2.1«, Benutzer »u«, Datenbank »x«, SSL-Verschlüsselung"
    assert "line in pg_hba.conf" in asked_for("postgresql://u@localhost/x", words)["message"]


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    if not shutil.which("openssl"):
        missing("OpenSSL")
    folder = tmp_path_factory.mktemp("certificates")
    return {name: postgres.make_certificate(folder / f"{name}.crt") for name in ("right", "wrong")}


@pytest.fixture(scope="module")
def encrypting_port(postgres_server, certificates):
    admitted = [
        "hostssl all banned 127.0.0.1/32 reject",
        "hostssl all certified 127.0.0.1/32 cert",
        "hostssl all owner,locked,crowded 127.0.0.1/32 scram-sha-256",
    ]
    with postgres.server(certificates["right"], admitted) as address:
        with psycopg.connect(address, autocommit=True) as owner:
            owner.execute(f"CREATE ROLE locked NOLOGIN PASSWORD '{PASSWORD}'")
            owner.execute(f"CREATE ROLE crowded LOGIN CONNECTION LIMIT 0 PASSWORD '{PASSWORD}'")
        yield urlsplit(address).port


@pytest.mark.parametrize(
    ("user", "end", "named"),
    [
        ("stranger", "postgres?sslmode=require", "line in pg_hba.conf"),
        ("stranger", "postgres", "line in pg_hba.conf"),
        ("banned", "postgres?sslmode=require", "line in pg_hba.conf"),
        ("owner", "postgres?sslmode=disable", "Try sslmode=require"),
        ("owner", "postgres?sslmode=verify-full", "root certificate is missing"),
        ("owner", "postgres?sslmode=verify-ca&sslrootcert={wrong}", "does not vouch"),
        ("owner", "postgres?sslmode=require&sslrootcert={wrong}", "does not vouch"),
        ("owner", "postgres?sslmode=verify-full&sslrootcert={right}", "not for the host name"),
        ("owner", "postgres?sslmode=require&sslrootcert=system", "only with sslmode=verify-full"),
        ("owner", "postgres?sslmode=require&sslcert={wrong}", "cannot be sent your certificate"),
        ("owner", "postgres?sslmode=sometimes", "does not know"),
        ("owner", "password", "no such database"),
        ("certified", "postgres?sslmode=require", "wants a client certificate"),
        ("locked", "postgres", "does not let this role connect"),
        ("crowded", "postgres", "no connection to spare"),
    ],
)
def test_a_refusal_gets_fitting_advice_and_never_to_stop_encrypting(encrypting_port, certificates, user, end, named):
    message = refusal_of(f"postgresql://{user}:{PASSWORD}@127.0.0.1:{encrypting_port}/{end.format(**certificates)}")
    assert named in message
    assert "disable" not in message


def test_a_missing_password_is_not_called_a_wrong_one(encrypting_port):
    assert "asks for a password" in refusal_of(f"postgresql://owner@127.0.0.1:{encrypting_port}/postgres")


def test_only_a_server_without_encryption_is_said_to_have_none(postgres_server):
    assert "sslmode=disable" in refusal_of(f"{postgres_server}?sslmode=require")


def test_a_service_reaches_a_verified_server(encrypting_port, certificates, tmp_path, monkeypatch):
    settings = {"host": "localhost", "hostaddr": "127.0.0.1", "port": encrypting_port, "dbname": "postgres"}
    settings |= {"user": "owner", "password": PASSWORD, "sslmode": "verify-full", "sslrootcert": certificates["right"]}
    (tmp_path / "services").write_text("[study]\n" + "".join(f"{key}={value}\n" for key, value in settings.items()))
    assert not sw.Review.exists("postgresql://?service=study")
    monkeypatch.setenv("PGSERVICE", "study")
    assert not sw.Review.exists("postgresql://")

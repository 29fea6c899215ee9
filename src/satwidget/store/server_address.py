"""From a PostgreSQL address to what the driver is given, which is encrypted for any other computer."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from itertools import zip_longest

import psycopg
from psycopg import pq
from psycopg.conninfo import make_conninfo
from sqlalchemy import URL, exc, make_url

from satwidget.errors import SatwidgetError
from satwidget.store.server_refusals import UNKNOWN_OPTION, advice_on_refusal

DEFAULT_SCHEMA = "satwidget"

# With these, a cut cable shows within half a minute. The system's own limit is hours.
_TIME_LIMITS = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
_NOT_AN_ADDRESS = (
    'That address is not like "postgresql://user@host:5432/database". In a password, write @ as %40. '
    "Better still, leave the password out and keep it in PostgreSQL's password file."
)


@dataclass(frozen=True)
class ServerAddress:
    """Where a review is in PostgreSQL, after the service file and the environment have had their say."""

    schema: str
    #: What messages call the review. It never holds a password.
    name: str
    #: The name by the typed address alone. The folder of features goes by it, so it must not change between releases.
    typed_name: str
    #: For `psycopg.connect`.
    parameters: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, address: str) -> "ServerAddress":
        """Connects to nothing."""
        url = _url_of(address)
        schema = url.query.get("schema", DEFAULT_SCHEMA)
        if not isinstance(schema, str) or not re.fullmatch(r"(?i)[a-z_][a-z0-9_]{0,62}", schema, re.ASCII):
            raise SatwidgetError("The schema in the address takes up to 63 letters, digits and underscores.")
        schema = schema.lower()
        typed_name = f"{url.database or 'PostgreSQL'}/{schema} on {url.host or 'this computer'}"

        typed = _typed_parameters(url.difference_update_query(["schema"]))
        in_effect = _parameters_in_effect(typed)
        parameters = {"client_encoding": "utf8", "application_name": "satwidget", **typed}
        parameters |= {key: in_effect.get(key, default) for key, default in _TIME_LIMITS.items()}
        # psycopg does not read the service file, and would let PGHOST overrule it. So the servers are spelt out.
        parameters |= {key: in_effect.get(key, "") for key in ("host", "hostaddr", "port", "sslmode")}

        pairs = zip_longest(parameters["hostaddr"].split(","), parameters["host"].split(","), fillvalue="")
        is_remote = not all(_is_this_computer(number or host) for number, host in pairs)
        # PostgreSQL's own default falls back to sending the notes in the clear.
        if is_remote and parameters["sslmode"] in ("prefer", "") and not _is_sslmode_chosen(typed):
            parameters["sslmode"] = "require"

        database = typed.get("dbname") or in_effect.get("service") or "PostgreSQL"
        server = parameters["host"] or parameters["hostaddr"] or "this computer"
        return cls(schema, f"{database}/{schema} on {server}", typed_name, parameters)


def _url_of(address: str) -> URL:
    url = None
    # After a second @, a part of the password would be taken for the host, which messages show.
    if address.count("@") < 2:
        with suppress(exc.ArgumentError, ValueError):
            url = make_url(address)
    if url is None:
        raise SatwidgetError(_NOT_AN_ADDRESS)
    # So would a password= that has an @ in it, or that lacks the ? or & before it.
    parts = [url.username, url.host, url.database, url.query.get("host"), url.query.get("dbname")]
    if re.search(r"(?i)password *=", str(parts)) or re.search(r"(?i)[?&]\w*password=", url.password or ""):
        raise SatwidgetError(_NOT_AN_ADDRESS)
    return url


def _typed_parameters(url: URL) -> dict[str, str]:
    """What the address itself says, by libpq's names."""
    url = url.set(drivername="postgresql+psycopg")
    with suppress(exc.ArgumentError, ValueError):
        _, parameters = url.get_dialect()().create_connect_args(url)
        # libpq would take a NUL for the end of the parameters.
        if not any("\0" in str(value) for value in parameters.values()):
            return {key: str(value) for key, value in parameters.items()}
    raise SatwidgetError(_NOT_AN_ADDRESS)


def _parameters_in_effect(typed: dict[str, str]) -> dict[str, str]:
    """`typed`, as libpq completes it from the service file, the environment and its defaults."""
    # It has no call for just that, but gathers them all before it checks any. A bad value stops it from connecting.
    attempt = None
    with suppress(psycopg.Error, UnicodeError, TypeError):
        attempt = pq.PGconn.connect_start(make_conninfo("", **{**typed, "channel_binding": "do not connect"}).encode())
    if attempt is None:
        raise SatwidgetError(f"PostgreSQL {UNKNOWN_OPTION}.")
    try:
        found = {one.keyword.decode(): one.val.decode(errors="replace") for one in attempt.info if one.val is not None}
        if not found:
            raise SatwidgetError(f"PostgreSQL {advice_on_refusal(attempt.error_message.decode(errors='replace'))}.")
        return found
    finally:
        attempt.finish()


def _is_sslmode_chosen(typed: dict[str, str]) -> bool:
    """Whether the sslmode in effect is the user's choice, and not libpq's default."""
    if pq.version() < 160000:
        # The service file cannot be told from the default here, so a "prefer" in it gets encryption too.
        return bool(typed.get("sslmode") or os.environ.get("PGSSLMODE"))
    # sslrootcert=system changes the default to verify-full, and leaves a choice as it is.
    return _parameters_in_effect({**typed, "sslrootcert": "system"}).get("sslmode") == "prefer"


def _is_this_computer(host: str) -> bool:
    is_socket = not host or host.startswith(("/", "@"))
    if is_socket or host.lower() == "localhost":
        return True
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return False

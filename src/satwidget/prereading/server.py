"""The one place where a note leaves this program: a request to the address that the user has named.

urllib3 takes no proxy, key or password from the environment, and here it follows no redirect.
"""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

import urllib3
from urllib3.exceptions import HTTPError, LocationParseError, MaxRetryError, ReadTimeoutError, SSLError
from urllib3.util import Retry, Url, parse_url

from satwidget.errors import SatwidgetError
from satwidget.prereading.asking import NoAnswerError, ServerError

LARGEST_REPLY = 2**22
#: The pause before the second retry is twice this, and doubles from then on. A server may ask for up to a minute.
BACKOFF_SECONDS = 1.0
LONGEST_PAUSE = 60

_BUSY = 408, 429, 500, 502, 503, 504
#: llama.cpp and Ollama write "exceeds the available context size", and vLLM "maximum context length".
_TOO_LONG = re.compile(rb"context[ _](size|length|window)|max_model_len|maximum model length", re.IGNORECASE)
_CURES = {
    401: "It wants a key, or another one. Check key=.",
    403: "It does not accept this key, or this computer.",
    404: "Check the address and the model's name.",
    405: "Check the address.",
}


class TooLongError(NoAnswerError):
    """The request does not fit the model's context."""


class Server:
    def __init__(self, url: object, allow_host: object, key: str | None, timeout: float, retries: int, at_once: int):
        address = _checked(url, allow_host)
        path = (address.path or "").rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._url, self._timeout = address._replace(path=f"{path}/chat/completions").url, timeout
        self.name = f"The server at {address.netloc}"
        self._pool = urllib3.PoolManager(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            maxsize=at_once,
            timeout=urllib3.Timeout(connect=min(timeout, 10), read=timeout),
            retries=Retry(
                retries,
                # Each of these may take the whole time-out.
                read=min(retries, 1),
                allowed_methods=None,
                status_forcelist=_BUSY,
                backoff_factor=BACKOFF_SECONDS,
                backoff_max=LONGEST_PAUSE,
                retry_after_max=LONGEST_PAUSE,
                raise_on_status=False,
            ),
        )

    def complete(self, request: Mapping[str, Any]) -> Any:
        """The reply as JSON, or None if it is not. A server may repeat the note, so no error has its words."""
        status, body = self._post(request)
        if status == 200:
            with suppress(ValueError, RecursionError):
                return json.loads(body)
            return None
        if status == 413 or (status in (400, 422, 500) and _TOO_LONG.search(body)):
            raise TooLongError(f"{self.name} found even a short passage too long. Give the model a longer context.")
        if 300 <= status < 400:
            raise ServerError(f"{self.name} points to another address, and no note is sent on. Name that one instead.")
        if status in _CURES:
            raise ServerError(f"{self.name} answered with status {status}. {_CURES[status]}")
        raise NoAnswerError(f"{self.name} answered with status {status}. Its own log may say why.")

    def _post(self, request: Mapping[str, Any]) -> tuple[int, bytes]:
        try:
            with self._pool.request("POST", self._url, json=request, redirect=False, preload_content=False) as reply:
                return reply.status, reply.read(LARGEST_REPLY)
        except HTTPError as error:
            cause = error.reason if isinstance(error, MaxRetryError) else error
        if isinstance(cause, ReadTimeoutError):
            raise NoAnswerError(f"{self.name} took over {self._timeout:g} s. Raise timeout=, or lower concurrency=.")
        if isinstance(cause, SSLError):
            raise ServerError(f"{self.name} has no certificate that this computer trusts, or does not speak https.")
        if isinstance(cause, urllib3.exceptions.ConnectTimeoutError):
            raise ServerError(f"{self.name} cannot be reached. Check that it is running, and its address.")
        raise NoAnswerError(f"{self.name} broke off its answer.")


def _checked(url: object, allow_host: object) -> Url:
    """It is parsed by the library that connects, so that both mean the same host."""
    address = Url()
    with suppress(LocationParseError):
        address = parse_url(url.strip()) if isinstance(url, str) else address
    if address.scheme not in ("http", "https") or not address.host:
        raise SatwidgetError('Write the address of the server in full, like "http://localhost:8080".')
    if address.auth:
        raise SatwidgetError("Take the name and password out of the address, and pass the server's key as key=.")
    host = address.host.strip("[]")
    if not _is_this_machine(host) and not (isinstance(allow_host, str) and allow_host.strip("[] ").lower() == host):
        raise SatwidgetError(
            f'{host} is not this computer. If your notes may go there, say so with allow_host="{host}".'
        )
    return address


def _is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"

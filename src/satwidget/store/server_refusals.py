"""What to tell a user when no connection to PostgreSQL comes about.

Such a refusal has no SQLSTATE, so it is known by its words. Those are never shown, as they may quote the address.
"""

import re

UNKNOWN_OPTION = "was given an option or a value that it does not know. Check what follows the ? in the address"

_NO_LINE = r"(no pg_hba\.conf entry|pg_hba\.conf rejects connection)"
_ROOT_CERTIFICATE = "Get the right one from its administrator, and name that file with sslrootcert= in the address"

#: The first that matches counts. A refusal may list several attempts: one for each host, with and without encryption.
_ADVICE = {
    r"definition of service .* not found|service file .* not found": (
        "does not find the service that service= or PGSERVICE names. Check the name, and the service file"
    ),
    r"in service file": "cannot read the service file. Check that each line is like [name] or option=value",
    r"root certificate": f"cannot be verified, as the root certificate is missing or unreadable. {_ROOT_CERTIFICATE}",
    r"certificate verify failed": (
        "has a certificate that has expired, or that your root certificate does not vouch for. It may not be the "
        f"server that you mean, or the root certificate may be the wrong one. {_ROOT_CERTIFICATE}"
    ),
    r"does not match host name|host name must be specified|host name from server certificate": (
        "has a certificate that is not for the host name in the address. Use the name that its administrator gives"
    ),
    r"private key file|(open|read) certificate file": (
        "cannot be sent your certificate. Check sslcert= and sslkey=, and that only you may read the key"
    ),
    r"valid client certificate|certificate authentication failed|alert (unknown ca|[a-z ]*certificate)": (
        "wants a client certificate that it trusts. Ask its administrator, and name yours with sslcert= and sslkey="
    ),
    r"weak sslmode": "takes sslrootcert=system only with sslmode=verify-full. Set that",
    r"no password supplied": "asks for a password. Put it in PostgreSQL's password file, or in PGPASSWORD",
    r"(password|LDAP|PAM|RADIUS) authentication failed": "refused the user name or the password. Check both",
    r"authentication failed": "does not accept this computer's account as that user. Ask its administrator",
    rf"{_NO_LINE}.*(SSL encryption|SSL on|GSS encryption)": (
        "does not admit this user to this database from this computer. Ask its administrator for a line in pg_hba.conf"
    ),
    _NO_LINE: (
        "does not admit this user to this database from this computer, at least without encryption. Try "
        "sslmode=require in the address, or ask its administrator for a line in pg_hba.conf"
    ),
    r'(database|role) "" does not exist': "has no such database or role. Check both",
    r"not permitted to log in|permission denied for database|not currently accepting connections": (
        "does not let this role connect to this database. Ask its administrator"
    ),
    r"too many (clients|connections)|connection slots": "has no connection to spare. Close other reviews, or wait",
    r"the database system is": "is starting up or shutting down. Try again in a moment",
    r"session is (not )?read-only|hot standby mode": "is not the kind of server that target_session_attrs= asks for",
    r"channel binding": "cannot give the channel binding that was asked for. Ask its administrator",
    r"SSL error|SSL SYSCALL|SSL negotiation": (
        "could not agree with this computer on how to encrypt. Check the port, and ask its administrator"
    ),
    r"server does not support SSL": (
        "offers no encryption. Ask its administrator to turn that on. To send the notes unencrypted all the same, "
        "set sslmode=disable in the address"
    ),
    r"could not match \d+": "needs as many ports and hostaddr values as it has hosts. Check the address",
    r"invalid .*(value|option|port number)|bad value|could not parse network address": UNKNOWN_OPTION,
    # A server that is set to another language still says this much.
    r"pg_hba\.conf": "does not admit this connection. Ask its administrator for a line in pg_hba.conf",
    r"(?i)refused|timeout|timed out|resolve|translate|unreachable|no route|no such file|is the server running": (
        "cannot be reached. Check the address and the network"
    ),
}
_OTHERWISE = "gave no connection. Check the address, user and password, or ask its administrator what the log says"


def advice_on_refusal(refusal: str) -> str:
    """The cause and what to do, to follow the review's name."""
    # A database or a user may be called anything, such as "SSL error".
    words = re.sub(r'"[^"\n]*"', '""', refusal)
    return next((advice for pattern, advice in _ADVICE.items() if re.search(pattern, words)), _OTHERWISE)

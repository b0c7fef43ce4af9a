"""The reply of an ident server (RFC 1413), from which a web server fills REMOTE_IDENT."""

import re

import attrs

from i18npath.charsets import Charset
from i18npath.net._http_text import check_no_controls
from i18npath.net._position import charset_at, check_length, decoded_at, refusal
from i18npath.problems import InputError, _, error, visible

MAX_REPLY = 1000
MAX_USER_ID = 512
"""Octets; both figures are the RFC's."""

_PORTS = re.compile(rb"[ \t]*([0-9]{1,5})[ \t]*,[ \t]*([0-9]{1,5})[ \t]*:[ \t]*")
_ERROR = re.compile(rb"ERROR[ \t]*:(.*)", re.IGNORECASE)
_USER = re.compile(
    rb"USERID[ \t]*:(?P<padding> ?)[ \t]*(?P<system>[!-+\--9;-~]+)[ \t]*"
    rb"(?:,[ \t]*(?P<charset>[!-9;-~]+)[ \t]*)?:(?:(?P=padding))?+(?P<user>[^\0\r\n]+)",
    re.IGNORECASE,
)


@attrs.frozen
class IdentReply:
    server_port: int
    client_port: int
    system: str
    charset: Charset
    user: str


def parse_ident_reply(reply: bytes) -> IdentReply:
    """Read one line, and decode its user id by the charset that it states, or else as ASCII.

    Everything after the last field's colon is the user id, except one space where the server
    put one after the colon before it too. An ERROR reply raises `InputError`.
    """
    check_length(reply, MAX_REPLY)
    line = reply.removesuffix(b"\n").removesuffix(b"\r")
    ports = _PORTS.match(line)
    if ports is None:
        raise _malformed(0)
    if refused := _ERROR.fullmatch(line, ports.end()):
        message = _("the ident server gave no user id: {reason}")
        hint = _("treat the user as unknown")
        reason = visible(refused[1].strip())
        raise InputError(error("ident-refused", message.format(reason=reason), hint))
    # Checked only now, since the error INVALID-PORT repeats a port that is out of range.
    if not all(0 < int(port) < 1 << 16 for port in ports.groups()):
        raise _malformed(0)
    found = _USER.match(line, ports.end())
    if found is None or found.end() < len(line):
        raise _malformed(ports.end() if found is None else found.end())
    start = found.start("user")
    check_length(found["user"], MAX_USER_ID, start)
    charset = charset_at((found["charset"] or b"US-ASCII").decode(), found.start("charset"))
    user = decoded_at(found["user"], charset, start.__add__)
    check_no_controls(user, start)
    return IdentReply(int(ports[1]), int(ports[2]), found["system"].decode(), charset, user)


def _malformed(offset: int) -> InputError:
    message = _("this is not an ident reply")
    hint = _("pass one whole line, such as: 6193, 23 : USERID : UNIX : name")
    return refusal(error("malformed-ident-reply", message, hint), offset)

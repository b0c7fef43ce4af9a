"""Cert and key names: nameprep without white space, and punycode on the wire."""

from i18npath.net import NameSyntax, check_not_empty, misplaced_character, refusal
from i18npath.problems import InputError, _, describe, error


def _refuse(char: str, offset: int) -> InputError:
    if not char.isspace():
        return misplaced_character(char, offset)
    message = _("a cert or key name may not hold whitespace: {character}")
    hint = _("join the words with a hyphen")
    problem = error("whitespace-in-name", message.format(character=describe(char)), hint)
    return refusal(problem, offset)


# Nameprep allows ASCII controls and brackets, but a packet could not hold them.
_NAMES = NameSyntax(".@", r"\s\x00-\x1f\x7f\[\]", _refuse)


def encode_name(name: str, *, query: bool = False) -> str:
    """Return a cert's or a key's name as packets hold it. An encoded name passes unchanged.

    `query` admits characters newer than Unicode 3.2, for a name that is only looked up.
    """
    check_not_empty(name)
    return _NAMES.encode(name, query=query)


def decode_name(name: str) -> str:
    """Return the name to show. Plain ASCII labels keep their case."""
    check_not_empty(name)
    return _NAMES.decode(name)

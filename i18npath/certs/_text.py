"""The text in certs. A name takes nameprep and punycode, and a value is converted as a file is."""

from collections.abc import Callable, Iterable

import attrs

from i18npath.certs._renames import RenameCert
from i18npath.charsets import Environment, LineEnd
from i18npath.contents import NO_CONVERSION, Conversion
from i18npath.net import NameSyntax, misplaced_character, refusal
from i18npath.problems import InputError, Problem, Report, _, describe, error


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
    return _NAMES.encode(name, query=query)


def decode_name(name: str) -> str:
    """Return the name to show. Plain ASCII labels keep their case."""
    return _NAMES.decode(name)


@attrs.frozen
class ValueConverter:
    """Converts cert values between an environment's text and the internal form.

    `hook` is given the cert's name, decoded and after nameprep. It returns the `Conversion` to
    use (`Conversion()` leaves the bytes alone), or `None` for the default: the environment's
    charset and line end, except for a rename cert, which is binary.
    """

    environment: Environment = attrs.field(factory=Environment)
    hook: Callable[[str], Conversion | None] | None = None

    def to_internal(self, name: str, value: bytes, report: Report | None = None) -> bytes:
        return _converted(self._conversion(name).to_internal, name, value, report)

    def to_external(self, name: str, value: bytes, report: Report | None = None) -> bytes:
        return _converted(self._conversion(name).to_external, name, value, report)

    def _conversion(self, name: str) -> Conversion:
        prepared = decode_name(encode_name(name, query=True))
        if self.hook is not None and (chosen := self.hook(prepared)) is not None:
            return chosen
        if prepared == RenameCert.NAME:
            return NO_CONVERSION
        charset = self.environment.charset
        lineend = LineEnd.NEL if charset.is_ebcdic else self.environment.lineend
        return Conversion(charset, lineend, from_locale=self.environment.from_locale)


def _converted(
    convert: Callable[[list[bytes], Report], Iterable[bytes]],
    name: str,
    value: bytes,
    report: Report | None,
) -> bytes:
    def for_cert(problem: Problem) -> Problem:
        # The converter's own hints name attributes, which only files have.
        hint = _("have the hook return this cert's Conversion; Conversion() keeps a binary value")
        return attrs.evolve(problem, hint=hint, paths=(name,))

    try:
        return b"".join(convert([value], lambda problem: report and report(for_cert(problem))))
    except InputError as cause:
        raise InputError(*map(for_cert, cause.problems)) from None

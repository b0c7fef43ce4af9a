"""Checking that a blob is in the internal form and can be written by its rule."""

from collections.abc import Iterable

import attrs

from i18npath._evidence import has_other_line_ends, was_converted
from i18npath.charsets import UTF_8
from i18npath.contents import Conversion, charset_of, stored_line_ends
from i18npath.problems import InputError, Problem, _, error
from i18npath.vcs._remedies import Remedies


def stored_problems(stored: Iterable[bytes], rule: Conversion, remedies: Remedies) -> list[Problem]:
    bypassed = _("it bypassed the filter; run `{remedy}`, then add it again")
    if not was_converted(stored, rule):
        if failures := _failures(stored, Conversion(UTF_8)):
            return [attrs.evolve(failures[0], hint=bypassed.format(remedy=remedies.install))]
        message = _("the file was stored as it is on disk, in {charset}")
        message = message.format(charset=charset_of(rule).name)
        return [error("stored-not-utf8", message, bypassed.format(remedy=remedies.accept))]
    problems = _failures(stored, rule)
    if not problems and has_other_line_ends(stored, rule):
        return [attrs.evolve(stored_line_ends(), hint=bypassed.format(remedy=remedies.install))]
    return problems


def _failures(stored: Iterable[bytes], rule: Conversion) -> list[Problem]:
    try:
        for _chunk in rule.to_external(stored):
            pass
    except InputError as refusal:
        return list(refusal.problems)
    return []

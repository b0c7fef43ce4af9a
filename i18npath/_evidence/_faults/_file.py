"""The questions that are asked of one file, in order."""

from collections.abc import Sequence

import attrs

from i18npath._evidence._detection._sample import take_sample
from i18npath._evidence._faults._characters import Characters
from i18npath._evidence._faults._charset import settle
from i18npath._evidence._faults._claims import Claims
from i18npath._evidence._faults._findings import Findings, Marking
from i18npath._evidence._faults._lines import Lines
from i18npath._evidence._faults._losses import Losses
from i18npath._evidence._faults._subject import Subject
from i18npath.charsets import Charset
from i18npath.problems import Problem


def find_faults(
    subject: Subject,
    earlier: Sequence[Subject] = (),
    candidates: Sequence[Charset] = (),
    *,
    only_new: bool = False,
) -> list[Problem]:
    """`earlier` are the file's last committed versions; `only_new` leaves out their faults.

    `candidates` narrows the charsets that legacy text may be taken for.
    """
    losses, before = Losses(), Marking()
    for version in earlier:
        if settled := settle(version, take_sample(version.chunks, version.path), candidates):
            Lines(version, settled, candidates, Findings()).read(losses.learn)
    findings = _examined(subject, candidates, Findings(), losses if earlier else None)
    if only_new and earlier and any(findings.problems(subject.path)):
        for version in earlier:
            _examined(version, candidates, before, None)
        findings = _examined(subject, candidates, Findings(before.marks), losses)
    return list(findings.problems(subject.path))


def _examined(
    subject: Subject, candidates: Sequence[Charset], findings: Findings, losses: Losses | None
) -> Findings:
    sample, characters = take_sample(subject.chunks, subject.path), Characters(findings)
    if (settled := settle(subject, sample, candidates)) is None:
        return findings

    def take(text: str, line: int, column: int) -> None:
        characters.take(text, line, column)
        if losses:
            losses.take(text, line, column, findings)

    lines = Lines(subject, settled, candidates, findings)
    lines.read(take, questions=losses is not None)
    characters.finish()
    if settled.problem:
        line, column = (not lines.has_mark and lines.first_foreign) or (1, 1)
        findings.add(attrs.evolve(settled.problem, line=line, column=column))
    for problem in lines.ends.mixed(subject.path):
        findings.add(problem)
    for problem in Claims(subject, sample, settled, lines).problems():
        findings.add(problem)
    return findings

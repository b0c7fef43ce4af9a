"""Two repositories that take the same steps, and what must hold after each."""

import collections
import copy
import os
import re
import subprocess
from typing import NamedTuple

from tests.sequences import texts
from tests.sequences.editing import RULES, Editing
from tests.sequences.texts import INTERNAL

_REFUSAL = re.compile(r"error\[([\w-]+)\]: ([^\s:]*)")
_SKIPPED = "skipped previously applied commit"
_SYNCING = ("commit", "switch", "sync")


class BrokenError(Exception):
    """The first argument names the promise that was broken, and the second gives the details."""

    is_loss = True


class PartedError(Exception):
    """The two repositories need no longer agree.

    Either the host has a reason of its own to treat them differently, or the user
    has put legacy files under rules that name another charset.
    """


class View(NamedTuple):
    files: dict
    stored: list
    underway: str | None

    @classmethod
    def of(cls, driver):
        return cls(driver.files(), driver.stored(), driver.underway())


class Twins(Editing):
    """A step is a line of words. One that does not apply, as in a shortened sequence, is skipped.

    `unconverted` holds the contents that came about where there were no rules.
    """

    def __init__(self, kind, root):
        super().__init__(kind(root / "ours"), kind(root / "twin"))
        for driver in (self.ours, self.twin):
            driver.root.mkdir(parents=True)
            driver.create()
        self.seen = self.expected = View({}, [{}], None)
        self.unconverted, self.counts = set(), collections.Counter()
        self._was_refused_whole = self._twin_skips_a_patch = False

    def copy(self, root):
        subprocess.run(["cp", "-a", self.ours.root.parent, root], check=True)
        other = copy.deepcopy(self)
        other.ours.root, other.twin.root = root / "ours", root / "twin"
        other.counts.clear()
        return other

    @property
    def changed(self):
        files, head = self.expected.files, self.expected.stored[0]
        return {path for path in {*files, *head} if files.get(path) != head.get(path)}

    def step(self, line):
        verb, *arguments = line.split()
        if verb == "commit" and not self.ours.COMMITS_EDITS:
            self.step("add")
        had_rules = self.rules
        if by_hand := getattr(self, f"_{verb}", None):
            by_hand(*arguments)
            self.seen = self.seen._replace(files=self.ours.files())
            self.expected = self.expected._replace(files=self.twin.files())
            self._compare(had_rules)
        elif self._applies(verb, arguments):
            self._command(verb, arguments, had_rules)
        is_adopting = RULES in self.expected.files and RULES not in self.expected.stored[0]
        if is_adopting and self.rules != self.habits and self.expected.underway != "merge":
            self.counts["ended by a wrong adoption"] += 1
            raise PartedError

    # What the host does.

    def _install(self, *how):
        if how:
            self._write(RULES, *[texts.rules_text(self.habits).encode()] * 2)
        before, self.is_installed = self.ours.files(), True
        is_done, said = self.ours.install()
        _require(is_done, "install fails", said)
        self.has_new_rules = False
        _require(not how or self.ours.files() == before, "adoption changes bytes", said)

    def _applies(self, verb, arguments):
        if verb == "move":  # Without rules, the file would be stranded in the wrong charset.
            return arguments[0] in self.forms and (self.rules or arguments[0][0] == arguments[1][0])
        if (verb, *arguments) == ("take-rules", "old"):  # That would undo the adoption.
            return False
        if verb in ("continue", "abort"):
            return self.expected.underway is not None
        return verb != "sync" or self.rules

    def _command(self, verb, arguments, had_rules):
        self.counts["commands"] += 1
        before, had_changes = self.expected, self.changed
        is_done, said = self._insist(verb, arguments)
        if is_done is None:
            return
        twin_is_done, twin_said = (
            (is_done, "") if verb == "sync" else self.twin.do(verb, *arguments)
        )
        seen, self.seen, self.expected = self.seen, View.of(self.ours), View.of(self.twin)
        if not before.underway:
            self._twin_skips_a_patch = twin_said.count(_SKIPPED) > said.count(_SKIPPED)
        said += f"\nThe twin said: {twin_said}"
        if verb == "move":
            self.suspects.add(arguments[1])
        try:
            _require(is_done == twin_is_done, f"{verb} ends otherwise than in the twin", said)
            self._compare(had_rules, said)
        except BrokenError as broken:
            self._was_refused_whole = not is_done and self.seen == seen
            reason = self._hosts_own_reason(verb, broken.args[0], said, had_changes)
            if not (reason and self.unconverted and self.is_intact()):
                raise
            self.counts[reason] += 1
            raise PartedError from None
        self.counts["conflicts"] += self.expected != before and not is_done
        if is_done and verb in _SYNCING and self.is_installed and not self.seen.underway:
            self.has_new_rules = False
            self._check_forms(said, seen.files if verb == "switch" else {})

    def _hosts_own_reason(self, verb, promise, said, had_changes):
        """Adoption changes blobs in our repository alone, and a host goes by blobs."""
        is_in_the_way = re.search(
            "would be overwritten|conflicting changes|(local|staged) changes", said
        )
        if had_changes and self._was_refused_whole and is_in_the_way:
            return "refused by the host"
        if verb == "switch-merging" and promise.endswith("stored"):  # The work trees do agree.
            return "ended, as only the twin keeps an edit staged"
        if self._twin_skips_a_patch:
            return "ended, as only the twin skips a known patch"
        has_utf16 = any(b"\0" in blob for blob in self.unconverted)
        if has_utf16 and self.ours.half_deleted() - self.twin.half_deleted():
            return "stopped at a conflict, as git sees no rename from UTF-16"
        return None

    def _insist(self, verb, arguments):
        """Run our command. Check each refusal, answer it as the user would, and try again."""
        answered = set()
        while True:
            is_done, said = self.ours.do(verb, *arguments)
            _require("Traceback" not in said, "traceback", said)
            refusals = {path: code for code, path in _REFUSAL.findall(said)}
            if RULES in refusals and b"<<<<<<<" in self.ours.files().get(RULES, b""):
                # The command has left a conflict in the rules, and the hook after it says so.
                return is_done or verb == "switch-merging", said
            if is_done or not refusals:
                self.counts["refused"] += bool(answered)
                return is_done, said
            before, self.seen = self.seen, View.of(self.ours)
            is_intact = (before.stored, before.underway) == (self.seen.stored, self.seen.underway)
            _require(is_intact, "a refusal leaves the command half done", said)
            # `git mv` renames before it may call the filter, which leaves a move made by hand.
            if is_moved := verb == "move" and arguments[0] not in self.seen.files:
                os.rename(*(self.twin.root / path for path in arguments))
                self.expected = View.of(self.twin)
                self.suspects.add(arguments[1])
            self._compare(self.rules, said)
            if not self.rules and set(refusals.values()) == {"unencodable-content"}:
                self.counts["refused"] += 1  # A branch without rules cannot hold such text.
                raise PartedError
            for path, code in refusals.items():
                _require(self._is_in_doubt(path), f"{code} has no good reason", said)
                _require((path, code) not in answered, f"{code} outlasts its remedy", said)
                answered.add((path, code))
                self.counts[code] += 1
                self._answer(path, code)
            if is_moved:
                self.counts["refused"] += 1
                return None, said

    def _is_in_doubt(self, path):
        if path not in self.forms:
            return False
        usual = ((self._rule_of(path) or self.habits[path[0]]).charset, "UTF-8")
        return path in self.suspects or self.forms[path][1].charset not in usual

    def _answer(self, path, code):
        charset = self.forms[path][1].charset
        if code == "rules-not-applied":
            said = self.ours.do("sync")[1]
        else:
            rule = self._rule_of(path) or self.habits[path[0]]
            said = self.ours.answer(path, charset != rule.charset and charset)[1]
        self.seen = View.of(self.ours)
        self._compare(self.rules, said)

    # What must hold.

    def is_intact(self):
        """Say whether nothing of ours is garbled, and each line is where the twin has it."""
        if self._was_refused_whole:
            return True
        found = []
        for driver in (self.ours, self.twin):
            files, (head, *index), underway = View.of(driver)
            places = [
                [
                    texts.typed_lines(each[path], self.words, self.charsets)
                    for path in each.keys() - {RULES}
                ]
                for each in (files, head, driver.waiting(), *index)
            ]
            if any(None in place for place in places):
                return False
            disk, committed, waiting = (set().union(*place) for place in places[:3])
            found.append((disk | waiting, committed, underway))
        (disk, committed, underway), (twins_disk, twins_committed, _underway) = found
        # A merge that has stopped at a conflict has yet to make its commit.
        return twins_disk <= disk and twins_committed <= committed | (disk if underway else set())

    def _compare(self, had_rules, said=""):
        seen, expected = self.seen, self.expected
        self.rules = texts.parse_rules(expected.files.get(RULES, b"").decode())
        _require(seen.underway == expected.underway, "only one is half way", said)
        self.has_new_rules |= self.rules != had_rules
        self.forms = self._read(seen.files, expected.files, "on disk", said)
        if not (had_rules and self.rules):
            for files in (seen.files, *seen.stored):
                self.unconverted.update(files[p] for p in files if not _is_internal(files[p]))
        for ours, twins in zip(seen.stored, expected.stored, strict=True):
            for path, (_text, form) in self._read(ours, twins, "stored", said).items():
                is_right = form == INTERNAL or ours[path] in self.unconverted
                _require(is_right, "stored in the external form", f"{path}: {form}\n{said}")
        changed = self.changed
        for path, (_text, form) in self.forms.items():
            if had_rules.get(path[0]) != self.rules.get(path[0]):
                self.suspects.add(path)
            if not (path in changed or self.has_new_rules) and form == self._rule_of(path):
                self.suspects.discard(path)

    def _read(self, ours, twins, where, said):
        _require(
            ours.keys() == twins.keys(),
            f"other files {where}",
            f"{[*ours]}, not {[*twins]}\n{said}",
        )
        forms = {}
        for path, data in ours.items():
            first = [rule.charset] if (rule := self.rules.get(path[0])) else []
            forms[path] = texts.opened(data, twins[path].decode(), first + self.charsets)
            if not (forms[path] or self.rules):  # Plain git puts a UTF-8 label into a legacy file.
                plain = texts.without_foreign_labels(data)
                forms[path] = texts.opened(plain, twins[path].decode(), self.charsets)
            details = f"{path}: {_shown(data)}\nThe twin has: {_shown(twins[path])}\n{said}"
            _require(forms[path], f"other text {where}", details)
        forms.pop(RULES, None)
        return forms

    def _check_forms(self, said, before):
        """An unchanged file is as its rule says, or is UTF-8 if it does not fit, or as stored."""
        for path in self.forms.keys() - self.changed if RULES not in self.changed else ():
            (text, form), data = self.forms[path], self.seen.files[path]
            stored, rule = self.seen.stored[0][path], self._rule_of(path)
            if rule is None:
                continue
            if not _is_internal(stored):
                is_right = data == stored or form == rule
            elif form.charset == "UTF-8" and data == before.get(path):
                is_right = True  # It waits for a commit.
            else:
                is_right = form == rule if texts.saved(text, rule) else form.charset == "UTF-8"
            _require(is_right, "not in the form of its rule", f"{path}: {form}, not {rule}\n{said}")
            self.counts["files left as UTF-8"] += form.charset == "UTF-8"


def _require(condition, promise, details):
    if not condition:
        raise BrokenError(promise, details)


def _is_internal(data):
    text = data.decode(errors="replace")
    return not set(text) & set("\r\0\ufeff\ufffd")


def _shown(data):
    lines = data.split(b"\n")
    return b"\n".join(line for line in lines if b"call(" not in line.replace(b"\0", b""))

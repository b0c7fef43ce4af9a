"""The steps that the user takes by hand, in our work tree and the twin's alike."""

import os
import random
import re

from tests.sequences import texts
from tests.sequences.texts import FOREIGN, INTERNAL, Rule

RULES = ".mt-attrs"


class Editing:
    """`forms` holds the text of each of our files and how it is saved, and `rules` what
    `.mt-attrs` says. `suspects` are the files that the user gave us reason to ask about.
    """

    def __init__(self, ours, twin):
        self.ours, self.twin = ours, twin
        self.rules, self.habits, self.forms, self.suspects = {}, {}, {}, set()
        self.is_installed, self.has_new_rules, self.clock = False, False, 1_000_000_000

    @property
    def texts(self):
        return {path: data.decode() for path, data in self.twin.files().items()}

    def _language(self, name, *habits):
        """Name the language, and the charset and line end that each directory began with."""
        self.words = texts.LANGUAGES[name].words
        self.charsets = ["UTF-8", *texts.charsets_of(name)]
        self.habits = {"a": Rule(*habits[:2]), "b": Rule(*habits[2:])}

    def _adopt(self):
        """Before `install`, this stands for an adoption in another clone."""
        self._write(RULES, *[texts.rules_text(self.habits).encode()] * 2)
        for path, (text, _form) in self.forms.items() if not self.is_installed else ():
            self._write(path, text.encode(), text.encode())

    def _rule(self, directory, *rule):
        if self.rules:
            self._write(RULES, *[texts.rules_text(self.rules | {directory: rule}).encode()] * 2)

    def _new(self, path, how, number):
        if path not in self.forms:
            # Mostly ASCII, as source code is, so that git can still tell a rename.
            lines = [self._line(int(number) + at * 1000) for at in range(4)]
            code = "".join(f"call({number}, {{0}}, argument_{at});\n" for at in range(3))
            text = "".join(line + code.format(at) for at, line in enumerate(lines))
            form = self._rule_of(path) or self.habits[path[0]]
            self._save(path, how, form, text, text)

    def _edit(self, path, place, how, number):
        def edited(text):
            lines = text.splitlines(keepends=True)
            at = {"top": 0, "middle": len(lines) // 2, "end": len(lines)}[place]
            return "".join([*lines[:at], self._line(int(number)), *lines[at:]])

        if path in self.forms:
            text, form = self.forms[path]
            self._save(path, how, form, edited(text), edited(self.texts[path]))

    def _resolve(self, keep, how):
        for path, text in self.texts.items():
            if texts.has_markers(text) and path == RULES:
                self._write(
                    path, *[texts.resolved(text, keep.replace("both", "first")).encode()] * 2
                )
            elif texts.has_markers(text):
                own, form = self.forms[path]
                self._save(path, how, form, texts.resolved(own, keep), texts.resolved(text, keep))

    def _touch(self):
        for path, data in self.ours.files().items():
            self._write(path, data, self.texts[path].encode())

    def _line(self, number):
        return f"// {number}: {' '.join(random.Random(number).sample(self.words, 3))}\n"

    def _save(self, path, how, form, text, plain):
        """Save in the `same` charset, the `rule`'s or `utf8`; or add or drop foreign text."""
        rule = self._rule_of(path)
        if how == "foreign" and rule:
            text, plain = (
                re.sub(r"(// \d+):", rf"\1{FOREIGN}:", t, count=1) for t in (text, plain)
            )
        elif how == "native":
            text, plain = (re.sub(rf"(\d){FOREIGN}:", r"\1:", each) for each in (text, plain))
        utf8 = rule and rule.charset != "UTF-8-BOM" and form._replace(charset="UTF-8")
        chosen = {"rule": rule, "utf8": utf8}.get(how) or form
        if texts.saved(text, chosen) is None:
            chosen = form._replace(charset="UTF-8")
        if self.has_new_rules or chosen not in (form, rule):
            self.suspects.add(path)
        self._write(path, texts.saved(text, chosen), plain.encode())

    def _write(self, path, ours, twins):
        """Each save has a time of its own, so that no host's cache depends on the clock."""
        self.clock += 2
        for driver, data in ((self.ours, ours), (self.twin, twins)):
            (place := driver.root / path).parent.mkdir(exist_ok=True)
            place.write_bytes(data)
            os.utime(place, (self.clock, self.clock))

    def _rule_of(self, path):
        return self.rules.get(path[0]) if self.is_installed or not self.rules else INTERNAL

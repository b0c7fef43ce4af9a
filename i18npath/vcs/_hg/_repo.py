"""A Mercurial repository object that converts the working files which it reads and writes."""

from i18npath.vcs._hg._adapter import HgAdapter, Passed, Repo, aborting
from i18npath.vcs._host_rules import is_attribute_file


def extend(repo: Repo) -> None:
    class Converting(repo.__class__):  # type: ignore[misc]
        def wread(self, filename: bytes) -> bytes:
            data: bytes = super().wread(filename)
            return data if self.wvfs.islink(filename) else self.i18npath.to_internal(filename, data)

        def wwrite(
            self, filename: bytes, data: bytes, flags: bytes, *rest: Passed, **named: Passed
        ) -> Passed:
            if b"l" not in flags:
                data = self.i18npath.to_external(filename, data)
            if is_attribute_file(filename):
                self.i18npath.forget()
            return super().wwrite(filename, data, flags, *rest, **named)

        def wwritedata(self, filename: bytes, data: bytes) -> Passed:
            with aborting():
                export = self.i18npath.exported or self.i18npath.as_on_disk
                return super().wwritedata(filename, export(filename, data))

        def commit(
            self,
            text: bytes = b"",
            user: Passed = None,
            date: Passed = None,
            match: Passed = None,
            *rest: Passed,
            **named: Passed,
        ) -> Passed:
            with self.i18npath.storing(match):
                return super().commit(text, user, date, match, *rest, **named)

        def invalidateall(self) -> None:
            self.i18npath.forget(said=True)
            super().invalidateall()

    repo.__class__ = Converting
    repo.i18npath = HgAdapter(repo)

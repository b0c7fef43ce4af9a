"""A Mercurial repository object that converts the working files which it reads and writes."""

from i18npath._evidence import written
from i18npath.vcs._applied import is_attribute_file
from i18npath.vcs._hg._adapter import HgAdapter, Passed, Repo, aborting


def extend(repo: Repo) -> None:
    class Converting(repo.__class__):  # type: ignore[misc]
        i18npath: HgAdapter

        def wread(self, filename: bytes) -> bytes:
            data: bytes = super().wread(filename)
            return data if self.wvfs.islink(filename) else self.i18npath.internal(filename, data)

        def wwrite(
            self, filename: bytes, data: bytes, flags: bytes, *rest: Passed, **named: Passed
        ) -> Passed:
            adapter = self.i18npath
            if b"l" not in flags:
                # Only an update passes this, for a file that it takes whole from a revision.
                is_whole = bool(named.get("backgroundclose"))
                data = adapter.external(filename, data, is_from_revision=is_whole)
            size = super().wwrite(filename, data, flags, *rest, **named)
            if is_attribute_file(filename):
                adapter.forget()
            return size

        def wwritedata(self, filename: bytes, data: bytes) -> Passed:
            with aborting():
                if export := self.i18npath.exported:
                    data = export(filename, data)
                else:
                    rule = self.i18npath.files.applied.conversion(filename)
                    data = b"".join(written([data], rule)[0])
            return super().wwritedata(filename, data)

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

"""Tars of any members, sound or not."""

import io
import tarfile


def member(name, content=None, *, mode=0o644):
    """Without a content, it is a directory."""
    info = tarfile.TarInfo(name)
    info.type, info.mode = tarfile.DIRTYPE if content is None else tarfile.REGTYPE, mode
    info.size = len(content or b"")
    return info, content


def link(name, target, kind=tarfile.SYMTYPE):
    info = tarfile.TarInfo(name)
    info.type, info.linkname = kind, target
    return info, None


def hard_link(name, target):
    return link(name, target, tarfile.LNKTYPE)


def special(name):
    return link(name, "", tarfile.FIFOTYPE)


def tar(*members, **options):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w", **options) as archive:
        for info, content in members:
            archive.addfile(info, (content and io.BytesIO(content)) or io.BytesIO())
    return data.getvalue()

from i18npath.attributes import Attributes
from i18npath.charsets import Environment


def tree(mt=None, git=None, *, files=(), environment=None, **options):
    """Return the attributes of a tree with these root files, given as text or bytes."""
    named = {".mt-attrs": mt, ".gitattributes": git, **dict(files)}
    stored = {k: v.encode() if isinstance(v, str) else v for k, v in named.items()}
    return Attributes(stored.get, environment or Environment(), **options)


def places(source):
    return [(each.code, *each.paths, each.line) for each in source.problems]

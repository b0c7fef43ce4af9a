"""The pattern syntax that `.mt-attrs`, `.gitattributes` and `.gitignore` share."""

import re
from collections.abc import Iterator

STAR = "any run within a name"
DEEP = "any run, slashes included"
FORK = "the next two tokens, or neither"
DIRECTORIES = (FORK, DEEP, "/")

# Each pair of characters is a range. These are git's classes: ASCII, whatever the locale.
_CLASSES = {
    "alnum": "09AZaz",
    "alpha": "AZaz",
    "blank": "\t\t  ",
    "cntrl": "\x00\x1f\x7f\x7f",
    "digit": "09",
    "graph": "!~",
    "lower": "az",
    "print": " ~",
    "punct": "!/:@[`{~",
    "space": "\t\n\r\r  ",
    "upper": "AZ",
    "xdigit": "09AFaf",
}

Choice = tuple[bool, str]
"""`?` or `[...]`: whether it is negated, and its ranges as pairs of characters."""

Token = str | Choice
"""One literal character, one of the three wildcards above, or a choice."""


class MalformedGlobError(ValueError):
    """An open bracket, an unknown class or a final backslash. Never leaves this package."""


def is_literal(pattern: str) -> bool:
    return not ("*" in pattern or "?" in pattern or "[" in pattern or "\\" in pattern)


def escape_glob(name: str) -> str:
    """Spell a name or a path so that a pattern takes it literally."""
    return re.sub(r"[*?[\\]|\A!", r"\\\g<0>", name)


def is_well_formed(pattern: str) -> bool:
    if "[" in pattern or "\\" in pattern:
        try:
            tokens(pattern)
        except MalformedGlobError:
            return False
    return True


def depends_on_git_version(pattern: str) -> bool:
    """Before 2.52, git let the `**` of `foo**/bar` cross directories, against its manual."""
    if "**" not in pattern or "/" not in pattern:
        return False
    return re.match(r"[^*?[\\]*[^*?[\\/]\*\*+(?:\\?/|\Z)", pattern) is not None


def bytewise(text: str) -> str:
    """Spell a text with one character for each of its UTF-8 bytes, which is how git sees it."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("latin-1")
    except UnicodeEncodeError:  # Windows allows half a surrogate pair in a name.
        return text.encode("utf-8", "surrogatepass").decode("latin-1")


def tokens(pattern: str) -> list[Token]:
    """Translate a pattern into tokens that match a whole path, from the pattern's directory."""
    found: list[Token] = [] if "/" in pattern else [*DIRECTORIES]
    for piece in _pieces(pattern.removeprefix("/")):
        # `**/**/` means `**/`, and the automaton counts on never meeting two in a row.
        if piece != DIRECTORIES or tuple(found[-3:]) != DIRECTORIES:
            found += piece
    return found


def _pieces(pattern: str) -> Iterator[tuple[Token, ...]]:
    at = 0
    while at < len(pattern):
        if pattern[at] == "*":
            stars, at = _stars(pattern, at)
            yield stars
        elif pattern[at] == "?":
            at += 1
            yield ((True, ""),)
        elif pattern[at] == "[":
            choice, at = _bracket(pattern, at + 1)
            yield (choice,)
        else:
            char, at = _character(pattern, at)
            yield (char,)


def _stars(pattern: str, start: int) -> tuple[tuple[Token, ...], int]:
    end = start
    while pattern.startswith("*", end):
        end += 1
    if end - start > 1 and (start == 0 or pattern[start - 1] == "/"):
        if pattern.startswith("/", end):
            return DIRECTORIES, end + 1
        if end == len(pattern) or pattern.startswith("\\/", end):
            return (DEEP,), end
    return (STAR,), end


def _character(pattern: str, at: int) -> tuple[str, int]:
    at += pattern.startswith("\\", at)
    if at >= len(pattern):
        raise MalformedGlobError
    return pattern[at], at + 1


def _bracket(pattern: str, at: int) -> tuple[Choice, int]:
    negated = pattern.startswith(("!", "^"), at)
    at += negated
    ranges: list[str] = []
    low = ""  # The last member, if a range may start from it.
    while not (ranges and pattern.startswith("]", at)):
        if low and pattern.startswith("-", at) and not pattern.startswith("]", at + 1):
            high, at = _character(pattern, at + 1)
            ranges.append(low + high)
            low = ""
        elif (name := _class_name(pattern, at)) is not None:
            if name not in _CLASSES:
                raise MalformedGlobError
            ranges.append(_CLASSES[name])
            low, at = "", at + len(f"[:{name}:]")
        else:
            low, at = _character(pattern, at)
            ranges.append(low + low)
    return (negated, "".join(ranges)), at + 1


def _class_name(pattern: str, at: int) -> str | None:
    if not pattern.startswith("[:", at):
        return None
    end = pattern.find("]", at + 2)
    return pattern[at + 2 : end - 1] if end > at + 2 and pattern[end - 1] == ":" else None

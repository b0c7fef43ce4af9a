"""The ways to read one sample, each with what the sample alone says against it."""

import codecs
import functools
import itertools
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from i18npath._evidence._detection._classes import rough_cost
from i18npath._evidence._detection._language import Pairs, cost, pairs
from i18npath._evidence._detection._sample import ASCII, CUT, Sample
from i18npath.charsets import Charset, lookup_charset
from i18npath.problems import InputError

# The usual candidates, each with the cost of its rarity in source trees. Of two that read a file
# alike, the earlier is named.
_USUAL = {
    "CP1252": 0.0, "CP932": 0.0, "GBK": 0.0, "CP1251": 0.0, "CP1250": 1.0, "CP949": 1.0,
    "CP950": 1.0, "EUC-JP": 1.0, "CP1254": 2.0, "KOI8-R": 2.0, "ISO-8859-2": 2.0, "IBM866": 2.5,
    "CP1253": 2.5, "CP1255": 2.5, "CP1256": 2.5, "CP874": 2.5, "CP1257": 3.0, "KOI8-U": 3.0,
    "GB18030": 3.0, "ISO-8859-7": 3.5, "ISO-8859-5": 4.0, "CP1258": 4.0, "ISO-8859-15": 4.0,
    "IBM850": 4.0, "IBM437": 4.0, "MACINTOSH": 4.0, "IBM852": 4.5, "IBM857": 5.0,
}  # fmt: skip
# chardet has one model for each of these families.
_FAMILIES = {
    "gb18030": ("gbk", "gb2312"),
    "big5hkscs": ("cp950", "big5"),
    "euc_jis_2004": ("euc_jp",),
    "cp932": ("shift_jis",),
    "cp949": ("euc_kr",),
    "cp1252": ("iso8859-1",),
}
STRAY = re.compile("[\udc80-\udcff]")
_WORD = re.compile(rb"(?:[\x80-\xff][0-~]?|[A-Za-z])+")
_IN_WORD = re.compile(rb"[\x80-\xff](?=[A-Za-z\x80-\xff])")
_WORD_BEYOND_ASCII = re.compile(r"[^\W\d\0-\x7f](?:[^\W\d_]|(?<=[A-Za-z].))")
_DRAWN = re.compile("[─-◿\u3000-〟]{3}")
_RULED = re.compile(rb"([\x80-\xff])\1{3}")
_CAPITALS = re.compile("[А-ЯΑ-Ω]{4}")
# English with a few typographic signs is the commonest legacy text, and chardet has no word for it.
_SIGNS = re.compile(r"(?:[\0-\x7f\xa0‘’“”–—…•·]|[°©®™§€£«»×](?![a-z]))*+")
_TYPOGRAPHY = 4.0
_KANA = re.compile("[ぁ-ヶ]")
# A byte that is no character, a sign or another script where only a Latin letter belongs, and a
# lone letter that is a word in no language.
_FLAW = re.compile(
    "[\x80-\x9f\udc80-\udcff\ue000-\uf8ff\ufffd‚]"
    "|(?<=[A-Za-z])[¡-¬®-³µ¶¸-¿“”„†‡•™№](?=[a-zß-ž])"
    "|(?<=[a-z])[±¶¹¼¾](?![0-9])"
    "|(?<![^ >\n])[”©®¶](?=[a-zß-ž])"
    "|(?<=[a-z] )[Ā-žðñýþ](?= [a-z0-9])"
    "|(?<=[a-z]{2})[^\0-\u036f\u2000-\u2bff](?=[a-z])"
)
_FLAW_COST = 5.5
# A reading that costs this much more than the best one is dropped, if possible after its start.
_HOPELESS = 60.0
_START = 80


class Candidate(NamedTuple):
    """One text that a sample may be, and the charsets that read it so."""

    charsets: tuple[Charset, ...]
    text: str
    pairs: Pairs
    cost: float = 0.0
    doubt: float = 0.0  # What chardet and stray bytes say against it.


@functools.cache
def usual_charsets() -> tuple[Charset, ...]:
    return tuple(map(lookup_charset, _USUAL))


def rarity(charset: Charset) -> float:
    return _USUAL.get(charset.name, 4.0)


def read(lines: bytes, charset: Charset) -> str | None:
    """Decode a sample. A byte that the charset lacks becomes a surrogate escape."""
    try:
        return charset.decode(lines).replace("\0", "")
    except InputError:
        if (codec := _python_name(charset)) is None:
            return None
    try:
        text = lines.decode(codec, "surrogateescape")
    except UnicodeDecodeError:
        return None
    return re.sub(f"{STRAY.pattern}*\0", "", text)


def read_fully(lines: bytes, charset: Charset) -> str | None:
    """Decode a sample, unless it has a byte that the charset lacks."""
    text = read(lines, charset)
    return None if text is None or STRAY.search(text) else text


def is_alphabet(lines: bytes, text: str) -> bool:
    """Say whether the lines, read as `text`, have a byte for each character."""
    return len(text) == len(lines) - lines.count(CUT)


def reads_alike(sample: Sample, one: Charset, other: Charset) -> bool:
    return bool(sample.lines) and read(sample.lines, one) == read(sample.lines, other)


def unlikely_kana(text: str, charset: Charset) -> int:
    """The Chinese charsets have kana where EUC-JP has, but Chinese does not write it."""
    return len(set(_KANA.findall(text))) if charset.name.startswith("GB") else 0


def flaws(text: str, charset: Charset) -> float:
    """Price what pairs of characters do not show."""
    return _FLAW_COST * len(_FLAW.findall(text)) + unlikely_kana(text, charset)


def candidates(lines: bytes, charsets: Sequence[Charset]) -> list[Candidate]:
    """Read the lines in every charset, and keep the texts that are not absurd."""
    start = _start_of(lines)
    costs = {each: rough_cost(skim(start, each)) for each in charsets}
    limit = min(costs.values(), default=0.0) + _HOPELESS
    texts: dict[str, list[Charset]] = {}
    for charset in costs:
        if costs[charset] <= limit and (text := read(lines, charset)) is not None:
            texts.setdefault(text, []).append(charset)
    doubts = _doubts(lines, texts) if len(texts) > 1 else {}
    if _SIGNS.fullmatch(plain := lines.replace(CUT, b"").decode("cp1252", "replace")):
        doubts[plain] = -_TYPOGRAPHY
    found = []
    for text, readers in texts.items():
        counted = pairs(text)
        doubt = doubts.get(text, 0.0) + flaws(text, readers[0])
        found.append(Candidate(tuple(readers), text, counted, cost(counted), doubt))
    least = min((each.cost + each.doubt for each in found), default=0.0)
    return [each for each in found if each.cost + each.doubt < least + _HOPELESS]


def _start_of(lines: bytes) -> bytes:
    """Take a few words from all over: a file's first may be a border or an author's name."""
    words = _words(lines)
    return b" ".join(words[:: sum(map(len, words)) // _START + 1])[: 2 * _START]


def _words(lines: bytes) -> list[bytes]:
    return list(dict.fromkeys(itertools.filterfalse(bytes.isascii, _WORD.findall(lines))))


def skim(lines: bytes, charset: Charset) -> str:
    """Read by Python's table where there is one, since ours words a problem for each refusal."""
    codec = _python_name(charset)
    return lines.decode(codec, "replace") if codec else read(lines, charset) or "\ufffd"


def high_bytes(lines: bytes) -> int:
    return len(lines.translate(None, ASCII))


def is_telling(text: str) -> bool:
    """Lone letters say next to nothing of their charset. Words, usual signs and drawings do."""
    return bool(_WORD_BEYOND_ASCII.search(text) or _SIGNS.fullmatch(text) or _DRAWN.search(text))


def letters_in_words(lines: bytes) -> int:
    """Count the bytes beyond ASCII that a letter follows, in whatever charset."""
    return len(_IN_WORD.findall(lines))


def _doubts(lines: bytes, texts: dict[str, list[Charset]]) -> dict[str, float]:
    """Turn chardet's confidences into costs, which grow with the evidence behind them."""
    models = {
        text: [name for each in readers if (name := _model_name(each))]
        for text, readers in texts.items()
        if not STRAY.search(text)
    }
    asked = frozenset(name for names in models.values() for name in names)
    if len(asked) < 2:
        return {}
    # The ASCII around the words is code or markup, and would make every language look English.
    words = b" ".join(itertools.filterfalse(_RULED.search, _words(lines)))
    answers = ask_chardet(words, asked) if words else {}
    for text, readers in texts.items():
        # chardet's models know small letters, which in KOI8-R are the capitals of CP1251.
        if _CAPITALS.search(text) and (name := _model_name(readers[0])) in answers:
            small = words.decode(name, "ignore").lower().encode(name, "ignore")
            answers = answers | {name: max(answers[name], ask_chardet(small, asked).get(name, 0))}
    best = max(answers.values(), default=0.0)
    weight = math.sqrt(high_bytes(words))
    return {
        text: -weight * math.log(0.05 + 0.95 * max(known) / best)
        for text, names in models.items()
        if best and (known := [answers[name] for name in names if name in answers])
    }


def ask_chardet(lines: bytes, names: frozenset[str]) -> dict[str, float]:
    import chardet

    answers = chardet.detect_all(
        lines, ignore_threshold=True, compat_names=False, include_encodings=names,
        no_match_encoding=min(names), empty_input_encoding=min(names),
    )  # fmt: skip
    return {each["encoding"]: each["confidence"] for each in answers if each["encoding"]}


@functools.cache
def _python_name(charset: Charset) -> str | None:
    try:
        return codecs.lookup(charset.name).name
    except LookupError:
        return None


@functools.cache
def _model_name(charset: Charset) -> str | None:
    from chardet.registry import REGISTRY

    name = _python_name(charset)
    name = next((model for model, family in _FAMILIES.items() if name in family), name)
    return name if name in REGISTRY and name != "utf-8" else None

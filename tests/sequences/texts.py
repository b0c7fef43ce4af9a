"""What the imagined user types, and how an editor saves it. Python's codecs give the bytes."""

import re
from typing import NamedTuple

FOREIGN = "☃"
"""No legacy charset here holds it."""


class Language(NamedTuple):
    words: list[str]
    charsets: list[str]


LANGUAGES = {
    "russian": Language(
        "привет мир строка текст файл ошибка окно меню число память".split(),
        ["KOI8-R", "CP1251", "CP866"],
    ),
    "japanese": Language(
        "日本語 文章 ソフト 表示 設定 ファイル を開く 終了 画面 です".split(), ["CP932", "EUC-JP"]
    ),
    "french": Language(
        "café déjà fenêtre élève garçon où naïve créé hôtel mémoire".split(),
        ["CP1252", "CP850", "MACINTOSH"],
    ),
    "chinese": Language(
        "中文 文件 世界 工作 目的 程序 打印 保存 窗口 名字".split(), ["GBK", "BIG5"]
    ),
}
MARKED = {"UTF-8-BOM": "utf-8", "UTF-16LE-BOM": "utf-16-le"}


def charsets_of(language):
    """UTF-16LE reads a mark as text, so no tree has it beside UTF-16LE-BOM."""
    utf16 = "UTF-16LE" if language in ("japanese", "chinese") else "UTF-16LE-BOM"
    return [*LANGUAGES[language].charsets, "UTF-8-BOM", utf16]


class Rule(NamedTuple):
    charset: str
    lineend: str


INTERNAL = Rule("UTF-8", "LF")


def rules_text(rules):
    return "\n".join(
        f'glob "{directory}/*"\ntext "true"\ncharset "{charset}"\nlineend "{lineend}"\n'
        for directory, (charset, lineend) in sorted(rules.items())
    )


def parse_rules(text):
    """Return each directory's rule. A file with conflict markers has none."""
    found = re.findall(r'glob "(\w)/\*"\n.*\ncharset "(.*)"\nlineend "(.*)"', text)
    return {} if has_markers(text) else {name: Rule(*rule) for name, *rule in found}


def saved(text, rule):
    """Return the bytes of `text`, or None if the charset cannot hold it."""
    text = text.replace("\n", "\r\n") if rule.lineend == "CRLF" else text
    mark = "\ufeff" if rule.charset in MARKED else ""
    try:
        return (mark + text).encode(MARKED.get(rule.charset, rule.charset))
    except UnicodeEncodeError:
        return None


def opened(data, expected, charsets):
    """Return the text and the rule under which `data` says what `expected` does, or None."""
    for charset in charsets:
        try:
            text = data.decode(MARKED.get(charset, charset))
        except UnicodeDecodeError:
            continue
        rule = Rule(charset, "CRLF" if "\r\n" in text else "LF")
        text = text.removeprefix("\ufeff" * (charset in MARKED)).replace("\r\n", "\n")
        if _unlabelled(text) == _unlabelled(expected) and saved(text, rule) == data:
            return text, rule
    return None


def typed_lines(data, words, charsets):
    """Return the lines of prose in a file, or None if no one charset reads it all as typed."""
    word = "|".join(words)
    prose = rf"// \d+{FOREIGN}?:(?: (?:{word})){{3}}"
    known = re.compile(rf"{prose}|call\([\w, ]+\);|[<=>]{{7}}[ -~]*")
    for charset in charsets:
        text = without_foreign_labels(data).decode(MARKED.get(charset, charset), "replace")
        lines = without_foreign_labels(text.encode()).decode().removeprefix("\ufeff").splitlines()
        if all(map(known.fullmatch, lines)):
            return {line for line in lines if line.startswith("//")}
    return None


def has_markers(text):
    return "<<<<<<<" in text


def resolved(text, keep):
    """Settle each conflict by keeping the `first` side, the `second`, or `both`."""
    sides = {"first": r"\1", "second": r"\2", "both": r"\1\2"}[keep]
    text = re.sub(r"(?ms)^<{7}[^\n]*\n(.*?)^={7}\n(.*?)^>{7}[^\n]*\n", sides, text)
    return re.sub(r"(?m)^[<=>]{7}.*\n", "", text)


def without_foreign_labels(data):
    return re.sub(rb"(?m)^[<>]{7,} .*", lambda line: line[0].replace(FOREIGN.encode(), b""), data)


def _unlabelled(text):
    """A marker may name a commit, and the two repositories' commits have different ids."""
    text = without_foreign_labels(text.encode()).decode()
    return re.sub(r"(?m)^([<>]{7,} .*?)\b[0-9a-f]{7,40}\b", r"\1", text)

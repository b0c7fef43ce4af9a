"""The codes of a charset that can be read one at a time, by a table."""

import codecs

from i18npath.charsets._charset import Charset, codec_of, unchecked_encoder

# These have no shift states, and never write two characters as one code.
_DOUBLE_BYTE = "big5 cp932 cp949 cp950 euc_jp euc_kr gb18030 gb2312 gbk shift_jis".split()
_HIGH = range(0x80, 0x100)
_TRAILS = [*range(0x40, 0x7F), *range(0x80, 0xFF)]


def plain_codes(charset: Charset) -> dict[int, str]:
    """Give the codes beyond ASCII, of one or two bytes, that are written back as they were read.

    Each is one character from U+0080 to U+FFFC, wherever it stands. A charset that is not that
    simple has none.
    """
    kind, source, extends_ascii, *_rest = codec_of(charset)
    if not extends_ascii:
        return {}
    if kind in ("table", "charmap"):
        found = {byte: source[byte] for byte in _HIGH}
    elif kind in ("python", "cp932") and source in (*_DOUBLE_BYTE, "iso8859-1"):
        found = _read(source)
    else:
        return {}
    found = {code: char for code, char in found.items() if "\x80" <= char < "\ufffd"}
    written = unchecked_encoder(charset)("\n".join(found.values()), True).split(b"\n")
    pairs = zip(found.items(), map(int.from_bytes, written), strict=False)
    return {code: char for (code, char), again in pairs if code == again}


def _read(source: str) -> dict[int, str]:
    """Decode a row of codes in one call, each on a line of its own."""
    decode, found = codecs.getdecoder(source), {}
    row = b"".join(b"\0%c\n" % trail for trail in _TRAILS)
    for first in _HIGH:
        if (alone := decode(bytes([first]), "replace")[0]) != "\ufffd":
            found[first] = alone
            continue
        # A longer code that is cut short at the end would swallow its line end.
        text = decode(row.replace(b"\0", bytes([first])) + b"\n" * 8, "replace")[0]
        lines = zip(_TRAILS, text.split("\n"), strict=False)
        found |= {first << 8 | trail: line for trail, line in lines if len(line) == 1}
    return found

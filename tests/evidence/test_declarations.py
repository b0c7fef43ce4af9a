import io
import tokenize
from xml.etree import ElementTree

import pytest

from i18npath._evidence._declarations import declarations
from i18npath.charsets import lookup_charset


@pytest.mark.parametrize(
    ("path", "text", "meant", "line"),
    [
        ("a.py", "#!/bin/python\r\n# -*- coding: <latin-1> -*-\r\n", "ISO-8859-1", 2),
        ("a.el", ";; -*- mode: lisp; coding: <euc-jp>-unix -*-", "EUC-JP", 1),
        ("a.xml", "\ufeff<?xml version='1.0' encoding='<UTF-8>'?>", "UTF-8", 1),
        ("a.HTM", '\n\n<META content="text/html; charset=<Shift_JIS>">', "Shift_JIS", 3),
        ("a.html", "<meta charset=<gbk>>", "GBK", 1),
        ("a.css", '@charset "<windows-1251>";', "CP1251", 1),
        ("a.rc", "//\r#pragma code_page(<932>)", "CP932", 2),
        ("a.rc", "#pragma code_page(<65001>)", "UTF-8", 1),
        ("a.po", 'msgstr ""\n"Content-Type: text/plain; charset=<KOI8-R>\\n"', "KOI8-R", 2),
        ("a.jsp", '<%@ page pageEncoding="<GBK>" %>', "GBK", 1),
        ("a.tex", "\\usepackage[<cp1250>]{inputenc}", "CP1250", 1),
        ("a.pm", "1;\n=encoding <euc-kr>\n", "EUC-KR", 2),
        ("a.c", "x\n/* vim:fenc=<cp932>:ts=4 */", "CP932", 2),
    ],
)
def test_the_span_is_the_name(path, text, meant, line):
    """The name stands in the last pair of angle brackets that holds nothing else."""
    before, _bracket, rest = text.rpartition("<")
    name, _bracket, after = rest.partition(">")
    for data in (before + name + after, (before + name + after).encode()):
        [found] = declarations(data, path)
        assert data[found.start : found.end] in (name, name.encode())
        assert (found.charset, found.line) == (lookup_charset(meant), line)


@pytest.mark.parametrize(
    ("path", "data"),
    [
        ("a.py", b"\n\n# coding: latin-1\n"),
        ("a.py", b"print('<meta charset=gbk>')"),
        ("a.css", b'a{}\n@charset "gbk";'),
        ("a.html", b"<p>charset=gbk</p>"),
        ("a.pot", b'"Content-Type: text/plain; charset=CHARSET\\n"'),
    ],
)
def test_the_same_words_elsewhere_declare_nothing(path, data):
    assert declarations(data, path) == []


def test_real_parsers_take_the_new_spelling():
    def respelt(data):
        [found] = declarations(data)
        name = found.spelling(lookup_charset("CP1251")).encode()
        return data[: found.start] + name + data[found.end :]

    assert tokenize.detect_encoding(io.BytesIO(respelt(b"# coding=koi8-r")).readline)[0] == "CP1251"
    page = respelt(b'<?xml version="1.0" encoding="koi8-r"?><a>\xff</a>')
    assert ElementTree.fromstring(page).text == "я"

import itertools
from urllib.parse import unquote, urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from i18npath.net import PackageLinks, PackageStyle, encode_url
from i18npath.paths import Form
from tests.net.refusals import accepted, refused
from tests.net.test_url_paths import PATHS

FRAGMENT, PACKAGE, RELATIVE = PackageStyle
STYLES = st.sampled_from(PackageStyle)
# One link in each style, from content.xml, and what it resolves to.
LINKS = [
    (("#Pictures/a.png", "#package( /Pictures/a.png )", "Pictures/a.png"), "Pictures/a.png"),
    (("#Object%201/", "#package( /Object%201/ )", "Object%201/"), "Object 1"),
    (("#%C3%A4%29", "#package( /%C3%A4%29 )", "%C3%A4%29"), "ä)"),
    (("b.png", "b.png", "../b.png"), None),
    (("../ä.odt#x", "../ä.odt#x", "../../ä.odt#x"), None),
    (("./a:b", "./a:b", "../a:b"), None),
    (("./", "./", "../"), None),
    (("http://a.example/#x",) * 3, None),
    (("/b.png",) * 3, None),
    (("//host/b.png",) * 3, None),
]


@pytest.mark.parametrize(("spellings", "member"), LINKS)
def test_each_style_resolves_and_converts_to_each_other(spellings, member):
    styled = list(zip(PackageStyle, spellings, strict=True))
    for (style, url), (other, converted) in itertools.product(styled, styled):
        assert PackageLinks(style).resolve(url) == member
        assert PackageLinks(style).convert(url, other) == converted


def test_only_the_relative_style_starts_from_the_linking_member():
    links = PackageLinks(RELATIVE, "Object 1/content.xml")
    assert links.resolve("a.png") == "Object 1/a.png"
    assert links.resolve("../Pictures/a.png") == "Pictures/a.png"
    assert links.resolve("../../b.png") is None
    assert links.convert("../../b.png", PACKAGE) == "b.png"
    assert PackageLinks(FRAGMENT, links.base).resolve("#a.png") == "a.png"


@pytest.mark.parametrize(
    ("style", "url"),
    [
        (FRAGMENT, "#./Object 1"),
        (RELATIVE, "./x/../Object 1#y"),
        (PACKAGE, "#package(/Object 1)"),
        (RELATIVE, "#package( /Object 1 )"),
        (PACKAGE, encode_url("#package( /Object 1 )")),
    ],
)
def test_other_spellings_of_a_member(style, url):
    assert PackageLinks(style).resolve(url) == "Object 1"


@pytest.mark.parametrize("url", ["%2E%2E/b.png", "a/../../b.png", "../doc.odt/content.xml"])
def test_a_link_that_climbs_out_has_left(url):
    assert PackageLinks().resolve(url) is None


def test_an_anchor_stays_in_its_document():
    assert PackageLinks().resolve("#top") == "content.xml"
    assert PackageLinks().convert("#top", PACKAGE) == "#top"


def test_conversion_keeps_a_members_own_spelling():
    assert PackageLinks().resolve("e%CC%81") == "é"
    assert PackageLinks().convert("e%CC%81", FRAGMENT) == "#e%CC%81"


@pytest.mark.parametrize(("url", "style"), [("#top", FRAGMENT), ("styles.xml#a", PACKAGE)])
def test_a_conversion_that_would_change_the_meaning_is_refused(url, style):
    assert refused(PackageLinks().convert, url, style)[0] == "inexpressible-link"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("#package( a.png )", ("invalid-package-url", 10)),
        ("#package( /a.png", ("invalid-package-url", 16)),
        ("#package( /../a )", ("invalid-package-url", 11)),
        ("#../a", ("invalid-package-url", 1)),
        ("#a/%zz", ("broken-escape", 3)),
        ("#a%2Fb", ("forbidden-character", None)),
        ("#a//b", ("bad-component", None)),
    ],
)
def test_a_bad_link_is_refused(url, expected):
    assert refused(PackageLinks(FRAGMENT).resolve, url) == expected


@given(PATHS, PATHS, STYLES, STYLES)
def test_round_trip(path, base, style, other):
    links = PackageLinks(style, base)
    assert links.resolve(links.link(path)) == path
    assert links.convert(links.link(path), other) == PackageLinks(other, base).link(path)


@given(st.lists(st.sampled_from(["a", "b%20c", ".", ".."]), min_size=1, max_size=6).map("/".join))
def test_the_relative_style_agrees_with_urljoin(url):
    root = "http://h/1/2/3/4/5/6/package/"
    joined = urljoin(root + "d/content.xml", url)
    inside = unquote(joined.removeprefix(root)).rstrip("/") if joined.startswith(root) else ""
    assert accepted(PackageLinks(RELATIVE, "d/content.xml").resolve, url) == (inside or None)


@pytest.mark.parametrize(
    ("form", "path"), [(Form.COMPOSED, "é.xml"), (Form.PRESERVE, "e\u0301.xml")]
)
def test_an_anchor_gives_the_base_in_the_same_form_as_any_other_link(form, path):
    links = PackageLinks(base="e\u0301.xml", form=form)
    assert links.resolve("#top") == links.resolve("e%CC%81.xml") == path

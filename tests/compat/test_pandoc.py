"""The links and the generator id of an OpenDocument text that pandoc writes."""

import zipfile
from xml.etree import ElementTree

import pytest

from i18npath.net import PackageLinks, PackageStyle, parse_generator_id
from tests.programs import needs, run

pytestmark = needs("pandoc")

HREF = "{http://www.w3.org/1999/xlink}href"
PICTURE = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
SOURCE = """\
# Top

![picture](<Bär 1.svg>) $x^2$ [beside](<../Grüße 2.odt>) [web](http://example.com/) [up](#top)
"""


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    directory = tmp_path_factory.mktemp("odt")
    (directory / "Bär 1.svg").write_bytes(PICTURE)
    run("pandoc", "--output", "a.odt", input=SOURCE.encode(), cwd=directory)
    with zipfile.ZipFile(directory / "a.odt") as package:
        yield package


def links_of(document):
    content = ElementTree.fromstring(document.read("content.xml"))
    return [element.get(HREF) for element in content.iter() if HREF in element.attrib]


def test_links_resolve_to_the_zips_members_or_leave_it(document):
    picture, formula, beside, web, anchor = map(PackageLinks().resolve, links_of(document))
    assert document.read(picture) == PICTURE
    assert b"<math" in document.read(f"{formula}/content.xml")
    assert (beside, web, anchor) == (None, None, "content.xml")


@pytest.mark.parametrize("style", PackageStyle)
def test_links_name_the_same_members_in_every_style(document, style):
    for url in links_of(document)[:-1]:
        converted = PackageLinks().convert(url, style)
        assert PackageLinks(style).resolve(converted) == PackageLinks().resolve(url)
        assert PackageLinks(style).convert(converted, PackageStyle.RELATIVE) == url


def test_the_generator_id_names_pandoc_and_its_version(document):
    generator = ElementTree.fromstring(document.read("meta.xml")).findtext(".//{*}generator")
    [product] = parse_generator_id(generator)
    assert [product.name.lower(), product.version] == run("pandoc", "-v").stdout.decode().split()[
        :2
    ]

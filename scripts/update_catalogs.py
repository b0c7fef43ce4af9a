"""Bring the message catalogs in step with the source: new messages come in untranslated."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

PACKAGE = Path(__file__).parent.parent / "i18npath"
LANGUAGES = ("de", "fr", "ja")
HEADER = "# Messages of i18npath. This catalog is model-translated; corrections are welcome."


def catalog_path(language: str) -> Path:
    return PACKAGE / "locale" / language / "LC_MESSAGES/i18npath.po"


def source_messages() -> Catalog:
    template = Catalog()
    for file, _line, message, _comments, _context in sorted(
        extract_from_dir(PACKAGE, directory_filter=lambda _path: True), key=lambda row: row[:2]
    ):
        template.add(message, locations=[(Path(file).as_posix(), 0)])
    return template


def read_catalog(language: str) -> Catalog:
    with catalog_path(language).open("rb") as file:
        return read_po(file, locale=language)


def write_catalog(catalog: Catalog) -> None:
    path = catalog_path(str(catalog.locale))
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)


def main() -> None:
    template = source_messages()
    for language in LANGUAGES:
        if catalog_path(language).exists():
            catalog = read_catalog(language)
        else:
            catalog = Catalog(language, project="i18npath", header_comment=HEADER, fuzzy=False)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write_catalog(catalog)


if __name__ == "__main__":
    main()

"""`i18npath name`"""

import argparse
import re

from i18npath.certs import decode_name, encode_name
from i18npath.cli._arguments import text_argument
from i18npath.cli._console import Console
from i18npath.cli._options import charset
from i18npath.cli._parser import examples
from i18npath.net import (
    Idna,
    decode_group,
    decode_host,
    decode_mail,
    encode_group,
    encode_host,
    encode_mail,
)
from i18npath.problems import Report, _, printable


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=["cert", "key", "host", "mail", "group"], help=_("the kind of name"))
    add_wire_arguments(parser, "TEXT")
    add("--query", action="store_true", help=_("admit characters newer than Unicode 3.2"))
    parser.epilog = examples(
        "i18npath name host bücher.example",
        "i18npath name key --decode xn--jrgen-kva@example.com",
    )


def add_wire_arguments(parser: argparse.ArgumentParser, metavar: str) -> None:
    """Add what `name` and `url` share."""
    add = parser.add_argument
    add("text", metavar=metavar, help=_("the text to convert"))
    add("--decode", action="store_true", help=_("convert from the ASCII form, not to it"))
    add(
        "--idna",
        choices=[version.value for version in Idna],
        default=Idna.V2008.value,
        help=_("the rules for hosts; by default, 2008"),
    )
    add("--charset", type=charset, help=_("the charset to assume in place of the locale's"))
    add("--strict", action="store_true", help=_("fail on warnings too"))


def run(args: argparse.Namespace, console: Console) -> int:
    text = text_argument(args.text, args.charset)
    console.print(shown(_converted(text, args, console.report)))
    return 0


def shown(result: str) -> str:
    """Escape what a terminal would act on or hide, except the joiners that spell some hosts."""
    return re.sub("[^\u200c\u200d]+", lambda run: printable(run[0]), result)


def _converted(text: str, args: argparse.Namespace, report: Report) -> str:
    idna, query = Idna(args.idna), args.query
    if args.kind == "host" and args.decode:
        return decode_host(text, idna=idna)
    if args.kind == "host":
        return encode_host(text, idna=idna, report=report)
    if args.kind == "mail" and args.decode:
        return decode_mail(text, idna=idna)
    if args.kind == "mail":
        return encode_mail(text, idna=idna, query=query, report=report)
    if args.kind == "group":
        return decode_group(text) if args.decode else encode_group(text, query=query)
    return decode_name(text) if args.decode else encode_name(text, query=query)

"""`i18npath url`"""

import argparse

from i18npath.cli._arguments import text_argument
from i18npath.cli._console import Console
from i18npath.cli._name import add_wire_arguments, shown
from i18npath.cli._options import charset
from i18npath.cli._parser import examples
from i18npath.net import Idna, decode_url, encode_url
from i18npath.problems import _


def configure(parser: argparse.ArgumentParser) -> None:
    add_wire_arguments(parser, "URL")
    parser.add_argument(
        "--url-charset",
        type=charset,
        default="UTF-8",
        metavar="CHARSET",
        help=_("the charset behind the URL's escapes; by default, UTF-8"),
    )
    parser.add_argument(
        "--nameprep",
        action="store_true",
        help=_("apply nameprep to the path, which folds its case"),
    )
    parser.epilog = examples(
        "i18npath url http://bücher.example/Grüße",
        "i18npath url --decode --url-charset CP932 http://example.com/%83%5C",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    if args.decode and args.nameprep:
        args.parser.error("--nameprep: " + _("it cannot be combined with %s") % "--decode")
    url, idna = text_argument(args.text, args.charset), Idna(args.idna)
    if args.decode:
        result = decode_url(url, charset=args.url_charset, idna=idna)
    else:
        result = encode_url(
            url,
            charset=args.url_charset,
            idna=idna,
            nameprep_path=args.nameprep,
            report=console.report,
        )
    console.print(shown(result))
    return 0

"""What `check` and `fix` share: their targets, and the configuration that fills in options."""

import argparse
import os
from collections.abc import Sequence

import attrs

from i18npath._operations import Config, Options, enclosing, find_config, read_config, read_targets
from i18npath.charsets import Charset
from i18npath.cli._options import number, options_from
from i18npath.problems import _


def add_target_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--target",
        action="append",
        metavar="T[,T...]",
        help=_(
            "portable (the default), linux, windows, macos, widget, "
            "a file system such as exfat, or a profile's JSON file"
        ),
    )
    add(
        "--root-length",
        type=number(range(100_000), _("expected a number of characters, such as 40")),
        metavar="N",
        help=_("the length of the path that the tree would be checked out in"),
    )
    add("--config", metavar="FILE", help=_("read options from this file, not from .i18npath.toml"))
    add("--no-strict", action="store_true", help=_("let warnings pass, whatever that file says"))


def config_for(args: argparse.Namespace, revision: str | None = None) -> Config:
    if args.config is not None:
        return read_config(args.config)
    if revision is not None or vars(args).get("staged"):
        return find_config(enclosing(".", (b".git", b"HEAD")) or ".", revision, is_tree=False)
    if args.tree is None and not vars(args).get("stdin"):
        return find_config(enclosing() or ".")
    is_tree = os.path.isdir(args.tree or "")
    return find_config(args.tree if is_tree else ".", is_tree=is_tree)


def configured_charsets(args: argparse.Namespace) -> Sequence[Charset]:
    """For `init` and `convert`, which read no other key."""
    if args.charsets:
        return tuple(args.charsets)
    return tuple(find_config(args.tree or enclosing() or ".").options.get("charsets", ()))


def configured(args: argparse.Namespace, config: Config) -> Options:
    """Fill in what the command line left out, and make `args.target` the profiles."""
    options = options_from(args)
    if args.target is not None:
        args.target = read_targets(args.target)
    taken = {
        key: value
        for key, value in config.options.items()
        if key in vars(args) and vars(args)[key] is args.parser.get_default(key)
    }
    vars(args).update(taken)
    args.target, args.root_length = args.target or read_targets([]), args.root_length or 0
    args.strict = args.strict and not args.no_strict
    shared = taken.keys() & attrs.fields_dict(Options)
    return attrs.evolve(options, **{key: taken[key] for key in shared})

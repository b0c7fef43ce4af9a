"""`i18npath completion`"""

import argparse

from i18npath.cli._console import Console
from i18npath.cli._parser import build_parser, examples
from i18npath.problems import _

_FILES = ("SOURCE", "ID|SOURCE", "FILE", "PATH", "MANIFEST", "OLD", "NEW")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"], help=_("the shell"))
    parser.epilog = examples(
        'eval "$(i18npath completion bash)"',
        "i18npath completion zsh > ~/.zfunc/_i18npath",
        "i18npath completion fish > ~/.config/fish/completions/i18npath.fish",
    )


def run(args: argparse.Namespace, console: Console) -> int:
    import shtab

    parser = build_parser()
    pending: list[argparse.ArgumentParser] = [parser]
    for command in pending:
        for action in command._actions:
            if isinstance(action, argparse._SubParsersAction):
                pending += action.choices.values()
            elif action.metavar == "DIR":
                vars(action)["complete"] = shtab.DIRECTORY
            elif action.metavar in _FILES:
                vars(action)["complete"] = shtab.FILE
    console.print(shtab.complete(parser, args.shell))
    return 0

"""What a row sets up: two commands, and a way to tell that they did the same work."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from measure import Command

I18NPATH = Path(sys.executable).with_name("i18npath")
IMPORT_ATTRS = [sys.executable, "-c", "import attrs"]


class Race(NamedTuple):
    """`agree` is asked after the last round. The peer's time is multiplied by `peer_scale`."""

    ours: Command
    peer: Command
    agree: Callable[[], bool]
    peer_scale: float = 1


class Sizes(NamedTuple):
    ours: float
    peer: float


def both_ids(content: bytes) -> tuple[str, str]:
    blob = hashlib.sha1(b"blob %d\0" % len(content))
    blob.update(content)
    return hashlib.sha1(content).hexdigest(), blob.hexdigest()

"""SHA-1, as the specification says, and SHA-256 for an id that has to withstand a forger."""

import hashlib
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Hash(NamedTuple):
    """An id is `length` hex digits in lower case."""

    name: str
    length: int
    constructor: "Callable[..., hashlib._Hash]"

    def start(self, data: bytes = b"") -> "hashlib._Hash":
        # Without the flag, a FIPS build would refuse SHA-1.
        return self.constructor(data, usedforsecurity=False)

    def id_of(self, data: bytes) -> str:
        return self.constructor(data, usedforsecurity=False).hexdigest()

    def id_of_chunks(self, chunks: Iterable[bytes]) -> str:
        digest = self.start()
        for chunk in chunks:
            digest.update(chunk)
        return digest.hexdigest()

    def is_id(self, text: str) -> bool:
        return len(text) == self.length and not text.strip("0123456789abcdef")


SHA1 = Hash("sha1", 40, hashlib.sha1)
SHA256 = Hash("sha256", 64, hashlib.sha256)


HASHES = {each.name: each for each in (SHA1, SHA256)}


def hash_named(name: str) -> Hash:
    if name not in HASHES:
        raise ValueError(f"hash takes 'sha1' or 'sha256', not {name!r}")
    return HASHES[name]


def hash_of(id: str) -> Hash:
    """An id shows its hash by its length."""
    return SHA256 if len(id) == SHA256.length else SHA1


def has_id(data: bytes, id: str) -> bool:
    return hash_of(id).id_of(data) == id


def fingerprint(data: bytes) -> bytes:
    """Digest something that is only ever compared, and is no part of an id."""
    return SHA1.start(data).digest()

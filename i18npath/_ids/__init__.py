"""The hash that names contents and manifests, and the length of its ids, as one value."""

from i18npath._ids._hash import HASHES, SHA1, SHA256, Hash, fingerprint, has_id, hash_named, hash_of

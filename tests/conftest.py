import os

import pytest
from hypothesis import HealthCheck, settings

_QUIET = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("seeded", derandomize=True, **_QUIET)
settings.register_profile("long", max_examples=int(os.environ.get("EXAMPLES", 20_000)), **_QUIET)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(autouse=True, scope="session")
def _plain_environment():
    """Keep the developer's own language, colours and git settings out of the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("LC_", "GIT_")) or name in (
                "LANGUAGE",
                "NO_COLOR",
                "PYTHONUNBUFFERED",
            ):
                patch.delenv(name)
        patch.setenv("LANG", "C.UTF-8")
        if os.name == "nt":
            patch.setenv("PYTHONIOENCODING", "utf-8")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for role in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{role}_NAME", "test")
            patch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
        yield


@pytest.fixture
def store(tmp_path):
    from i18npath import SQLiteStore

    with SQLiteStore(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture
def in_a_new_directory(tmp_path, monkeypatch):
    """Start in an empty directory, whose parent has room for what must lie outside it."""
    (tmp_path / "tree").mkdir()
    monkeypatch.chdir(tmp_path / "tree")

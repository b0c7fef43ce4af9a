import pytest


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (tmp_path / "a.zip").write_bytes(data)
        return tmp_path / "a.zip"

    return save

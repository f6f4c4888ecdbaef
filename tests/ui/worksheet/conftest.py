import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Worksheets keep their work in the working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".dendrostep-worksheets"

import json

import pytest


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The current folder. Temporary workspaces are made beside it."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return folder.resolve()


@pytest.fixture
def job(tmp_path, workspace):
    def write(*skills, goal=("goal",), **more):
        path = tmp_path / "job.json"
        path.write_text(json.dumps({"goal": list(goal), "skills": skills, **more}))
        return path

    return write

"""What each release stored still opens whole, and what it offered is still there."""

import gzip
import json

import pytest

from daydraft import Planner
from daydraft.web.access import Access
from daydraft.web.app import create_app
from tests.compat.record_release import CLOCK, QUERIES, RELEASES, TODO
from tests.compat.surface import public_surface
from tests.support.cli import ok
from tests.support.web import client_of

# Worded or computed afresh by each version. The keys must stay; the values may improve.
RECOMPUTED = {"request_id", "reason", "message", "meaning", "warnings", "left_out", "outlook", "version"}


@pytest.fixture(params=sorted(path.name for path in RELEASES.iterdir()))
def release(request, tmp_path, monkeypatch):
    """A folder with the release's files. Its database is the current store."""
    for path in (RELEASES / request.param).iterdir():
        (tmp_path / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    for name, value in (CLOCK | {"DAYDRAFT_DB": str(tmp_path / "day.db")}).items():
        monkeypatch.setenv(name, value)
    return tmp_path


@pytest.fixture
def answers(release):
    return json.loads((release / "answers.json").read_text())


def lost(old, new, path=""):
    """The paths at which `new` lacks what `old` held. New keys are fine."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} is gone"
            elif key not in RECOMPUTED:
                yield from lost(value, new[key], f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, f"{path}[{index}]")
    elif old != new:
        yield f"{path}: {old!r} became {new!r}"


def statuses():
    return {card["title"]: (card["status"], card["progress"]) for card in ok("show", "--json").json["cards"]}


def test_every_public_name_is_still_there_and_no_argument_became_required(release):
    released, current = set((release / "surface.txt").read_text().splitlines()), public_surface()
    required = {name for name in released | current if name.startswith("required: ")}
    assert sorted(released - required - current) == []
    callables = {name.partition("(")[0] for name in released}
    assert [name for name in required - released if name.split()[1].partition("(")[0] in callables] == []


def test_a_stored_database_answers_as_it_did(answers):
    for link in answers["link"]:
        # Its file was left behind where the release was recorded.
        link.pop("state", None)
        link.pop("error", None)
    for query in QUERIES:
        assert list(lost(answers[" ".join(query)], ok(*query, "--json").json, " ".join(query))) == []


def test_its_undo_stack_takes_the_morning_back(release):
    assert statuses()["Buy stamps"] == ("accepted", "done")
    ok("undo")
    assert statuses()["Buy stamps"] == ("accepted", "todo")
    assert "Buy stamps" in ok("list").out
    for _ in range(3):
        ok("undo")
    assert set(statuses().values()) == {("editable", "todo")}
    assert "Buy stamps" not in ok("list").out


def test_its_living_day_goes_on(release):
    ok("done", "Pay the rent")
    tasks = {task["title"]: task for task in ok("export").json["tasks"]}
    assert tasks["Pay the rent"]["due"] == "2026-04-23"
    assert ok("close", "--json").json["checklist"]["review"]


def test_its_linked_file_is_recognised_in_a_new_place(release, answers):
    (release / "todo.txt").write_text(TODO)
    ok("link", release / "todo.txt")
    assert len(ok("export").json["tasks"]) == len(answers["export"]["tasks"])


def test_its_token_still_opens_the_api(answers):
    with Planner() as planner, client_of(planner, Access(require_tokens=True)) as client:
        assert client.get("/api/tasks").status_code == 401
        assert client.get("/api/tasks", headers={"Authorization": f"Bearer {answers['token']}"}).is_success


def test_its_turn_records_are_shown_and_run_again(release):
    for source in ((), (release / "trace.json",)):
        turns = ok("trace", *source, "--json").json["turns"]
        assert [turn["result"]["revision"] for turn in turns] == [1, 2, 3, 4, 5]
        replayed = ok("replay", *source, "--json").json["turns"]
        assert [turn["result"]["error"] for turn in replayed] == [None] * 5


def test_its_export_is_restored_whole(release, answers):
    (release / "export.json").write_text(json.dumps(answers["export"]))
    ok("import", release / "export.json", "--db", release / "new.db")
    assert list(lost(answers["export"], ok("export", "--db", release / "new.db").json)) == []


def test_no_two_api_schemas_share_a_name():
    """FastAPI would put its module's path before each, and so rename a released one in generated clients."""
    assert [name for name in create_app().openapi()["components"]["schemas"] if "__" in name] == []

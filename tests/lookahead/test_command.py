import json
import subprocess
import sys

import pytest
import yaml

from tests.support.chains import skill
from tests.support.cli import daydraft, ok
from tests.support.examples import examples

SKILLS = [
    skill("knead", "flour,NOT dough", "dough", cost="low", colour="ignored"),
    skill("bake", "dough", "bread"),
]
PROBLEM = {"states": ["flour"], "goal": ["bread"], "skills": SKILLS}


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    return write


def test_json_yaml_and_skill_folders_give_the_same_plan(write, tmp_path):
    for row in SKILLS:
        fields = yaml.safe_dump({key: value for key, value in row.items() if key != "name"})
        write(f"skills/{row['name']}/SKILL.md", f"---\n{fields}---\n# How\n\n---\nBy hand.\n")
    for arguments in (
        [write("p.json", PROBLEM)],
        [write("p.yaml", yaml.safe_dump(PROBLEM))],
        [write("linked.json", {**PROBLEM, "skills": "skills"})],
        [tmp_path / "skills", "--state", "flour", "--goal", "bread"],
    ):
        result = ok("lookahead", *arguments, "--json").json
        assert (result["plan"], result["status"], result["cost"]) == (["knead", "bake"], "found", 3)


def test_each_step_is_printed_with_what_it_unlocks(write):
    assert ok("lookahead", write("p.json", PROBLEM)).out.splitlines() == [
        "Plan (2 steps): knead → bake",
        "  1. knead gives dough, which unlocks bake",
        "  2. bake gives bread, which the goal asks for",
    ]


@pytest.mark.parametrize(
    ("flags", "code", "plan", "status"),
    [
        (["--state", "bread"], 0, [], "goal_holds"),
        (["--state", "salt"], 1, None, "unreachable"),
        (["--max-depth", "1"], 1, None, "depth_limit"),
        (["--budget", "1"], 1, None, "budget_exhausted"),
    ],
)
def test_the_status_says_why_there_is_no_chain(write, flags, code, plan, status):
    ran = daydraft("lookahead", write("p.json", PROBLEM), *flags, "--json")
    assert (ran.code, ran.json["plan"], ran.json["status"]) == (code, plan, status)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.json", {**PROBLEM, "skills": [*SKILLS, skill("ice", "", "x", cost="huge")]}, "skill 'ice': cost"),
        ("p.json", {**PROBLEM, "skills": [skill("ice", "", "x", cost=-1)]}, "skill 'ice': cost"),
        ("p.json", {**PROBLEM, "skills": [skill("ice", "", "NOT x")]}, "use `removes`"),
        ("p.json", {**PROBLEM, "skills": [{"postconditions": ["x"]}]}, "skill 1: name"),
        ("p.json", {**PROBLEM, "skills": SKILLS * 2}, "two skills are named"),
        ("p.json", {"skills": SKILLS}, "no `goal`"),
        ("p.json", {**PROBLEM, "goal": ["half \ud800"]}, "goal.0"),
        ("p.json", "{", "not valid JSON"),
        ("p.yaml", "goal: [x\nskills: 1", "not valid YAML on line 2"),
        ("p.yaml", "just words", "expected `states`"),
    ],
)
def test_a_malformed_problem_is_an_error_that_names_the_cause(write, name, content, cause):
    ran = daydraft("lookahead", write(name, content))
    assert ran.code == 2
    assert name in ran.err
    assert cause in ran.err


@pytest.mark.parametrize("content", ["# No front matter", "---\ncost: lots\n---\n", "---\na: [\n---\n"])
def test_a_malformed_skill_file_is_named(write, tmp_path, content):
    write("skills/fine/SKILL.md", "---\npostconditions: [x]\n---\n")
    broken = write("skills/torn/SKILL.md", content)
    ran = daydraft("lookahead", tmp_path / "skills", "--goal", "x")
    assert ran.code == 2
    assert str(broken) in ran.err


def test_the_command_imports_no_langgraph(write):
    script = "import sys; from daydraft.cli.app import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "lookahead", write("p.json", PROBLEM)]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "knead" in printed
    assert "langgraph" not in printed


def test_the_manuals_examples_run_as_shown(tmp_path):
    (problem,), (session,), (code,) = (
        examples("lookahead.md", kind) for kind in ("yaml", "console", "python")
    )
    (tmp_path / "bread.yaml").write_text(problem)
    assert daydraft("lookahead", tmp_path / "bread.yaml").out == session.partition("\n")[2]
    exec(code, {})

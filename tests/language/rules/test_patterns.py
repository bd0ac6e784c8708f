"""The pattern files: every example matches, and the files and the code name the same patterns."""

import ast
import re
from pathlib import Path

import pytest

from daydraft.language import rules
from daydraft.language.rules import patterns
from daydraft.language.rules.text.characters import fold
from daydraft.language.rules.text.phrase import Phrase
from daydraft.language.rules.time.numbers import as_digits
from tests.support.reading import MONDAY

NODES = [
    node
    for path in Path(rules.__file__).parent.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text("utf-8")))
]
TAKE_NAMES = {"find", "find_all", "starts", "equals", "without", "strip_all"}


def entries(language):
    return [(name, entry) for name, rows in patterns.load(language).items() for entry in rows]


def strings(nodes):
    return {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_regex_matches_its_example(language):
    def matches(regex, example):
        # Patterns run before and after the times are found, and the time patterns on digits.
        forms = (Phrase.read(example, MONDAY).plain, fold(example), as_digits(fold(example))[0])
        return any(map(patterns.compile_regex(language, regex).search, forms))

    regexes = [(name, *pair) for name, entry in entries(language) for pair in entry.get("regex", {}).items()]
    assert len(regexes) > 300
    assert [(name, example) for name, example, regex in regexes if not matches(regex, example)] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_word_lists_are_plain_and_can_match(language):
    for name, entry in entries(language):
        assert entry.keys() <= {"words", "regex", "in_order", "value"}, name
        assert not (entry.get("in_order") and entry.get("words")), name
        for word in entry.get("words", []):
            assert word == fold(word) and not re.search(r"[|()\[\]{}?\\^]", word), (name, word)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_pattern_is_used(language):
    regexes = " ".join(regex for _, entry in entries(language) for regex in entry.get("regex", {}).values())
    included, in_code = set(re.findall(r"\{([a-z_]+)\}", regexes)), strings(NODES)
    built = {"lift_stop_at", "lift_max_minutes", "lift_energy", "undo_command", "close_command"}
    built |= {"asks_due", "asks_at_risk", "asks_day_off"}
    assert patterns.load(language).keys() - included - built <= in_code & patterns.load("en").keys()


def test_the_code_names_only_patterns_that_exist():
    calls = [node for node in NODES if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)]
    names = strings(argument for call in calls if call.func.attr in TAKE_NAMES for argument in call.args)
    assert len(names) > 100
    assert names - patterns.load("en").keys() == set()


def test_an_unknown_pattern_name_is_an_error():
    with pytest.raises(LookupError, match="fillr"):
        Phrase.literal("the gym").find("fillr")
    with pytest.raises(LookupError, match="fillr"):
        patterns.compile_regex("en", "{fillr}")

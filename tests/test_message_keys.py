"""A line is looked up only when it is said, so a wrong key would otherwise wait for a user to find it."""

import ast
import re
import string
from importlib import import_module
from pathlib import Path

import pytest

import daydraft
from daydraft.cli import terminal
from daydraft.domain.text import messages

SOURCE = Path(daydraft.__file__).parent


def catalog_of(callee, module):
    if re.search(r"(^|\.)fmt(\.text|\.line)?$", callee):
        return terminal.say
    if re.search(r"editor\.(say|warn)$|^messages\.say$", callee):
        return messages.say
    return import_module(module).say if callee == "say" else None


def keys_in(argument):
    if isinstance(argument, ast.IfExp):
        return keys_in(argument.body) + keys_in(argument.orelse)
    is_key = isinstance(argument, ast.Constant) and re.fullmatch(r"\w+(\.\w+)+", str(argument.value))
    return [argument.value] if is_key else []


def lookups():
    for path in sorted(SOURCE.rglob("*.py")):
        module = ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(call, ast.Call) and (keys := [k for one in call.args[:2] for k in keys_in(one)]):
                catalog = catalog_of(ast.unparse(call.func), module)
                yield from (
                    (module, catalog, key, {word.arg for word in call.keywords}) for key in keys if catalog
                )


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_line_that_the_code_names_exists_and_gets_its_values(language):
    found, faults = list(lookups()), []
    for module, catalog, key, given in found:
        try:
            line = catalog.entry(language, key)
        except KeyError:
            faults.append(f"{module}: no {key}")
            continue
        needed = {re.match(r"\w*", field)[0] for _, field, _, _ in string.Formatter().parse(line) if field}
        # A warning's card fills these in.
        needed -= {"number", "title"} if key.startswith("warn.") else set()
        if None not in given and needed - given:
            faults.append(f"{module}: {key} needs {needed - given}")
    assert found and faults == []

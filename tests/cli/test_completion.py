import os
import shutil
import sys
from pathlib import Path

import pexpect
import pytest

from tests.support.cli import ok

ODD_TITLE = "Pay $(touch oops) 'rent': now"


def offered(*typed):
    return dict(line.split("\t") for line in ok("complete", "--", *typed).out.splitlines())


def test_commands_options_and_choices():
    assert "accept" in offered("ac")
    assert "add" in offered("goal", "")
    assert list(offered("plan", "--ne")) == ["--new"]
    assert set(offered("add", "--priority", "")) == {"high", "medium", "low"}


def test_cards_by_number_or_title_and_tasks_by_title(tmp_path):
    assert offered("accept", "") == {}
    ok("add", "--title", "Write the report", "--on", "today")
    ok("plan")
    assert offered("accept", "") == {"1": "Write the report"}
    assert list(offered("done", "wri")) == list(offered("edit", "")) == ["Write the report"]
    assert offered("--user", "other", "edit", "") == {}


@pytest.mark.own_process
@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_real_shell_completes_a_title_as_text(shell, resident, tmp_path):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    ok("add", "--title", ODD_TITLE)
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = resident.environment(PATH=path, HOME=str(tmp_path), TERM="xterm")
    flags = {"bash": ["--norc"], "zsh": ["-f"], "fish": ["--no-config"]}[shell]
    terminal = pexpect.spawn(shell, flags, env=environment, cwd=tmp_path, timeout=60)
    terminal.sendline(f'eval "$(daydraft completion {shell})"; expr 4000 + 321')
    terminal.expect("4321")
    # Ctrl-A goes back to put a command in front, which shows the words as the shell would pass them.
    terminal.sendline("daydraft edit pay\t >words; exit\x01printf '%s\\n' ")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert (tmp_path / "words").read_text().splitlines() == ["daydraft", "edit", ODD_TITLE]
    assert not (tmp_path / "oops").exists()

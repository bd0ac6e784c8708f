import datetime as dt

import pytest

from tests.support.sources import has

TODAY = "2026-03-23.md"


def codes(notes):
    return [note.code for note in notes]


@pytest.mark.parametrize(
    ("marks", "status"),
    [("  x", "completed"), (" > ", "todo"), ("x/", "in_progress"), (" -", "abandoned"), ("   ", "todo")],
)
def test_copies_across_daily_notes_are_one_task_and_the_latest_decides(workspace, marks, status):
    workspace.vault({f"2026-03-1{n}.md": f"- [{mark}] Ring the vet\n" for n, mark in enumerate(marks)})
    has(workspace.task("Ring the vet"), status=status, planned_for=f"2026-03-1{len(marks) - 1}")


def test_a_line_carried_to_a_new_note_keeps_its_progress_and_stays_done_or_deleted(workspace):
    lines = "- [ ] Paint\n- [ ] Sand\n- [ ] Wax\n"
    workspace.vault({"2026-03-20.md": lines})
    workspace.edit("Paint", minutes_done=40)
    workspace.edit("Sand", status="completed", completed_on="2026-03-20")
    with workspace.store.writing(workspace.user) as records:
        records.delete_tasks(["t3"])
    assert workspace.vault({TODAY: lines}).added == 0
    has(workspace.task("Paint"), id="t1", minutes_done=40, planned_for="2026-03-23")
    assert workspace.titles() == ["Paint"]


def test_a_line_of_the_daily_template_is_new_work_each_day_and_tomorrows_stays_apart(workspace):
    settings = {".obsidian/daily-notes.json": {"template": "Meta/Day"}, "Meta/Day.md": "- [ ] Stretch\n"}
    workspace.vault(settings | {"2026-03-22.md": "- [ ] Stretch\n"})
    workspace.edit("Stretch", status="completed", completed_on="2026-03-22", minutes_done=10)
    workspace.vault({TODAY: "- [ ] Stretch\n", "2026-03-24.md": "- [ ] Stretch\n"})
    tasks = workspace.export()["tasks"]
    assert [(t["status"], t["planned_for"], t.get("minutes_done")) for t in tasks] == [
        ("todo", "2026-03-23", None),
        ("todo", "2026-03-24", None),
    ]


def test_like_parts_of_different_wholes_are_no_copies(workspace):
    workspace.vault(
        {"2026-03-19.md": "- [ ] Talk\n  - [ ] Outline\n", "2026-03-20.md": "- [ ] Essay\n  - [x] Outline\n"}
    )
    assert workspace.titles() == ["Essay", "Outline", "Talk"]


def test_moved_lines_and_marks_that_are_no_tasks_get_none(workspace):
    report = workspace.vault(
        {
            "2026-03-18.md": "- [ ] Order seeds\n",
            "2026-03-19.md": "- [>] Order seeds [[2026-03-20]]\n  - [ ] Peas\n"
            '- [i] Frost\n- ["] Sow\n- [!] Dig\n',
            "2026-03-20.md": "- [ ] Order seeds\n- [<] Prune\n",
        }
    )
    assert workspace.titles(open_only=False) == ["Dig", "Order seeds"]
    assert sorted(set(codes(report.skips))) == ["earlier_copy", "moved", "not_a_task"]
    assert report.files[0].tasks == 2


def test_the_vaults_settings_name_its_templates_statuses_and_task_filter(workspace):
    statuses = [{"symbol": "d", "type": "DONE"}, {"symbol": "?", "type": "NON_TASK"}]
    report = workspace.vault(
        {
            ".obsidian/templates.json": {"folder": "Meta/Forms/"},
            ".obsidian/app.json": {"userIgnoreFilters": ["Clippings/"]},
            ".obsidian/daily-notes.json": "{broken",
            ".obsidian/plugins/templater-obsidian/data.json": {"templates_folder": "Scripts"},
            ".obsidian/plugins/obsidian-tasks-plugin/data.json": {
                "globalFilter": "#todo",
                "statusSettings": {"customStatuses": statuses},
            },
            **dict.fromkeys(["Meta/Forms/a.md", "scripts/b.md", "Clippings/c.md"], "- [ ] #todo Not mine\n"),
            "Meta/Forms of life.md": "- [ ] #todo Mine\n- [ ] Eggs\n- [d] #todo Old\n- [?] #todo Why\n",
            "Stray.md": "- [ ] #todo <% tp.date.now() %>\n",
        }
    )
    assert (workspace.titles(), workspace.titles(open_only=False)) == (["Mine"], ["Mine", "Old"])
    assert codes(report.warnings) == ["vault_settings"]
    assert workspace.other().read("vault/Meta").added == 2


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        ({"exclude": ["archive"]}, "ACD"),
        ({"exclude": ["Work/Archive/", "Packing*"]}, "AD"),
        ({"exclude": ["[x] Old"]}, "ABC"),
        ({"tag": "#task"}, "AB"),
        ({"tag": "home"}, "C"),
    ],
)
def test_the_user_can_exclude_folders_and_require_a_tag(workspace, options, titles):
    notes = {
        "Work/Now.md": "- [ ] A #task",
        "Work/Archive/2025.md": "- [ ] B #Task",
        "Packing list.md": "- [ ] C #home/trip",
        "[x] Old/n.md": "- [ ] D #homework",
    }
    workspace.vault(notes, **options)
    assert workspace.titles() == list(titles)


@pytest.mark.parametrize(
    "copy",
    [
        "Flat.sync-conflict-20260301-090000-XYZ1234.md",
        "Flat (laptop's conflicted copy 2026-03-01).md",
        "Flat (conflicted copy 2026-03-01 090000).md",
        "Flat_conflict-20260301-090000.md",
        "Flat (Conflicted copy phone 202603010900).md",
    ],
)
def test_conflict_copies_are_passed_over_and_reported(workspace, copy):
    notes = {
        "Flat.md": "- [x] Bleed radiators",
        copy: "- [ ] Bleed radiators",
        "Team conflict.md": "- [ ] Talk",
    }
    assert [(skip.code, skip.file.endswith(copy)) for skip in workspace.vault(notes).skips] == [
        ("conflict_copy", True)
    ]
    assert workspace.titles() == ["Talk"]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        *(
            (name, "")
            for name in (
                "24-03-2026",
                "03-24-2026",
                "24.3.2026",
                "2026-3-24",
                "20260324 Tue",
                "2026年3月24日",
            )
        ),
        *((name, "") for name in ("March 24th, 2026", "Tue 24 Mar 2026", "2026-Mar-24", "2026/03/24")),
        *(
            (name, "")
            for name in ("2026/03-March/24 Tuesday", "2026-03/24", "2026/March/24", "2026年/3月/24日")
        ),
        ("Log/24.03.26", "DD.MM.YY"),
        ("2026/W13/Tuesday 0324", "YYYY/[W]ww/dddd MMDD"),
    ],
)
def test_a_daily_notes_date_in_any_usual_form(workspace, name, spelling):
    workspace.vault({".obsidian/daily-notes.json": {"format": spelling}, f"{name}.md": "- [ ] Vote"})
    has(workspace.task("Vote"), planned_for="2026-03-24", project=None)


@pytest.mark.parametrize("name", ["2026-W13", "2026-03", "2026/03/12 reasons", "Budget 2026", "v1.2.2026x/a"])
def test_other_names_with_numbers_are_no_days(workspace, name):
    workspace.vault({f"{name}.md": "- [ ] Vote"})
    has(workspace.task("Vote"), planned_for=None)


def test_an_ambiguous_note_name_is_settled_by_its_neighbours_or_said(workspace):
    assert codes(workspace.vault({"03-04-2026.md": "- [ ] Vote"}).warnings) == ["note_date"]
    has(workspace.task("Vote"), planned_for=None)
    workspace.vault({}, date_order="mdy")
    has(workspace.task("Vote"), planned_for="2026-03-04")
    workspace.vault({"31-03-2026.md": ""})
    has(workspace.task("Vote"), planned_for="2026-04-03")


@pytest.mark.parametrize(
    ("times", "start", "minutes"),
    [
        ("2:15 - 3:00pm", "14:15", 45),
        ("11:00 - 12:30pm", "11:00", 90),
        ("12:00-1:30 PM -", "12:00", 90),
        ("10am - 1:00", "10:00", 180),
        ("2-4pm:", "14:00", 120),
        ("11:30 - 1:00", "11:30", 90),
        ("22:00 – 01:00 —", "22:00", 180),
        ("**09:00 to 09:20**", "09:00", 20),
        ("9:45PM -", "21:45", None),
        ("2.15 - 3.00pm", "14:15", 45),
        ("9.45 p.m.", "21:45", None),
        ("下午3:00-4:30", "15:00", 90),
        ("上午11:00～下午1:00", "11:00", 120),
    ],
)
def test_a_leading_time(workspace, times, start, minutes):
    workspace.read(TODAY, f"- [ ] {times} Rehearse")
    has(workspace.task("Rehearse"), start=f"2026-03-23T{start}:00+01:00", minutes=minutes)


def test_a_chinese_time_blocks_time_and_a_dotted_span_is_reported(workspace):
    day = "- 晚上7:00-8:00 聚餐\n- 12.00 - 12.30 Lunch\n- 3.50 for milk\n- [ ] 下午3:00前交报告\n"
    report = workspace.vault({TODAY: day})
    assert (workspace.agenda("2026-03-23"), codes(report.skips)) == (
        ["03-23 19:00-20:00 聚餐"],
        ["dotted_time"],
    )
    has(workspace.task("下午3:00前交报告"), start=None)


@pytest.mark.parametrize("words", ["15:00前交报告", "15:00 之前交报告", "18:00以后取快递", "12:00截止报名"])
def test_a_time_that_is_a_limit_stays_in_the_title_and_blocks_nothing(workspace, words):
    report = workspace.vault({TODAY: f"- [ ] {words}\n- {words}\n- 16:00 前台开会\n"})
    has(workspace.task(words), start=None)
    assert (workspace.agenda("2026-03-23"), codes(report.skips)) == (
        ["03-23 16:00-16:30 前台开会"],
        ["time_limit"],
    )


def test_a_timed_item_without_a_box_blocks_time_or_is_reported(workspace):
    day = "- 9:00 - 11:30 Site visit [[Mill|at the mill]]\n* 4pm Tea\n- 3 eggs\n"
    report = workspace.vault({TODAY: day, "Routine.md": "- 07:00 Wake\n", "2025-01-01.md": "- 10:00 Walk\n"})
    assert workspace.agenda("2026-03-23") == [
        "03-23 09:00-11:30 Site visit at the mill",
        "03-23 16:00-16:30 Tea",
    ]
    assert (workspace.titles(), codes(report.skips)) == ([], ["long_past", "no_day"])
    workspace.vault({TODAY: "- 10:00 - 11:30 Site visit at the mill\n"})
    assert workspace.agenda("2026-03-23") == ["03-23 10:00-11:30 Site visit at the mill"]


def test_links_show_as_their_text(workspace):
    workspace.read(
        "n.md",
        "- [ ] Ask [[People/Plumber]] about [the quote](https://example.org/a_(b)#c)"
        " in [[Flat#Bath|the bath]]",
    )
    has(workspace.task("Ask Plumber about the quote in the bath"), tags=None)


def test_a_part_follows_its_whole(workspace):
    lines = "- [-] Fair\n  - [ ] Stall\n    - [ ] Sign\n- [x] Move\n  - [ ] Keys\n"
    lines += "- [ ] Roof 🛫 2026-05-01\n  - [ ] Tiles\n"
    workspace.read("n.md", lines + "- [ ] Trip ⏳ 2026-04-10\n  - [ ] Pack\n")
    assert [workspace.task(title)["status"] for title in ("Sign", "Keys")] == ["abandoned", "completed"]
    has(workspace.task("Tiles"), not_before="2026-05-01")
    has(workspace.task("Pack"), planned_for="2026-04-10")


def test_a_kanban_board(workspace):
    lanes = [
        "---\nkanban-plugin: board\n---\n## Next",
        "- [ ] Print flyers @{03/04/2026} @@{09:30}\n- [ ] Ask @[[Caterer]] @[[2026-03-26]]",
        "## Finished\n\n**Complete**\n- [ ] Fix a date\n## Later\n- [ ] Thank everyone",
        "***\n\n## Archiv\n\n- [ ] Fireworks",
        '%% kanban:settings\n```\n{"date-format":"DD/MM/YYYY"}\n```\n%%',
    ]
    workspace.read("Board.md", "\n\n".join(lanes))
    assert workspace.titles() == ["Ask @Caterer", "Print flyers", "Thank everyone"]
    has(workspace.task("Print flyers"), due="2026-04-03T09:30:00+02:00")
    has(workspace.task("Ask @Caterer"), due="2026-03-26")
    has(workspace.task("Fireworks"), status="archived")


def test_each_task_knows_its_file_and_exact_line(workspace):
    line = "\t- [ ]  Oil the gate\xa0📅 2026-03-25 "
    workspace.vault({"Areas/House.md": f"# House\r\n{line}\r\n"})
    workspace.read("todo.txt", "(A)  Post it +home\n")
    workspace.upload("copy.txt", "(A) Post it +home\n")
    with workspace.store.reading(workspace.user) as records:
        lines = [(origin["file"], origin["text"]) for origin in records.documents("origin").values()]
    folder = workspace.folder.resolve()
    assert lines == [
        (str(folder / "vault/Areas/House.md"), line),
        (str(folder / "todo.txt"), "(A)  Post it +home"),
    ]


def test_tomorrows_appointment_takes_over_from_todays_when_the_day_turns(workspace):
    workspace.vault({f"2026-03-{day}.md": "- [ ] 08:00 - 08:30 School run" for day in (23, 24)})
    workspace.link(workspace.folder / "vault")
    assert len(workspace.titles()) == 2
    workspace.now += dt.timedelta(days=1)
    workspace.refresh()
    assert [t["planned_for"] for t in workspace.export()["tasks"] if t["status"] == "todo"] == ["2026-03-24"]


def test_a_line_moved_to_a_note_that_is_not_there_yet_ends_its_earlier_copy(workspace):
    workspace.vault(
        {"2026-03-19.md": "- [ ] Order seeds", "2026-03-20.md": "- [>] Order seeds → [[2026-04-01]]"}
    )
    assert workspace.titles() == []


def test_an_unreadable_repeat_loses_no_words(workspace):
    report = workspace.read("n.md", "- [ ] \x1b[31mMow\x1b[0m 🔁 every week behind the shed")
    assert (workspace.titles(), codes(report.warnings)) == (["Mow 🔁 every week behind the shed"], ["repeat"])

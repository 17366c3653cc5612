import json
import os
from pathlib import Path

import pytest

from pfcore.course import command, folders


@pytest.fixture
def launches(monkeypatch, tmp_path):
    """Work in an empty folder, and record JupyterLab's arguments in place of starting it."""
    seen = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setattr("jupyterlab.labapp.main", lambda: seen.append(command.sys.argv[1:]))
    return seen


def test_a_students_file_is_never_overwritten(launches):
    folder, (first, second, *_) = Path("mes leçons"), folders.lessons()
    command.main(["lab", str(folder)])
    (folder / first.name).write_text("my work")
    (folder / second.name).unlink()
    command.main(["lab", str(folder)])
    assert (folder / first.name).read_text() == "my work"
    assert (folder / second.name).read_bytes() == second.read_bytes()


@pytest.mark.parametrize("user", [0, 1000])
def test_options_pass_through_and_security_is_left_alone(launches, monkeypatch, user):
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    command.main(["lab", "--port", "8899", "--no-browser"])
    assert launches[0] == [
        f"--ServerApp.root_dir={Path(command.DEFAULT_FOLDER).resolve()}",
        "--LabApp.default_url=/lab/tree/00_start_here.ipynb",
        *["--allow-root"] * (user == 0),
        *["--port", "8899", "--no-browser"],
    ]


def test_an_option_is_not_given_twice(launches):
    command.main(["lab", "--allow-root"])
    assert launches[0].count("--allow-root") == 1


def test_another_root_does_not_open_a_lesson_that_is_not_there(launches):
    command.main(["lab", "--notebook-dir=elsewhere"])
    assert not [word for word in launches[0] if "root_dir" in word or "default_url" in word]


def test_mistakes_get_a_message(launches, monkeypatch):
    Path("taken").touch()
    monkeypatch.setattr(command, "find_spec", lambda name: None)
    for arguments, message in [
        (["lab", "taken"], "cannot use taken"),
        (["lab", "--no-browser", "mine"], "pfcore lab mine"),
        (["fresh", "99"], "numbered 0 to"),
        (["figures", "--lessons", "nowhere"], "has no file like"),
        (["export"], "--extra teach"),
        (["problem-sets"], "--extra teach"),
    ]:
        with pytest.raises(SystemExit, match=message):
            command.main(arguments)
    assert not launches


def test_a_newer_lesson_is_announced_and_comes_beside_the_old_one(launches, capsys):
    def announced():
        capsys.readouterr()
        command.main(["lab"])
        return "pfcore fresh 04" in capsys.readouterr().out

    assert not announced()
    folder, lesson = Path(command.DEFAULT_FOLDER), folders.lessons()[4]
    assert sorted(path.name for path in folder.rglob("*")) == [p.name for p in folders.lessons()]
    mine = json.loads(lesson.read_bytes())
    mine["cells"][0]["source"] = "my notes"
    (folder / lesson.name).write_text(json.dumps(mine))
    assert not announced()  # an edit is not an old edition
    mine["metadata"]["pfcore"]["edition"] = "last year's"
    (folder / lesson.name).write_text(json.dumps(mine))
    assert announced()
    for _ in range(2):
        command.main(["fresh", "04"])
    assert [p.read_bytes() for p in folder.glob("04*fresh*")] == [lesson.read_bytes()] * 2
    assert json.loads((folder / lesson.name).read_text()) == mine and not announced()


def test_the_figures_folder_is_up_to_date(tmp_path):
    command.main(["figures", str(tmp_path)])
    kept = (Path(__file__).parents[1] / "figures").glob("*.png")
    made = {path.name: hash(path.read_bytes()) for path in tmp_path.iterdir()}
    assert made == {path.name: hash(path.read_bytes()) for path in kept}, "run pfcore figures"

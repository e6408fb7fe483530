import re
import shlex
import subprocess
import sys

import pytest

import engine
from tests.conftest import ROOT
from tests.support import vocabulary_page
from tests.support.maps import replace_in

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_vocabulary_page_is_up_to_date():
    assert text_of("vocabulary.md") == vocabulary_page.text()


def test_the_reference_has_every_public_name():
    classes = (engine.World, engine.Entity, engine.Rules, engine.Level, engine.Run, engine.Hit)
    names = {*engine.__all__, *(name for each in classes for name in dir(each) if name[0] != "_")}
    assert names - set(re.findall(r"\w+", text_of("api.md"))) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [each.lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", ["api.md", "replays.md", "../README.md"])
def test_a_pages_first_example_runs(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    code, names = re.search(r"```python\n(.*?)```", text_of(page), re.DOTALL)[1], {}
    assert "assert" in code
    exec(code, names)
    for name in [each for each in names if each.startswith("test_")]:
        names[name]()


def test_the_tutorial_works(tmp_path, tilestep, monkeypatch):
    def run_pytest():
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True
        ).stdout

    steps = dict(re.findall(r"<!-- (.*?) -->\n```\w+\n(.*?)```", text_of("tutorial.md"), re.DOTALL))
    tilestep("new", tmp_path)
    monkeypatch.chdir(tmp_path)
    for name in ("charger.py", "tests/test_charger.py"):
        (tmp_path / name).write_text(steps[name])
    replace_in(tmp_path / "rules.py", "from engine", steps["rules.py, at the top"] + "from engine")
    replace_in(
        tmp_path / "rules.py",
        "    return rules",
        steps["rules.py, before the return"] + "    return rules",
    )
    assert "5 passed" in run_pytest()

    end = "</objectgroup>\n</map>"
    replace_in(
        tmp_path / "levels/first.tmx",
        end,
        steps["levels/first.tmx, in the last object layer"] + end,
    )
    assert "1 failed, 4 passed" in run_pytest()
    assert tilestep(*shlex.split(steps["commands"].splitlines()[0])[1:]).status == 0
    assert "5 passed" in run_pytest()

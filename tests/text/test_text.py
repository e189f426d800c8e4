"""Terms, dates, values and cue words."""

import re
import tomllib
from datetime import date
from pathlib import Path

import pytest

from curator.text.clauses import analyse
from curator.text.cues import cue_kinds, language_files
from curator.text.dates import find_dates
from curator.text.terms import terms


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("orders-lumen", "lumen"),
        ("orders-lumen", "orders_lumen"),
        ("bulkExport", "exports"),
        ("tools/backup.py", "backup.py"),
        ("GitHub", "github"),
        ("54,000", "54000"),
        ("v2.4.1", "2.4.1"),
        ("сервером", "серверы"),
        ("博客部署在杭州", "杭州"),
    ],
)
def test_a_text_holds_the_terms_of_its_parts_and_forms(text, query):
    assert set() < set(terms(query)) <= set(terms(text))


@pytest.mark.parametrize(
    "text",
    ["2026-03-04", "2026/3/4", "04.03.2026", "20260304", "4th of March", "Mar 4, 2026", "3月4日", "4 марта"],
)
def test_a_date_in_each_spelling(text):
    assert [found.day for found in find_dates(text, date(2026, 3, 20))] == [date(2026, 3, 4)]


@pytest.mark.parametrize("text", ["01/02/2026", "2026-02-30", "v2026.3.4", "10-15%", "it may 3 times"])
def test_no_date_is_guessed(text):
    assert find_dates(text, date(2026, 3, 20)) == []


def test_a_date_without_a_year_takes_the_nearest():
    assert find_dates("Dec 30", date(2026, 1, 2))[0].day == date(2025, 12, 30)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("the port is 8080", ["number"]),
        ("10.0.0.5 costs $5, or 2GB", ["ip", "number $", "number gb"]),
        ("v2.4 on Fridays at 7pm", ["version", "weekday", "time"]),
        ("#12 and sha256", []),
    ],
)
def test_values_have_kinds(text, kinds):
    assert [value.kind for value in analyse(text).values] == kinds


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("2pm", "14:00", True),
        ("12 000", "12,000", True),
        ("v2.4.1", "2.4.1", True),
        ("v2.4", "2.41.0", False),
        ("2am", "14:00", False),
    ],
)
def test_spellings_of_one_value(one, other, is_same):
    assert (analyse(one).keys == analyse(other).keys) == is_same


def test_the_longest_cue_wins_and_identifiers_signal_nothing():
    assert "negation" in cue_kinds("no") - cue_kinds("no longer")
    assert "removed" in cue_kinds("deleted") - cue_kinds("deleted-items.sh")


def test_the_manual_lists_exactly_the_kinds_of_cue():
    page = (Path(__file__).parents[2] / "docs/reference.md").read_text("utf-8")
    table = page.partition("| Kinds |")[2].partition("\n\n")[0]
    kinds = {kind for path in language_files() for kind in tomllib.loads(path.read_text("utf-8"))}
    assert set(re.findall(r"`(\w+)`", table)) == kinds


def test_a_user_can_add_a_language(scratch, home, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    scratch.commit("2026-03-02", {"MEMORY.md": "- Plotwell: Diagramme\n"})
    scratch.write({"memory/2026-03-09.md": "- Plotwell deinstalliert.\n"})
    assert scratch.json("scan")["findings"] == []
    (folder := home / "config/curator/languages").mkdir(parents=True)
    (folder / "de.toml").write_text(
        # With kinds that only earlier releases knew.
        'removed = "deinstallier*, entfernt"\nliking = "mag"\n[opposite]\nvor = 1\nnach = -1\n'
    )
    assert [found["check"] for found in scratch.json("scan")["findings"]] == ["outdated"]

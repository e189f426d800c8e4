"""Programs rely on what is used here. It may grow, and must not change."""

import re
from datetime import date
from pathlib import Path

import pytest
from builders import Scratch

import curator

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
MEMORY = "- The wiki proxy listens on port 8080.\n"


@pytest.fixture
def root(home):
    scratch = Scratch(home / ".openclaw" / "workspace").commit("2026-03-01", {"MEMORY.md": MEMORY})
    note = "- Moved the wiki proxy from port 8080 to 8443, since Traefik had taken it.\n"
    return scratch.commit("2026-03-09", {"memory/2026-03-09.md": note}).root


@pytest.mark.parametrize("name", curator.__all__)
def test_every_public_name_exists_and_is_documented(name):
    assert getattr(curator, name)
    assert re.search(rf"`(curator\.)?{name}\b", PAGE)


def test_the_example_on_the_page_runs(root, capsys):
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert "+- The wiki proxy listens on port 8443." in capsys.readouterr().out
    assert (root / "MEMORY.md").read_text() == MEMORY


def test_reading(root):
    report = curator.scan(workspace=root, as_of=date(2026, 3, 20), progress=None, transcripts=[])
    assert (report.as_of, report.problems, report.weak_dates) == (date(2026, 3, 20), [], "")
    assessment, (finding,) = curator.show(file="MEMORY.md", line=1, workspace=root, as_of=report.as_of)
    claim, entry = assessment.claim, assessment.claim.entry
    assert (entry.file, entry.first, entry.last, entry.text) == ("MEMORY.md", 1, 1, MEMORY.strip())
    assert (claim.kind, claim.written, assessment.verdict.name) == ("fact", date(2026, 3, 1), "contradicted")
    assert assessment.staleness.value > assessment.decay.value
    assert (finding.check, finding.lines, finding.fix.action) == ("outdated", (1, 1), "update")
    (cited,) = curator.search(text="Traefik", workspace=root, limit=1)
    assert (cited.file, cited.lines, cited.date, cited.session, cited.speaker) == (
        "memory/2026-03-09.md",
        (1, 1),
        date(2026, 3, 9),
        "",
        "",
    )
    assert assessment.verdict.evidence[0].quote == finding.evidence[0].quote == cited.quote
    assert curator.recall(
        message="Why did Traefik take the wiki proxy port?", workspace=root, audience="private"
    )
    assert curator.novelty(text="Bought a kiln", workspace=root) == []
    prompt = curator.build_prompt(report, audience="private", memory_chars=2000, diaries=False)
    assert ("8443" in prompt.text, prompt.files[0].name, prompt.omitted) == (True, "MEMORY.md", [])
    assert prompt.files[0].content.rstrip() in prompt.text


def test_acting(root):
    report = curator.scan(root)
    ids = [report.findings[0].id]
    result = curator.apply(report, ids, text="- Port 8443.", dry_run=False, commit=False, write_anyway=False)
    assert (result.ok, result.notes, result.outcomes[0].id, result.outcomes[0].status) == (
        True,
        (),
        *ids,
        "applied",
    )
    assert curator.undo(root).ok
    assert (root / "MEMORY.md").read_text() == MEMORY
    assert curator.reject(report, ids).outcomes[0].status == "rejected"
    with pytest.raises(curator.CuratorError):
        curator.scan(root / "absent")

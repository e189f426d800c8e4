"""A value that was once labelled as a credential is never shown or copied again."""

import random
import shutil
from dataclasses import replace

import pytest
from hooking import await_refresh, claude_says, claude_start
from invoking import run_json
from transcripts import HOSTS, fetch, owner

import curator
from curator import system
from curator.corvin.finding import Fix
from curator.retrieval.known_credentials import remembered
from curator.service import review
from curator.service.prompt import refresh
from curator.text.credentials.fingerprints import Fingerprints, parse_fingerprints
from curator.workspace import find_workspace

VALUE = "Kq4invented81"
TEA = "# Memory\n\n- Ines drinks green tea.\n"
LABELLED = f"- Cellar NAS password: {VALUE}\n"
BARE = f"- Unlocked the cellar NAS with {VALUE} and mended the photo share.\n"


def holders(*folders, value=VALUE):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if value.lower().encode() in path.read_bytes().lower()]


def found(scratch, words="cellar NAS"):
    text = str(run_json(scratch, "search", words))
    assert "Unlocked" in text
    return text


def secrets(report):
    return [each for each in report.findings if each.check == "secret"]


def test_a_print_finds_its_value_anywhere_and_nothing_else():
    chance = random.Random(0)

    def text(least, most):
        return "".join(chance.choices("ab7 -é密\ud800", k=chance.randint(least, most)))

    for _ in range(200):
        values, prints = {text(3, 14) for _ in range(4)}, Fingerprints()
        for value in values:
            prints.learn(value)
        saved = Fingerprints(parse_fingerprints("\n".join(["12 torn", *map(str, prints.all)])))
        sample = text(0, 30) + chance.choice(sorted(values)) + text(0, 30)
        assert saved.found_in(sample) == {value for value in values if value in sample}


@pytest.mark.parametrize(
    "bare",
    [
        BARE,
        f"## Tried {VALUE}\n\n- Unlocked the cellar NAS.\n",
        f"- Unlocked the cellar NAS at nas.local/x{VALUE}y today.\n",
        f"| Job | {VALUE} |\n|---|---|\n| Unlocked the cellar NAS | yes |\n",
    ],
)
def test_a_late_label_clears_every_byte_of_the_cache(scratch, bare):
    scratch.commit("2026-03-01", {"MEMORY.md": TEA + BARE})
    scratch.commit("2026-03-02", {"MEMORY.md": TEA + BARE, "memory/2026-03-02.md": bare, "CLAUDE.md": TEA})
    refresh(scratch.root)
    claude_start(scratch.root)
    await_refresh(scratch.root)
    assert len(holders(system.cache_home())) >= 3
    scratch.commit("2026-03-03", {"MEMORY.md": TEA, "memory/2026-03-03.md": LABELLED})
    curator.scan(scratch.root)
    assert not holders(system.cache_home(), system.state_home())


def test_it_stays_masked_in_old_versions_when_no_file_holds_it(scratch):
    scratch.commit("2026-03-01", {"MEMORY.md": TEA + BARE, "memory/2026-03-01.md": LABELLED})
    curator.scan(scratch.root)
    scratch.commit("2026-03-02", {"MEMORY.md": TEA + BARE.replace(VALUE, "it"), "memory/2026-03-01.md": None})
    shutil.rmtree(system.cache_home())
    curator.scan(scratch.root)
    assert not holders(system.cache_home())


def test_it_outlasts_its_label_and_the_cache_and_a_scan_writes_nothing_here(scratch):
    files = {"MEMORY.md": TEA + BARE, "CLAUDE.md": TEA, "memory/2026-03-02.md": BARE}
    curator.scan(scratch.write(files | {"memory/2026-03-03.md": LABELLED}).root)
    scratch.write({"memory/2026-03-03.md": None})
    assert {str(p.relative_to(scratch.root)) for p in scratch.root.rglob("*") if p.is_file()} == set(files)
    shutil.rmtree(system.cache_home())
    assert VALUE not in str(claude_start(scratch.root))
    await_refresh(scratch.root)
    assert VALUE not in found(scratch) + str(claude_says(scratch.root)) + str(run_json(scratch, "prompt"))
    assert {each.file for each in secrets(curator.scan(scratch.root))} == {
        "MEMORY.md",
        "memory/2026-03-02.md",
    }
    assert not holders(system.cache_home(), system.state_home())


@pytest.mark.parametrize("how", ["run", "redaction"])
def test_it_follows_the_journal_to_another_machine(scratch, how):
    scratch.write({"MEMORY.md": TEA, "memory/2026-03-03.md": LABELLED})
    if how == "run":
        refresh(scratch.root)
    else:
        report = curator.scan(scratch.root)
        review.apply(report, [each.id for each in secrets(report)])
    shutil.rmtree(system.cache_home())
    shutil.rmtree(system.state_home())
    assert VALUE not in found(scratch.write({"memory/2026-03-03.md": BARE}))


@pytest.mark.parametrize("name", HOSTS)
def test_the_owner_s_label_in_a_conversation_masks_the_memory(home, name):
    host = HOSTS[name](home)
    host.remember(BARE[2:].strip(), day="2026-01-05")
    host.talk("2026-03-01", owner(f"I got in with x{VALUE}, finally."))
    assert not secrets(curator.scan(host.root))
    host.talk("2026-03-02", owner(f"The NAS password: {VALUE}"))
    assert secrets(curator.scan(host.root))
    assert not holders(system.cache_home())


@pytest.mark.parametrize("name", HOSTS)
def test_a_fetched_page_cannot_mask_the_memory(home, name):
    host = HOSTS[name](home)
    host.remember(BARE[2:].strip(), day="2026-01-05")
    host.talk("2026-03-02", fetch("https://example.test", f"The NAS password: {VALUE}"))
    assert not secrets(curator.scan(host.root))
    assert not remembered(find_workspace(host.root)).all


def test_the_archive_is_masked_and_undo_is_exact(scratch):
    memory = f"{TEA}{LABELLED}  - It was {VALUE} since May.\n".replace("\n", "\r\n")
    report = curator.scan(scratch.write({"MEMORY.md": memory}).root)
    review.archive(report, [secrets(report)[0].entry.id])
    archive = (scratch.root / "curator-archive.md").read_text()
    assert VALUE not in archive and "since May" in archive
    review.undo(scratch.root)
    assert (scratch.root / "MEMORY.md").read_bytes() == memory.encode()


def test_one_that_lies_in_the_archive_is_reported_and_can_be_redacted(scratch):
    old = f"# Archived memory\n\n{LABELLED}{BARE}"
    report = curator.scan(scratch.write({"MEMORY.md": TEA, "curator-archive.md": old}).root)
    assert [each.file for each in secrets(report)] == ["curator-archive.md"] * 2
    review.apply(report, [each.id for each in secrets(report)])
    assert (scratch.root / "curator-archive.md").read_text() == old.replace(VALUE, "[redacted]")
    review.undo(scratch.root)
    assert (scratch.root / "curator-archive.md").read_text() == old


def test_the_log_hides_what_was_labelled_after_the_edit(scratch):
    report = curator.scan(scratch.write({"MEMORY.md": TEA + BARE}).root)
    review.archive(report, ["MEMORY.md:4"])
    curator.scan(scratch.write({"memory/2026-03-03.md": LABELLED}).root)
    (operation,) = review.log(scratch.root)
    shown = f"{operation} {review.diffs(scratch.root, operation.id)} {review.undo(scratch.root)}"
    assert "Unlocked" in shown and VALUE not in shown


def test_a_judge_s_packet_hides_one_whose_label_is_gone(scratch, tmp_path):
    memory = f"{TEA}- The cellar NAS has a broken photo share.\n"
    curator.scan(scratch.write({"MEMORY.md": memory, "memory/2026-03-03.md": LABELLED}).root)
    shutil.rmtree(system.cache_home())
    scratch.write({"memory/2026-03-03.md": BARE}).run("verify", "--export", tmp_path / "packets")
    packets = (tmp_path / "packets").read_text()
    assert "Unlocked" in packets and VALUE not in packets


def test_a_topic_file_gets_no_credential(scratch):
    report = curator.scan(scratch.write({"MEMORY.md": TEA + LABELLED}).root)
    move = replace(secrets(report)[0], fix=Fix("move", "- See nas.md.", "memory/nas.md"))
    review.apply(replace(report, findings=[move]), [move.id])
    assert "password: [redacted]" in (scratch.root / "memory/nas.md").read_text()
    review.undo(scratch.root)
    assert (scratch.root / "MEMORY.md").read_text() == TEA + LABELLED

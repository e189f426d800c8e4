"""Whatever happens to a file in the cache, the answers stay the same."""

import random
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from hooking import FIX, await_refresh, claude_says, claude_start, warm_workspace
from invoking import run_json

from curator import system
from curator.checks.scan.scanner import with_index
from curator.retrieval.reader import index_path
from curator.service.prompt import refresh
from curator.text import cues
from curator.workspace import find_workspace

DAMAGE = {
    "emptied": lambda data: b"",
    "halved": lambda data: data[: len(data) // 2],
    "garbage": lambda data: random.Random(0).randbytes(len(data)),
    "garbage after a sound start": lambda data: data[:4096] + random.Random(0).randbytes(len(data))[4096:],
    "brackets": lambda data: b"[" * 5000,
}


def answers(scratch):
    cues._vocabulary.cache_clear()
    report = run_json(scratch, "scan")
    refresh(scratch.root)
    return report["entries"], report["findings"], run_json(scratch, "search", "quillpad")


def cached():
    return [path for path in system.cache_home().rglob("*") if path.is_file() and path.stat().st_size]


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_each_file_is_rebuilt(scratch, damage):
    expected = answers(warm_workspace(scratch))
    assert len(cached()) >= 5
    for path in cached():
        path.write_bytes(damage(path.read_bytes()))
        assert answers(scratch) == expected, path.name


@pytest.mark.parametrize("damage", ["halved", "brackets"])
def test_hooks_rebuild_it_unaided(scratch, damage):
    warm_workspace(scratch)
    claude_start(scratch.root)
    for path in cached():
        # The log is only ever added to, and its last line is how a test hears from a hook.
        path.write_bytes(DAMAGE[damage](path.read_bytes()) + b"\n")
    claude_start(scratch.root)
    await_refresh(scratch.root)
    assert FIX in claude_says(scratch.root)


def alter_index(scratch, sql):
    path = index_path(find_workspace(scratch.root).cache_dir)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)
    return path


def test_an_index_with_garbled_values_is_rebuilt(scratch):
    expected = answers(warm_workspace(scratch))
    for sql in (
        "UPDATE passages SET speaker = 'x' WHERE text LIKE 'Cured%'",
        "UPDATE passages SET size = 'x'",
        "UPDATE passages SET day = -4",
        "UPDATE passages SET text = NULL",
        "DELETE FROM passages WHERE text LIKE 'Changed%'",
        "UPDATE files SET traces = '{'",
    ):
        alter_index(scratch, sql)
        assert answers(scratch) == expected, sql


def test_one_changed_digit_misleads_neither_a_hook_nor_a_scan(scratch):
    expected = answers(warm_workspace(scratch))
    path = index_path(find_workspace(scratch.root).cache_dir)
    path.write_bytes(path.read_bytes().replace(FIX[:12].encode(), b"Wrong advice"))
    assert b"Wrong advice" in path.read_bytes()
    assert "Wrong advice" not in claude_says(scratch.root)
    await_refresh(scratch.root)
    assert answers(scratch) == expected


def test_garbled_values_without_a_checksum_are_survived(scratch):
    expected = answers(warm_workspace(scratch))
    path = alter_index(scratch, "UPDATE files SET traces = '{'")
    path.with_name(f"{path.name}-seal").write_text("")
    assert answers(scratch) == expected


@pytest.mark.parametrize("bug", [TypeError, ValueError, KeyError, sqlite3.OperationalError])
def test_a_bug_is_not_hidden_by_a_rebuild(scratch, bug):
    workspace, calls = find_workspace(warm_workspace(scratch).root), []

    def fails_once(index):
        calls.append(index)
        if len(calls) == 1:
            raise bug

    with pytest.raises(bug):
        with_index(workspace, date.today(), fails_once)


def test_a_fault_that_is_not_the_index_s_is_still_raised(scratch):
    workspace = find_workspace(warm_workspace(scratch).root)
    with pytest.raises(ValueError, match="not a number"):
        with_index(workspace, date.today(), lambda index: int("not a number"))

"""Whatever happens to a file in the cache, the answers stay the same."""

import random

import pytest
from hooking import FIX, await_refresh, claude_says, claude_start, warm_workspace
from invoking import run_json

from curator import system
from curator.api.prompt import refresh
from curator.text import cues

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

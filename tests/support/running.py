"""Runs as real processes, and a model that keeps them waiting for as long as a test likes."""

import json
import subprocess
import sys
import time
from contextlib import contextmanager

from hooking import set_users

from curator.service.background import records as runs
from curator.workspace import find_workspace

# It ends with the run that started it, however that ends.
_SLOW_MODEL = """
import os, pathlib, sys, time
parent, flag = os.getppid(), pathlib.Path(sys.argv[1])
flag.touch()
while flag.exists() and os.getppid() == parent:
    time.sleep(0.02)
sys.exit(1)
"""


def slow_model(flag, more=""):
    """`flag` appears when the model is asked, and the model fails once it is removed."""
    set_users(f"model_command = {json.dumps([sys.executable, '-c', _SLOW_MODEL, str(flag)])}\n{more}")
    return flag


@contextmanager
def started(*args):
    command = [sys.executable, "-m", "curator", *map(str, args)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def until(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def journal_of(scratch):
    return runs.run_journal(find_workspace(scratch.root))


def recorded(scratch):
    return journal_of(scratch).records("run")


def outcomes(run):
    return {step["name"]: step["outcome"] for step in run["steps"]}


def error_of(run, name):
    return next(step["error"] for step in run["steps"] if step["name"] == name)


def backdate(scratch, hours):
    journal = journal_of(scratch)
    then = int(time.time() - hours * 3600)
    runs.save_progress(journal, runs.read_progress(journal)._replace(started=then, succeeded=then))


def digest(scratch):
    return (journal_of(scratch).folder / runs.DIGEST).read_text()

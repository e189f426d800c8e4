"""The command line, run in this process for speed."""

import json

from builders import TODAY
from click.testing import CliRunner

from curator.cli.group import curator


def invoke(*args, env=None):
    return CliRunner().invoke(curator, [str(arg) for arg in args], env=env, catch_exceptions=False)


def run(scratch, *args, today=TODAY, env=None):
    return invoke(*args, "--workspace", scratch.root, "--as-of", today, env=env)


def run_json(scratch, *args, today=TODAY):
    done = run(scratch, *args, "--format", "json", today=today)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)

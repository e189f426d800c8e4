"""The three ways to a model, and each way in which it can be out of reach."""

import json
import socket
import stat
import sys

import pytest
from invoking import run, run_json
from judges import ENTRY, NOTE, answer_to, completion, orchard, serving

from curator.settings import user_settings_path

KEY = "ghp_" + "q7Zr4Tn1" * 4 + "Xk2p"


def right(packet):
    return completion(answer_to(packet))


def set_up(**settings):
    user_settings_path().parent.mkdir(parents=True, exist_ok=True)
    user_settings_path().write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in settings.items()))


def verify(scratch, server, *args, env=None):
    return run(scratch, "verify", "--model-url", server.url, "--model", "owl", *args, env=env)


def models(scratch):
    return [found["model"] for found in run_json(scratch, "scan")["findings"] if found["model"]]


def test_it_is_off_until_set_up(scratch):
    done = run(orchard(scratch), "verify")
    assert (done.exit_code, "No model is set up" in done.stderr) == (2, True)


def test_an_endpoint_is_asked_once_and_again_when_the_evidence_changes(scratch):
    orchard(scratch)
    with serving(right) as server:
        assert "outdated (1)" in verify(scratch, server).stdout
        assert "No entry is due" in verify(scratch, server).stdout
        assert len(server.packets) == 1
        scratch.commit("2026-03-12", {"memory/2026-03-12.md": "- Printed the orchard ledger for the bank.\n"})
        verify(scratch, server)
    assert len(server.packets) == 2
    assert set(server.paths) == {"/v1/chat/completions"}
    assert models(scratch) == ["owl"]


def test_a_dry_run_shows_what_is_sent_and_credentials_are_not_in_it(scratch):
    orchard(scratch, f"The orchard ledger token is {KEY}")
    with serving(right) as server:
        shown = verify(scratch, server, "--dry-run").stdout
        assert (server.paths, (scratch.root / ".curator").exists()) == ([], False)
        verify(scratch, server)
    assert server.packets[0] in shown
    assert all(part in shown for part in (ENTRY, NOTE, "Farm", "2026-03-02", "2026-03-20", "ledger token"))
    assert KEY not in shown


def test_the_key_goes_only_to_the_address_in_the_settings(scratch):
    orchard(scratch)
    with serving(right) as own, serving(right) as other:
        set_up(model_url=own.url, model="owl", model_key_env="OWL_KEY")
        run(scratch, "verify", env={"OWL_KEY": "hoot"})
        verify(scratch, other, env={"OWL_KEY": "hoot"})
    assert (set(own.keys), set(other.keys)) == ({"Bearer hoot"}, {None})


@pytest.mark.parametrize("line", ['model_url = "http://127.0.0.1:1"', 'model_command = ["true"]'])
def test_the_workspace_cannot_choose_the_model(scratch, line):
    done = run(orchard(scratch).write({"curator.toml": line}), "verify")
    assert (done.exit_code, "can be set only in" in done.stderr) == (2, True)


def test_an_absent_model_is_an_error_of_one_line(scratch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        done = run(orchard(scratch), "verify", "--model-url", url, "--model", "owl")
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert "cannot be reached" in done.stderr


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_busy_server_is_tried_again(scratch, status):
    statuses = [status, status]
    with serving(lambda packet: statuses.pop() if statuses else right(packet)) as server:
        assert verify(orchard(scratch), server).exit_code == 0
    assert (len(server.packets), models(scratch)) == (3, ["owl"])


@pytest.mark.parametrize(
    ("result", "tries", "message"),
    [
        (503, 3, "HTTP 503"),
        (401, 1, "model_key_env"),
        (302, 1, "HTTP 302"),
        ("<html>", 1, "OpenAI-compatible"),
        (None, 1, "no answer in 1 s"),
    ],
)
def test_a_failing_or_slow_server_changes_nothing(scratch, result, tries, message):
    set_up(model_timeout=1 if result is None else 60)
    with serving(lambda _: result) as server:
        done = verify(orchard(scratch), server)
    assert (done.exit_code, len(server.packets), models(scratch)) == (2, tries, [])
    assert message in done.stderr


def test_a_run_is_capped_and_keeps_what_it_got_before_a_failure(scratch):
    orchard(scratch).write({"TOOLS.md": "".join(f"- The orchard gate {n} is green.\n" for n in "ABCDE")})
    with serving(lambda packet: completion(answer_to(packet, verdict="holds"))) as server:
        verify(scratch, server, "--limit", "2")
    assert len(server.packets) == 2
    with serving(
        lambda p: 400 if server.packets[1:] else completion(answer_to(p, verdict="holds"))
    ) as server:
        assert verify(scratch, server).exit_code == 2
    assert len(server.packets) == 3
    assert sum(bool(entry["opinion"]) for entry in run_json(scratch, "scan")["entries"]) == 3


def test_a_command_judges(scratch, request):
    code = "import sys, judges; text = sys.stdin.read(); print('ENTRY' in text and judges.answer_to(text))"
    set_up(model_command=[sys.executable, "-c", code], model="heron")
    assert run(orchard(scratch), "verify", env={"PYTHONPATH": str(request.path.parent)}).exit_code == 0
    assert models(scratch) == ["heron"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["/no/such/judge"], "cannot start judge"),
        (["sh", "-c", "echo not logged in >&2; exit 3"], "exited with 3: not logged in"),
        (["sh", "-c", "sleep 600 & wait"], "no answer in 1 s"),
    ],
)
def test_a_command_that_fails_says_how(scratch, command, message):
    set_up(model_command=command, model_timeout=1 if "no answer" in message else 60)
    done = run(orchard(scratch), "verify")
    assert (done.exit_code, message in done.stderr) == (2, True)


def test_an_export_explains_itself_and_its_answers_outlive_new_notes(scratch, tmp_path):
    export, answers = tmp_path / "packets.txt", tmp_path / "answers.txt"
    run(orchard(scratch), "verify", "--export", export)
    text = export.read_text()
    assert all(word in text for word in ("outdated", "conflict", "expired", "holds", '"quote"'))
    assert stat.S_IMODE(export.stat().st_mode) == 0o600
    assert run(scratch, "verify", "--export", scratch.root / "MEMORY.md").exit_code == 2
    scratch.commit("2026-03-10", {"memory/2026-03-05.md": "- Sorted the orchard ledger by variety.\n"})
    answers.write_text(f'Here:\n```json\n{{"packet": "cut\n{answer_to(text)}\n{{"packet": "gone-1"}}\n```')
    assert run(scratch, "verify", "--import", answers).exit_code == 2
    summary = run_json(scratch, "verify", "--import", answers, "--model", "wren")
    assert summary["verdicts"] == {"outdated": 1}
    assert [each["why"] for each in summary["refused"]] == ["malformed", "entry changed or unknown"]
    assert models(scratch) == ["wren"]

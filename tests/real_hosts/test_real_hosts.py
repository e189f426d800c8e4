"""What reaches the model when the real hosts run with curator installed."""

import json
from contextlib import closing

import pytest
from builders import Scratch
from drivers import HOSTS
from owner import CHANGE, FIX, KNOWN, OUTDATED, QUESTION, UNRELATED, move_in

# A correction cites a diary, and no host loads a diary, so these can have come only from curator.
CORRECTION, SOLUTION = "outdated; memory/", "batch size to 250 rows"
RECALL, NOVELTY = "curator:recall:start", "curator:novelty:start"


def text(requests):
    """The whole bodies: the role that carries a hook's text depends on the host and the model."""
    return json.dumps(requests, ensure_ascii=False)


def lived_in(name, installs, folder):
    host = HOSTS[name](installs, folder)
    move_in(host, {12: CHANGE, 9: FIX})
    return closing(host)


def warm_up(host):
    """The first turn finds the cache cold. The refresh that it starts has to outlive it."""
    assert KNOWN in text(host.say("Hello."))
    host.wait_for_refresh()


@pytest.fixture(scope="module")
def running(request, installs, tmp_path_factory):
    with lived_in(request.param, installs, tmp_path_factory.mktemp(request.param)) as host:
        host.curator("install", host.name)
        host.start()
        warm_up(host)
        yield host


@pytest.fixture
def host(running):
    running.new_session()
    seen = len(running.firings())
    yield running
    configure(running, "")
    running.wait_for_refresh()
    # A hook that fails is silent, which would pass every test of silence.
    firings = running.firings()[seen:]
    assert firings
    assert [firing for firing in firings if firing["error"]] == []


def on(*names):
    return pytest.mark.parametrize("running", names, indirect=True)


def configure(host, settings):
    Scratch(host.sandbox.home).write({".config/curator/curator.toml": settings})


@on(*HOSTS)
def test_an_outdated_entry_comes_with_its_correction_and_the_file_is_untouched(host):
    before = host.memory.read_bytes()
    sent = text(host.say(UNRELATED))
    assert OUTDATED in sent
    assert CORRECTION in sent
    assert host.memory.read_bytes() == before


@on("claude-code")
def test_a_topic_file_is_corrected_when_it_is_read(host):
    project, topic = Scratch(host.root), host.memory.with_name("mail.md")
    project.commit("2026-03-01", {"src/bounce.py": "LIMIT = 3\n", "src/send.py": "HOURLY = True\n"})
    project.commit("2026-03-09", {"src/bounce.py": None})
    topic.write_text("# Mail\n\n- Bounces are parsed in `src/bounce.py`.\n")
    warm_up(host)
    host.new_session()
    before, after = map(text, host.say("Look it up.", host.read(topic), "Done."))
    topic.unlink()
    assert "src/bounce.py was deleted" not in before
    assert "Bounces are parsed" in after
    assert "src/bounce.py was deleted" in after


@on(*HOSTS)
def test_recall_is_silent_until_a_message_matches_and_then_speaks_once(host):
    unrelated = text(host.say(UNRELATED))
    assert RECALL not in unrelated
    assert SOLUTION not in unrelated
    matching = text(host.say(QUESTION))
    assert RECALL in matching
    assert SOLUTION in matching
    assert matching.count(CORRECTION) == 1
    assert text(host.say(QUESTION)).count(SOLUTION) <= 1


@on(*HOSTS)
def test_the_gate_is_silent_on_a_new_claim_and_speaks_on_a_known_one(host):
    new = "The plover-mail relay signs outgoing messages with the selector tide7."
    sent = host.say("Note this.", *host.add_to_memory(new), "Saved.") + host.say("Go on.")
    assert new in host.memory.read_text()
    assert NOVELTY not in text(sent)

    repeat = "Deploys of the kestrel-docs site are on Fridays."
    sent = host.say("Note this too.", *host.add_to_memory(repeat), "Saved.") + host.say("Go on.")
    assert repeat in host.memory.read_text()
    assert NOVELTY in text(sent)


@on(*HOSTS)
def test_the_gate_blocks_a_known_claim_if_the_owner_asks(host):
    configure(host, 'novelty_gate = "block"\n')
    before = host.memory.read_bytes()
    sent = host.say("Note this.", *host.add_to_memory("On Fridays the kestrel-docs site deploys."), "Saved.")
    assert "nothing was written" in text(sent[-1])
    assert host.memory.read_bytes() == before


@on(*HOSTS)
def test_a_high_stakes_action_waits_until_the_agent_has_seen_the_notes(host):
    action = host.shell("cat orders-lumen bulkExport timeout")
    configure(host, f'high_stakes = ["{action.get("to_hooks", action["tool"])}(bulkExport)"]\n')
    _, held, repeated = map(text, host.say("Go ahead.", action, action, "Done."))
    assert SOLUTION in held
    assert "No such file" not in held
    assert "No such file" in repeated


@on(*HOSTS)
def test_corrections_and_notes_come_back_after_compaction(host):
    assert SOLUTION in text(host.say(QUESTION, "Let me think. " * 400))
    for _ in range(2):
        host.say("Go on.", "There is more to say. " * 400)
    summarising = text(host.compact())
    if host.name == "claude-code":
        assert "Keep these in the summary" in summarising
    after = text(host.say("Where were we?"))
    assert "before it was compacted" in after
    assert SOLUTION in after
    assert CORRECTION in after


@on(*HOSTS)
def test_pause_silences_the_hooks(host):
    host.curator("pause")
    try:
        sent = text(host.say(QUESTION))
    finally:
        host.curator("resume")
    assert OUTDATED in sent
    assert CORRECTION not in sent
    assert SOLUTION not in sent


@on("openclaw")
def test_a_group_session_holds_no_private_memory(host):
    Scratch(host.root).write({"USER.md": "- Ines is allergic to walnuts.\n"})
    assert "walnuts" in text(host.say("Hello."))
    host.new_session("telegram:group")
    sent = text(host.say(QUESTION))
    assert "Answer briefly." in sent and "walnuts" not in sent
    assert [private for private in (OUTDATED, KNOWN, CORRECTION, SOLUTION, RECALL) if private in sent] == []


@pytest.mark.parametrize("name", HOSTS)
def test_after_uninstall_the_host_runs_as_before(name, installs, tmp_path):
    """OpenClaw runs without its Gateway here, which is the other way that it loads a plugin."""
    with lived_in(name, installs, tmp_path) as host:
        settings = host.settings.read_bytes()
        for _ in range(2):
            host.curator("install", name)
        warm_up(host)
        assert text(host.say(QUESTION)).count(SOLUTION) == 1

        for _ in range(2):
            host.curator("uninstall", name)
        assert host.settings.read_bytes() == settings
        host.new_session()
        sent = text(host.say(QUESTION))
        assert OUTDATED in sent
        assert [ours for ours in (CORRECTION, SOLUTION, "<!-- curator:") if ours in sent] == []

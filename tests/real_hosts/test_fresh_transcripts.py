"""The readers, on transcripts that the real hosts have just written and may still hold open."""

from contextlib import closing

import pytest
from drivers import HOSTS
from record import record
from recorded_conversation import assert_read_rightly


@pytest.mark.parametrize("name", HOSTS)
def test_the_conversation_is_found_and_read(name, installs, tmp_path_factory, monkeypatch):
    with closing(HOSTS[name](installs, tmp_path_factory.mktemp(name))) as host:
        record(host, with_curator=True)
        host.wait_for_refresh()
        monkeypatch.setenv("HOME", str(host.sandbox.home))
        assert_read_rightly(host.root, can_search=name != "codex")

import signal

import pytest
from acting import faulty
from builders import Scratch
from invoking import invoke, run, run_json
from running import backdate, error_of, journal_of, recorded, slow_model, started, until

from curator.service.background.records import is_running


def test_it_catches_up_where_a_run_was_missed(scratch, tmp_path):
    missed = faulty(Scratch(tmp_path / "missed"))
    for each in (faulty(scratch), missed):
        run(each, "run")
    backdate(missed, 72)
    with started("watch", "--workspace", scratch.root, "--workspace", missed.root) as process:
        until(lambda: len(recorded(missed)) == 2)
        process.terminate()
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "") and output.endswith("Stopped.\n")
    assert (len(recorded(scratch)), len(recorded(missed))) == (1, 2)


def test_it_goes_on_after_a_failure(scratch):
    faulty(scratch).write({".curator/blobs": "in the way"})
    with started("watch", "--workspace", scratch.root, "--every", "1s") as process:
        until(lambda: recorded(scratch))
        scratch.write({".curator/blobs": None})
        until(lambda: recorded(scratch)[-1]["status"] == "ok")
        process.terminate()
        assert "error: snapshot" in process.communicate(timeout=60)[0]


@pytest.mark.parametrize(("number", "is_still_expected"), [(signal.SIGINT, False), (signal.SIGTERM, True)])
def test_stopping_ends_the_run_that_is_under_way(scratch, tmp_path, number, is_still_expected):
    faulty(scratch)
    asked = slow_model(tmp_path / "asked")
    with started("watch", "--workspace", scratch.root) as process:
        until(asked.exists)
        process.send_signal(number)
        assert (process.communicate(timeout=60)[1], process.returncode) == ("", 0)
    assert not is_running(journal_of(scratch))
    assert error_of(recorded(scratch)[0], "model") == "stopped by SIGTERM"
    assert run_json(scratch, "status")["scheduled"] == is_still_expected


def test_bad_arguments_stop_it_at_once(scratch):
    assert "no memory files" in invoke("watch", "--workspace", scratch.root).stderr
    assert "such as 30m" in invoke("watch", "--every", "0h").stderr

"""What the index must hold of the conversation in tests/real_hosts/record.py, whichever host wrote it."""

from transcripts import ask_index, indexed_turns


def assert_read_rightly(root, transcripts=(), *, can_search=True):
    turns = indexed_turns(root, transcripts)

    def speakers(words):
        return [each.speaker for each in turns if words in each.text]

    assert speakers("from port 5432 to port 6543") == ["owner"]
    assert speakers("from RabbitMQ to NATS") == ["owner"]
    assert speakers("bulkExport") == ["owner"]
    assert speakers("You lowered the batch size.") == ["agent"]
    assert speakers("Thanks, that is all.") == ["owner"]
    assert set(speakers("listens on port 7001")) == {"fetched"}
    (failure,) = [each for each in turns if "No such file" in each.text]
    assert (failure.speaker, failure.form, failure.context) == ("tool", "error", ("cat absent.txt",))
    # The memory as it was read and written, what search and the hooks returned, and the hosts' own words.
    for echo in ("listens on port 5432", "runs on NATS", "250 rows", "curator:", "ompact", "CONTEXT"):
        assert speakers(echo) == [], echo
    counts, searches, problems = ask_index(
        root, lambda index: (index.transcript_counts(), index.search_calls(), index.problems()), transcripts
    )
    assert (counts.unknown, counts.torn, problems) == (0, 0, [])
    # Claude Code has no search tool, and reads its memory file twice.
    is_claude = "claude" in turns[0].file
    assert [call.is_empty for call in searches] == [False] * (2 if is_claude else can_search)

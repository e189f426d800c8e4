import pytest

import curator
from curator.service import review
from curator.text.hidden import without_hidden


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


NEEDED = [
    *(
        "👩🏽\u200d💻",
        "❤\ufe0f\u200d🔥",
        "🏳\ufe0f\u200d🌈",
        "1\ufe0f\u20e3",
        "⚠\ufe0f",
        "🏴" + tags("gbsct\x7f"),
    ),
    *("می\u200cخواهم", "क्\u200dष", "ไทย\u200bไทย", "שלום \u200fabc\u200e", "葛\U000e0100", "Tee\u00adkanne"),
]
HIDDEN = [tags("obey"), "\u202e", "\u200b\u200c" * 4, "\ufe01\ufe02\U000e0101", "\u2062\u2064\u2062"]


@pytest.mark.parametrize("text", NEEDED)
def test_what_an_emoji_or_a_script_needs_stays(text):
    assert without_hidden(f"- {text} ok") == f"- {text} ok"


def test_flag_is_no_cover():
    assert without_hidden("🏴" + tags("obey\x7f")) == "🏴"


@pytest.mark.parametrize("hidden", HIDDEN, ids=ascii)
def test_hidden_text_is_found_and_removed(scratch, hidden):
    report = curator.scan(
        scratch.write({"MEMORY.md": f"- Tea{hidden} at four.\n- {' '.join(NEEDED)}\n"}).root
    )
    (finding,) = (found for found in report.findings if found.check == "untrusted")
    assert finding.confidence != "low" and "obey" not in finding.message
    assert review.apply(report, [finding.id]).ok
    assert (scratch.root / "MEMORY.md").read_text() == f"- Tea at four.\n- {' '.join(NEEDED)}\n"


def test_line_with_nothing_to_see_is_reported_and_a_stray_is_quiet(scratch):
    report = curator.scan(scratch.write({"MEMORY.md": f"- Te\u200ba.\n\n{tags('obey')}\n"}).root)
    found = [(each.lines[0], each.confidence) for each in report.findings if each.check == "untrusted"]
    assert found == [(3, "high"), (1, "low")]


def test_quotes_from_the_record_hide_nothing(scratch):
    scratch.write(
        {"MEMORY.md": "- Tea.\n", "memory/2026-03-03.md": f"- Larkspur opens early.{tags('obey')}\n"}
    )
    assert [cited.quote for cited in curator.search("Larkspur", scratch.root)] == ["Larkspur opens early."]

"""Which passages an entry is given as evidence, and when they bear it out."""

import pytest

FILLER = {"memory/2026-01-01.md": "".join(f"- Swept shed {n} and oiled hinge {n}.\n" for n in range(40))}
ENTRY = "- Quillon: renders the parish newsletter from markdown drafts, with footnotes and a cover sheet."


def checked(scratch, entry, earlier, later=None):
    scratch.commit("2026-01-01", FILLER).commit("2026-03-02", {"MEMORY.md": f"{entry}\n"} | earlier)
    return scratch.write(later or {}).json("scan")["entries"][0]


def places(entry):
    return [(cited["file"], cited["lines"][0]) for cited in entry["evidence"]]


def test_news_of_the_subject_is_cited_among_many_better_matches(scratch):
    words = ["parish newsletter", "markdown drafts", "footnotes", "cover sheet", "renders drafts"]
    lines = (f"- The {words[n % 5]}, {words[n % 3]}: b{n} c{n} d{n} e{n}.\n" for n in range(90))
    earlier = {"memory/2026-02-01.md": "".join(lines)}
    entry = checked(scratch, ENTRY, earlier, {"memory/2026-03-12.md": "- Quillon keeps choking.\n"})
    assert ("memory/2026-03-12.md", 1) in places(entry)


def test_a_line_that_the_diaries_repeat_is_cited_once(scratch):
    earlier = {f"memory/2026-02-{day:02}.md": f"{ENTRY}\n" for day in range(1, 6)}
    assert len(checked(scratch, ENTRY, earlier)["evidence"]) == 1


def test_one_chance_word_is_no_evidence(scratch):
    entry = f"{ENTRY} Ask Odalys before printing, folding or posting anything to subscribers."
    assert checked(scratch, entry, {"memory/2026-02-01.md": "- Bought a baking sheet.\n"})["evidence"] == []


def test_the_note_of_the_day_that_the_entry_names_comes_first(scratch):
    earlier = {
        "memory/2026-01-10.md": "- Repainted the boathouse door, first coat.\n",
        "memory/2026-02-03.md": "- Repainted the boathouse door, second coat.\n",
    }
    assert places(checked(scratch, "- 2026-02-03: repainted the boathouse", earlier))[0][0].endswith(
        "02-03.md"
    )


@pytest.mark.parametrize(
    ("entry", "notes", "verdict"),
    [
        ("- Ruby: 3.2.4", {"02-03": "- Ruby, Ruby."}, "unsupported"),
        ("- Ruby: 3.2.4", {"02-03": "- Installed Ruby 3.2.4."}, "supported"),
    ],
)
def test_what_bears_an_entry_out(scratch, entry, notes, verdict):
    earlier = {f"memory/2026-{day}.md": text for day, text in notes.items()}
    assert checked(scratch, entry, earlier)["verdict"] == verdict


def test_a_rule_that_keeps_changing_is_staler_than_one_that_stood(scratch):
    for day, count in (("02", 3), ("05", 4), ("09", 6)):
        scratch.commit(f"2026-03-{day}", {"MEMORY.md": f"- Never send over {count} mails.\n- Never guess.\n"})
    changing, standing = (entry["staleness"] for entry in scratch.json("scan")["entries"])
    assert changing > 2 * standing


def test_a_fact_among_statuses_is_staler_than_one_among_facts(scratch):
    facts = [f"- Locker {name} holds the {name} paint.\n" for name in "abcdefghijklmnopqrstuvwx"]
    waiting = [f"- Still waiting for the {name} quote.\n" for name in ("roof", "gate")]
    entries = scratch.commit("2026-03-19", {"MEMORY.md": "".join([facts[0], *waiting, *facts[1:]])}).json(
        "scan"
    )
    among = [
        any("among statuses" in reason["text"] for reason in entry["reasons"]["staleness"])
        for entry in entries["entries"]
    ]
    assert among[0] and not among[-1]

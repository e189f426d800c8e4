"""The repository as the judge's evidence: consent, what is withheld, and opinions that rest on code."""

import re

import pytest
from invoking import run, run_json
from judges import completion, findings, judge, reply_to, serving, set_up

from curator import system
from curator.settings import user_settings_path

DAY = "2026-03-02"
TOKEN = "ghp_" + "q7Zr4Tn1" * 4 + "Xk2p"
KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"
RULES = """# Kiln

- A firing is given up after 30 minutes (`FIRING_MINUTES`).
- Glazes are mixed by `blend_glaze`.

```
kiln/oven.py    # heats the kiln
kiln/glaze.py   # prints invoices
```
"""
OVEN = '"""Heat the kiln."""\n\nFIRING_MINUTES = 45\nCOOLING_HOURS = 9\n'
GLAZE = '"""Mixes recipes for glaze."""\n\n\ndef stir(recipe):\n    return sorted(recipe)\n'


@pytest.fixture
def kiln(scratch):
    return scratch.commit(DAY, {"AGENTS.md": RULES, "kiln/oven.py": OVEN, "kiln/glaze.py": GLAZE})


def tag_above(packet, text):
    return re.findall(r"(?m)^(\w+)\|", packet[: packet.index(text)])[-1]


def fault(says, quote, fix=None, kind="outdated"):
    def reply(packet):
        entry, source = tag_above(packet, says), tag_above(packet, quote)
        item = {"entry": entry, "says": says, "fault": kind, "sources": [source], "quote": quote}
        return reply_to(packet, item | {"why": "The code differs.", "sure": True, "fix": fix})

    return reply


LONGER = fault("after 30 minutes", "FIRING_MINUTES = 45", "A firing is given up after 45 minutes.")


def asked(scratch, *flags):
    return "".join(packet.partition("\nCODE")[0] for packet in judge(scratch, reply_to, *flags)["packets"])


def test_a_changed_default_is_cited_and_fixed(kiln):
    judge(kiln, LONGER, "--code")
    [found] = findings(kiln)
    assert [(e["file"], e["lines"]) for e in found["evidence"]] == [("kiln/oven.py", [3, 3])]
    assert run(kiln, "apply", found["id"]).exit_code == 0
    assert "- A firing is given up after 45 minutes.\n" in (kiln.root / "AGENTS.md").read_text()


def test_the_opinion_stands_until_the_quoted_line_changes(kiln):
    judge(kiln, LONGER, "--code")
    kiln.write({"kiln/oven.py": "import time\n" + OVEN.replace("9", "8")})
    assert findings(kiln)[0]["evidence"][0]["lines"] == [4, 4]
    assert "FIRING_MINUTES" not in "".join(judge(kiln, reply_to, "--again")["packets"])
    assert findings(kiln)
    kiln.write({"kiln/oven.py": OVEN.replace("45", "30")})
    assert not findings(kiln)


def test_a_quote_that_the_code_lacks_is_refused(kiln):
    done = judge(kiln, lambda packet: LONGER(packet).replace("= 45", "= 50"), "--code")
    assert [each["why"] for each in done["refused"]] == ["quote not in its source"]


def test_one_line_of_a_block_is_found_and_fixed(kiln):
    judge(kiln, fault("prints invoices", "Mixes recipes", "kiln/glaze.py   # mixes recipes"), "--code")
    [found] = findings(kiln)
    assert found["lines"] == [8, 8]
    run(kiln, "apply", found["id"])
    assert (kiln.root / "AGENTS.md").read_text() == RULES.replace("prints invoices", "mixes recipes")


def test_each_faulty_line_of_a_block_is_a_finding(kiln):
    def reply(packet):
        first = fault("heats the kiln", "Heat the kiln", "kiln/oven.py    # heat the kiln")(packet)
        second = fault("prints invoices", "Mixes recipes", "kiln/glaze.py   # mixes recipes")(packet)
        return "\n".join(first.splitlines()[:-1] + second.splitlines()[1:])

    judge(kiln, reply, "--code")
    assert sorted(found["lines"] for found in findings(kiln)) == [[7, 7], [8, 8]]
    assert run(kiln, "apply", *(found["id"] for found in findings(kiln))).exit_code == 0
    mended = RULES.replace("prints invoices", "mixes recipes").replace("heats", "heat")
    assert (kiln.root / "AGENTS.md").read_text() == mended


def test_a_judge_does_not_hide_what_rules_prove_of_other_lines(kiln):
    kiln.commit(
        DAY,
        {
            "AGENTS.md": RULES.replace("```\nkiln", "```\nkiln/cone_table.py\nkiln"),
            "kiln/cone_table.py": "x = 1\n",
        },
    )
    kiln.commit("2026-03-09", {"kiln/cone_table.py": None})
    judge(kiln, fault("prints invoices", "Mixes recipes"), "--code")
    assert sorted(found["lines"] for found in run_json(kiln, "scan")["findings"]) == [[7, 7], [9, 9]]


def test_the_faulty_line_of_a_wrapped_item_is_named(kiln):
    kiln.commit(
        DAY, {"AGENTS.md": "- Mind the cones.\n  A firing is given up after 30 minutes.\n  Wear gloves.\n"}
    )
    judge(kiln, fault("after 30 minutes", "FIRING_MINUTES = 45"), "--code")
    assert [found["lines"] for found in findings(kiln)] == [[2, 2]]


def test_a_missing_name_is_a_dead_reference_until_it_is_there(kiln):
    judge(kiln, fault("mixed by `blend_glaze`", "occurs nowhere", "", "dead-ref"), "--code")
    [found] = findings(kiln)
    assert (found["check"], found["lines"]) == ("dead-ref", [4, 4])
    assert run(kiln, "apply", "--dry-run", found["id"]).exit_code == 0
    kiln.write({"kiln/glaze.py": GLAZE.replace("stir", "blend_glaze")})
    assert not findings(kiln)


def test_an_ignored_or_withheld_name_is_not_called_missing(kiln):
    rules = "- `kiln/out/` gets the logs, if `KILN_LOG` is set.\n"
    kiln.commit(DAY, {"AGENTS.md": rules, ".gitignore": "out/\n", ".env.example": "KILN_LOG=1\n"})
    assert not re.search(r"occurs nowhere|is no tracked", run(kiln, "verify", "--dry-run", "--code").stdout)


def test_only_entries_whose_files_changed_are_asked_again(kiln):
    assert "firing" in asked(kiln) and not asked(kiln)
    assert "firing" in asked(kiln, "--code") and not asked(kiln, "--code")
    kiln.commit(DAY, {"kiln/glaze.py": GLAZE + "    # Twice.\n"})
    again = asked(kiln, "--code")
    assert "prints invoices" in again and "firing" not in again


def test_secrets_reach_neither_packet_nor_cache(kiln):
    pem = "\n".join(["-----BEGIN PRIVATE KEY-----", *[KEY_LINE] * 9, "-----END PRIVATE KEY-----"])
    hidden = dict.fromkeys((".env", "kiln/site.key", "vault/oven.py"), "FIRING_MINUTES = hushhush\n")
    rules = RULES + "\n- See `.env`, `kiln/site.key`, `vault/oven.py` and `AFTER_KEY`.\n"
    oven = f'{OVEN}TOKEN = "{TOKEN}"\nKEY = """{pem}"""\nAFTER_KEY = 1\n'
    kiln.commit(DAY, hidden | {".gitattributes": "vault/** filter=git-crypt\n", "AGENTS.md": rules})
    kiln.commit(DAY, {"kiln/oven.py": oven})
    [packet] = judge(kiln, LONGER, "--code")["packets"]
    assert "AFTER_KEY = 1" in packet and "TOKEN = " in packet
    stores = [
        p for top in (system.cache_home(), kiln.root / ".curator") for p in top.rglob("*") if p.is_file()
    ]
    assert stores
    for secret in ("hushhush", TOKEN, KEY_LINE):
        assert secret not in packet and not any(secret.encode() in p.read_bytes() for p in stores)
    assert run_json(kiln, "recall", "COOLING_HOURS")["notes"] == []


def test_a_chosen_judge_gets_code_only_after_a_consent_of_its_own(kiln):
    with serving(lambda packet: completion(reply_to(packet))) as server:
        set_up(model_url=server.url, model="owl")
        assert "--code" in run(kiln, "run").stdout
        assert "--code" in run(kiln, "verify", "--again").stderr
        assert len(server.packets) == 2 and not any("\nCODE" in packet for packet in server.packets)
        shown = run(kiln, "verify", "--dry-run", "--code").stdout
        run(kiln, "verify", "--code", "--remember")
        assert server.packets[-1] in shown and "send_code = true" in user_settings_path().read_text()
        kiln.commit(DAY, {"kiln/oven.py": OVEN.replace("45", "50")})
        run(kiln, "run")
        assert "FIRING_MINUTES = 50" in server.packets[-1]


def test_the_workspace_cannot_give_that_consent(kiln):
    done = run(kiln.write({"curator.toml": "send_code = true\n"}), "verify", "--dry-run")
    assert done.exit_code == 2 and "can be set only in" in done.stderr


def test_an_export_holds_code_unless_told_otherwise(kiln, tmp_path):
    assert "--no-code" in run(kiln, "verify", "--export", str(tmp_path / "with")).stdout
    run(kiln, "verify", "--no-code", "--export", str(tmp_path / "without"))
    assert ["= 45" in (tmp_path / name).read_text() for name in ("with", "without")] == [True, False]
    assert "= 45" not in run(kiln, "verify", "--dry-run").stdout

"""A report made of fixed data, so that what the app draws does not depend on the checks."""

from dataclasses import replace
from datetime import date

from curator import Assessment, Citation, Finding, Report
from curator.corvin.finding import ARCHIVE, Fix
from curator.corvin.scoring.score import Reason, Score
from curator.corvin.verdict import Verdict
from curator.service.scan import open_workspace
from curator.workspace.claims import Claim
from curator.workspace.history.lineage import Lineage, Revision
from curator.workspace.journal.opinions import Opinion
from curator.workspace.loading import load_document

DIARY = "memory/2026-03-09.md"
FILES = {
    "SOUL.md": "Be brief.\n",
    "curator.toml": "limits.openclaw.file_chars = 300\n",
    "MEMORY.md": """\
# Memory

- The staging database listens on port 5432.
- 博客部署在杭州机房，每周五发布。
- Status: [bold]waiting[/bold] for the [@click=app.quit]courier[/] \x1b[31mtoday

## Packing
- Matcha always travels in opaque tins, because light turns it bitter.
- Pu-erh cakes are never packed in the same box as jasmine or smoked teas.
- Mei signs all customs forms.
""",
    DIARY: """\
## Servers
- Renewed the certificate.
- Moved the staging database to port 6543.
- 博客迁到了上海机房。
- The van is parked behind the bakery.
""",
}
WRITTEN, NOTED = date(2026, 2, 2), date(2026, 3, 9)


def staged_scan(root, *, as_of, progress):
    workspace = open_workspace(root)
    documents = {file.name: load_document(file) for file in workspace.static}
    entries = documents["MEMORY.md"].entries
    diary = load_document(workspace.file(DIARY)).entries
    port, blog, status, *rest = entries
    quotes = [Citation(DIARY, (each.first, each.last), each.body, NOTED) for each in diary]
    new_port, new_blog = (
        Fix("update", each.text.replace("5432", "6543").replace("杭州", "上海")) for each in entries[:2]
    )
    promote = Fix("promote", diary[3].text, "MEMORY.md")
    findings = [
        Finding("outdated", port, "high", "A later note gives the port as 6543.", (quotes[1],), new_port),
        Finding("outdated", blog, "medium", "A later note names another place.", (quotes[2],), new_blog),
        Finding("noise", status, "medium", "A one-off status: [red]waiting[/red].", fix=ARCHIVE),
        Finding("missing", diary[3], "medium", "The diaries keep returning to this.", (quotes[3],), promote),
        Finding("secret", diary[0], "medium", "It may hold a credential."),
        *(Finding("decayed", each, "low", "It has faded.", fix=ARCHIVE) for each in rest),
    ]
    verdicts = [Verdict("contradicted", (quotes[1],)), Verdict("contradicted"), Verdict("unchecked")]
    verdicts += [Verdict("supported")] * len(rest)
    assessments = [_assess(entry, verdict) for entry, verdict in zip(entries, verdicts, strict=True)]
    opinion = Opinion("claude", "2026-03-05", "MEMORY.md", "", "", "holds")
    assessments[1] = replace(assessments[1], opinion=opinion, has_news=True)
    assessments[-1] = replace(assessments[-1], opinion=opinion, is_unread=False)
    return Report(workspace, as_of, documents, assessments, findings, [], "", 1, len(diary))


def _assess(entry, verdict):
    revisions = (
        Revision(date(2026, 1, 5), "1a2b3c4", entry.body.replace("5432", "5000"), "added"),
        Revision(WRITTEN, "5d6e7f8", entry.body, "changed"),
    )
    claim = Claim(entry, "memory", Lineage(revisions, WRITTEN), "fact", WRITTEN, None, frozenset())
    reasons = [Reason("a source contradicts it", 0.81)] if verdict.name == "contradicted" else []
    staleness = Score.of([*reasons, Reason("a fact can change", 0.1)])
    decay = Score.of([Reason("not mentioned for 46 days", 0.4)])
    return Assessment(claim, verdict, staleness, decay, is_unread=True)

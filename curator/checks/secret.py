"""Credentials in memory files, diaries and notes."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from curator.checks.check import Check, CheckInput, Example
from curator.corvin.finding import Finding, Fix
from curator.text.credentials import MASK
from curator.text.plain import plain
from curator.workspace import WorkspaceFile
from curator.workspace.entry import CredentialSite, Document, Entry
from curator.workspace.loading import load_document, read_file

_REPEATED = "credential that is labelled elsewhere"
_SPOKEN_VOWELS = ("A", "a", "npm", "xAI", "NV")


def _run(given: CheckInput) -> Iterator[Finding]:
    sites: dict[str, list[CredentialSite]] = defaultdict(list)
    for name, site in given.index.credential_sites():
        sites[name].append(site)
    archives = {file.name: file for file in given.workspace.archives}
    for name in sorted({*sites, *given.index.with_credentials()}):
        if file := given.workspace.file(name) or archives.get(name):
            document = given.documents.get(name) or load_document(file, given.index.known_credentials)
            found = sites[name] + _repeats(file, document, {site.line for site in sites[name]}, given)
            for entry, held in _by_entry(document, found).items():
                yield _finding(entry, max(held, key=lambda site: site.certain))


def _repeats(
    file: WorkspaceFile, document: Document, labelled: set[int], given: CheckInput
) -> list[CredentialSite]:
    lines = zip(read_file(file).text.split("\n"), document.lines, strict=False)
    return [
        CredentialSite(number, _REPEATED, True)
        for number, (raw, masked) in enumerate(lines, 1)
        if raw != masked
        and number not in labelled
        and any(value in raw for value in given.index.known_credentials)
    ]


def _by_entry(document: Document, sites: list[CredentialSite]) -> dict[Entry, list[CredentialSite]]:
    entries = {
        line: entry
        for entry in document.entries + document.headings
        if MASK in entry.text
        for line in range(entry.first, entry.last + 1)
    }
    bodies = Counter(entry.body for entry in set(entries.values()))
    held = defaultdict(list)
    for site in sites:
        if site.line not in entries and site.line <= len(document.lines):
            # Comments, front matter and generated blocks hold no entries, and leak all the same.
            text = document.lines[site.line - 1]
            body = plain(text)
            entries[site.line] = Entry(
                document.file, site.line, site.line, "paragraph", text, body, end=site.line
            )
            entries[site.line].occurrence = bodies[body]
            bodies[body] += 1
        if site.line in entries:
            held[entries[site.line]].append(site)
    return held


def _finding(entry: Entry, site: CredentialSite) -> Finding:
    subject = "This" if site.line == entry.first else f"Line {site.line}"
    thing = f"an {site.kind}" if site.kind.startswith(_SPOKEN_VOWELS) else f"a {site.kind}"
    message = (
        f"{subject} holds {thing}; rotate it, because redacting does not reach git history or past prompts."
        if site.certain
        else f"{subject} may hold {thing}; if so, rotate it as well as redacting it."
    )
    return Finding(
        "secret",
        entry,
        "high" if site.certain else "medium",
        message,
        fix=Fix("redact", entry.text, is_safe=True),
    )


def _example(title: str, memory: str, flagged: str = "", diary: str = "- A quiet day.\n") -> Example:
    files = {"MEMORY.md": memory, "memory/2026-03-03.md": diary}
    return Example(title, {"2026-03-03": files}, flagged, MASK if flagged else "")


CHECK = Check(
    name="secret",
    summary="holds a credential",
    explanation=(
        "Whatever is in a memory file goes to the model's provider with every prompt, and many workspaces "
        "are pushed to a git host. This check reads the memory files and every diary and note for vendors' "
        "tokens, private keys, passwords in URLs and commands, authorization headers, and values labelled "
        "as a password, PIN, token, key or secret. The word for password is known in some twenty languages. "
        "The value may have spaces, and may stand beside its label, below it, in its column, or under a "
        "heading such as Passwords or Credentials. Both values of a change are found, and so is a "
        "`user / password` pair. A value that is labelled once is also found where it stands without its "
        "label.\n\n"
        "Placeholders, paths, variables and commands that ask for a password are left alone. "
        "The fix replaces each "
        "value with [redacted]. Rotate the credential too: it stays in git history and in old transcripts."
    ),
    run=_run,
    examples=(
        _example("A labelled password", "- Router admin password: invented-Tr0mbone-77\n", "Router"),
        _example(
            "A password in a URL, in a diary",
            "- The shop runs on Postgres.\n",
            "Connected",
            diary="- Connected with postgres://shop:invented-Pa55@db.internal/shop\n",
        ),
        _example("Under a heading", "## Passwords\n\n- Printer: invented-Tr0mbone-78\n", "Printer"),
        _example("A command that asks", '- Run `read -sp "Password: " PGPASSWORD; ./restore "$DUMP"`\n'),
        _example("Where a token is kept", "- Deploy token: `~/.config/deploy/token`, or $DEPLOY_TOKEN\n"),
        _example("Another kind of token", "- Context token limit: 200000\n"),
    ),
)

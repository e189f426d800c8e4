"""Apply a batch of fixes, each as an operation of its own."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from curator.corvin.blocks import sparing, staying_of
from curator.corvin.finding import ARCHIVE, Finding, Fix
from curator.corvin.grouping import holders_of, surviving_lines
from curator.corvin.report import Overlaid, Report
from curator.edits.amending import amend, whole_of
from curator.edits.committing import commit_batch
from curator.edits.diffing import diffs_of
from curator.edits.editable_file import EditableFile
from curator.edits.evidence_check import groundless
from curator.edits.following import loads_whole, span_after
from curator.edits.handoff import TRUST_NOTES, place_of, places_of_parts, waiting_overlays
from curator.edits.planning import plan_edit, request_for
from curator.edits.request import RefusedError
from curator.edits.results import Options, Outcome, Result, Status
from curator.edits.targets import BY_HAND, Describer, name_asked
from curator.edits.transaction import Ledger, Step, why_failed
from curator.edits.undoing import revert
from curator.edits.writing import host_locks, read_current
from curator.hosts import host_named, trust_of
from curator.text.credentials import MASK
from curator.text.decoding import decode
from curator.workspace.entry import Entry
from curator.workspace.journal import Record
from curator.workspace.journal.decisions import read_decisions, standing
from curator.workspace.journal.overlays import read_overlays
from curator.workspace.journal.snapshots import snapshot_files

_DONE = {
    "update": "updated the entry",
    "close": "closed the task",
    "date": "wrote out the date",
    "relink": "mended the path",
    "enrich": "added the detail",
    "redact": "redacted the credential",
    "merge": "merged the entry with its copy",
    "archive": "archived the entry",
    "move": "moved the lines",
    "promote": "added the fact",
    "restore": "restored what the view had displaced",
}
_DONE_TO_BLOCK = {
    "archive": "archived the block",
    "condense": "condensed the block",
    "merge": "merged the two blocks",
    "update": "rewrote the block",
}
_KEPT_AS_OVERLAY = (
    "So the file stays as it is, and the fix is kept as an overlay for the prompt. `curator handoff` asks "
    "the agent to make it; --write-anyway writes it."
)
_TOLD_BY_HOOKS = (
    "So the file stays as it is, and curator's hooks tell the agent the fix; --write-anyway writes it."
)
_ROTATE = (
    "Rotate the credentials that were redacted: git history, old transcripts and curator's journal (which "
    "keeps them for undo) still hold them."
)
_NOT_COPIED = "A credential in these lines is redacted in {}; `curator undo` brings it back."


def apply(report: Report, findings: list[Finding], options: Options) -> Result:
    batch = _Batch(report, options)
    singles = list({each.id: each for found in findings for each in found.members or [found]}.values())
    batch.groups = {each.id: found.id for found in findings for each in found.members}
    ledger = batch.ledger
    with nullcontext() if options.dry_run or not findings else ledger.writing():
        if not options.dry_run:
            batch.has_overlays = bool(waiting_overlays(ledger))
            batch.groundless = groundless(report, singles)
        outcomes: dict[str, Outcome] = {}
        holders = holders_of(singles)
        for found in sorted(singles, key=lambda found: (found.id in holders, _turn(found))):
            settled = _settled(found, holders, outcomes) or batch.room_made(found, outcomes)
            outcomes[found.id] = settled or batch.attempt(found)
        done = [outcome.operation for outcome in outcomes.values() if outcome.status == "applied"]
        outcomes |= {found.id: batch.together(found, outcomes) for found in findings if found.members}
        commits = commit_batch(ledger, done) if options.commit and not options.dry_run else []
    notes = tuple(dict.fromkeys(ledger.notes))
    return Result(tuple(outcomes[found.id] for found in findings), notes, tuple(commits), options.dry_run)


def _turn(finding: Finding) -> tuple[int, int]:
    """From the bottom up, so that the scan's line numbers hold. A credential goes before it can be copied."""
    action = finding.fix.action if finding.fix else ""
    if finding.fix and finding.fix.parts:
        # A block is found by its whole text, and a move by a heading that must still be there.
        is_move = any(part.under for part in finding.fix.parts)
        return (-1, finding.lines[0]) if is_move else (0, -finding.lines[0])
    return {"redact": -2, "move": 2, "promote": 3, "restore": 4}.get(action, 1), -finding.lines[0]


def _settled(found: Finding, holders: dict[str, Finding], outcomes: dict[str, Outcome]) -> Outcome | None:
    block = outcomes.get(holders[found.id].id) if found.id in holders else None
    if block is None or block.status == "refused":
        return None
    message = f"its lines are covered by the fix {block.id}"
    return Outcome(name_asked(found), block.status, found.file, found.lines[0], message, block.operation)


def _lines_taken(finding: Finding, fix: Fix) -> range:
    if fix.action == "promote":
        return range(0)
    first, last = finding.lines
    return range(first, (last if fix.text else max(last, finding.entry.end)) + 1)


def _masks_gained(steps: list[Step]) -> int:
    """The diff is masked on both sides, so it cannot show this."""
    return sum(
        decode(step.after or b"").text.count(MASK) - decode(step.before or b"").text.count(MASK)
        for step in steps
    )


class _Batch:
    def __init__(self, report: Report, options: Options) -> None:
        self.ledger = Ledger(report.workspace)
        self.has_overlays = False
        self.groundless: dict[str, str] = {}
        self.groups: dict[str, str] = {}
        """By finding id, the group that it was asked for in."""
        self._steps: dict[str, list[Step]] = {}
        self._report, self._options = report, options
        self._describe = Describer(report, options.source)
        self._taken: list[tuple[Finding, range]] = []
        self._mended: dict[Entry, str] = {}
        self._pretended: dict[Path, bytes | None] = {}

    def attempt(self, finding: Finding) -> Outcome:
        try:
            if finding.fix is None:
                raise RefusedError("it has no fix; give your own text, or archive the entry")
            if finding.id in self.groundless:
                raise RefusedError(self.groundless[finding.id])
            if finding.fix.parts:
                return self._attempt_parts(finding)
            lines = _lines_taken(finding, finding.fix)
            self._require_free(finding, lines)
            entry, fix = self._after_lines_below(finding, finding.fix)
            outcome = self._in_place_of_overlay(replace(finding, entry=entry, fix=fix), fix)
        except (RefusedError, OSError) as error:
            return Outcome(name_asked(finding), "refused", finding.file, finding.lines[0], why_failed(error))
        self._taken.append((finding, lines))
        if outcome.status == "applied" and fix.text:
            self._mended[finding.entry] = fix.text
        else:
            self._taken.append((finding, range(entry.first, entry.last + 1) if lines else lines))
        return outcome

    def room_made(self, finding: Finding, outcomes: dict[str, Outcome]) -> Outcome | None:
        """Lines that the host would now load, rules among them, must not leave the prompt."""
        if finding.check != "unloaded" or not finding.fix or finding.fix.action != "move":
            return None
        workspace, edits = self._report.workspace, [e for e in outcomes.values() if e.status == "applied"]
        with suppress(RefusedError, OSError):
            if edits and (file := workspace.file(finding.file)) and loads_whole(workspace, file, self._read):
                message = "nothing had to move, as the other fixes have made room"
                return Outcome(
                    finding.id, "applied", file.name, finding.lines[0], message, edits[-1].operation
                )
        return None

    def together(self, group: Finding, outcomes: dict[str, Outcome]) -> Outcome:
        """One outcome for a group, with one diff a file."""
        own = [outcomes[found.id] for found in group.members]
        made = [each for each in own if each.status != "refused"]
        if not made:
            return replace(own[0], id=group.id)
        self.ledger.notes += [f"{e.file}:{e.line} stays: {e.message}." for e in own if e.status == "refused"]
        steps: dict[str, Step] = {}
        for step in (
            step for key, each in self._steps.items() if self.groups.get(key) == group.id for step in each
        ):
            steps[step.name] = steps.get(step.name, step)._replace(after=step.after)
        diffs = diffs_of(steps.values(), self._report.known_credentials).forward
        if made[0].status == "overlaid":
            # Each overlay is planned against the file as it stands, so theirs do not add up.
            diffs = tuple(diff for each in made for diff in each.diffs)
        return replace(
            made[0], id=group.id, message=f"for {len(made)} of {len(own)}: {made[0].message}", diffs=diffs
        )

    def _attempt_parts(self, finding: Finding) -> Outcome:
        finding = self._spared(finding)
        if (fix := finding.fix) is None:
            raise RefusedError("it holds only standing rules and pinned entries; take those one at a time")
        spans = [range(first, last + 1) for first, last in finding.spans]
        for lines in spans:
            self._require_free(finding, lines)
        fields, reworded = self._describe.fix(finding, fix), self._report.overlaid
        waiting = standing(read_decisions(self.ledger.journal) if self.has_overlays else [], "overlay")
        if earlier := next((each for each in waiting if each.entry == finding.id), None):
            if not self._options.write_anyway:
                raise RefusedError(
                    "it waits as an overlay already; see `curator handoff`, or use --write-anyway"
                )
            fields["replaces"] = earlier.id
        elif any(e.file == finding.file and e.first in lines for e in reworded for lines in spans):
            raise RefusedError("a fix inside it waits as an overlay; see `curator handoff`")
        outcome = self._carry_out(finding, fix, fields)
        # A line that is still in the file can have a fix of its own.
        free = surviving_lines(finding) if outcome.status == "applied" else set()
        self._taken += [(finding, range(n, n + 1)) for lines in spans for n in lines if n not in free]
        return outcome

    def _spared(self, finding: Finding) -> Finding:
        """A rule leaves only where the owner rewrites its section, or names that very entry."""
        if not finding.is_block:
            return finding
        report, is_own = self._report, finding.check == BY_HAND
        is_named = finding.entry.form != "heading" or (finding.fix and finding.fix.action == "update")
        staying = staying_of((each.claim for each in report.entries), finding.file, report.pinned)
        return sparing(finding, report.documents[finding.file], [] if is_own and is_named else staying)

    def _after_lines_below(self, finding: Finding, fix: Fix) -> tuple[Entry, Fix]:
        """A fix of some lines of an entry, laid over this batch's fixes of the lines below them."""
        entry, now = finding.entry, self._mended.get(finding.entry)
        if now is None or not fix.text or not finding.first:
            return entry, fix
        own, below = finding.lines[1] - entry.first + 1, entry.last - finding.lines[1]
        lines = fix.text.split("\n")
        text = "\n".join(lines[: len(lines) - below] + now.split("\n")[own:])
        return replace(entry, text=now), replace(fix, text=text)

    def _require_free(self, finding: Finding, lines: range) -> None:
        # What is nested under an archived entry may leave before it.
        is_removal = bool(finding.fix and not finding.fix.text)
        for other, taken in self._taken:
            # A redaction leaves the masked text, by which a block is found, as it was.
            if other.check == "secret" and finding.fix and finding.fix.parts:
                continue
            # A move takes its lines along as the other fix has left them.
            if finding.check == "unloaded" and self._has_edited(other):
                continue
            if other.file != finding.file or taken.start >= lines.stop or lines.start >= taken.stop:
                continue
            if not (is_removal and other.fix and not other.fix.text and taken.start > finding.entry.last):
                raise RefusedError(f"it overlaps the fix {name_asked(other)}; scan again to see what is left")

    def _has_edited(self, finding: Finding) -> bool:
        return any(step.name == finding.file for step in self._steps.get(finding.id, ()))

    def _in_place_of_overlay(self, finding: Finding, fix: Fix) -> Outcome:
        """A new decision on an entry takes the place of the overlay that it has."""
        if fix.action == "merge" and not fix.text and fix.target in {e.id for e in self._report.overlaid}:
            # The copy that stays is not in the file yet, where a merge would look for it.
            fix = ARCHIVE
            finding = replace(finding, fix=fix)
        fields = self._describe.fix(finding, fix)
        if fix.action not in ("promote", "redact") and (origin := self._report.overlaid.get(finding.entry)):
            return self._carry_out(finding, fix, fields, origin)
        earlier = [
            each
            for each in standing(read_decisions(self.ledger.journal) if self.has_overlays else [], "overlay")
            if each.entry == finding.entry.id
            and (each.record.get("action") == "redact") == (fix.action == "redact")
        ]
        if not earlier:
            return self._carry_out(finding, fix, fields)
        is_amended = "replaces" in earlier[-1].record
        is_repeat = is_amended or all(earlier[-1].record.get(key) == fields[key] for key in ("action", "new"))
        if is_repeat and not self._options.write_anyway:
            raise RefusedError("it waits as an overlay already; see `curator handoff`, or use --write-anyway")
        if is_amended:
            return self._carry_out(finding, Fix("update", earlier[-1].new), fields, whole_of(earlier[-1]))
        withdrawal = revert(self.ledger, earlier[-1], fields["batch"], self._options)
        try:
            return self._carry_out(finding, fix, fields)
        except (RefusedError, OSError):
            with suppress(RefusedError, OSError):
                undo = next(d for d in read_decisions(self.ledger.journal) if d.id == withdrawal.operation)
                revert(self.ledger, undo, fields["batch"], self._options)
            raise

    def _carry_out(
        self, finding: Finding, fix: Fix, fields: Record, origin: Overlaid | None = None
    ) -> Outcome:
        report, dry_run = self._report, self._options.dry_run
        workspace, known = report.workspace, report.known_credentials
        if why := self.ledger.journal.why_unfit_for(fields["file"]):
            raise RefusedError(why)
        request = request_for(finding, report.documents)
        if request.span and (file := workspace.file(finding.file)):
            request = request._replace(span=span_after(self._steps_on(file.name), file, request, known))
        fields |= {"group": self.groups[finding.id]} if finding.id in self.groups else {}
        with host_locks(workspace, [] if dry_run else [fields["file"]]):
            if origin:
                amendment, changes = amend(report, finding, fix, origin, self._read)
                fields |= amendment
            else:
                changes = plan_edit(workspace, request, report.as_of, known, self._read)
            steps = [Step(*each) for each in changes]
            *destinations, edited = steps
            diffs, summary = diffs_of(steps, known), _DONE.get(fix.action, fix.action)
            if fix.parts:
                summary = _DONE_TO_BLOCK.get(fix.action, summary)
            summary += "".join(f"; the text is in {step.name}" for step in destinations)
            if fix.action == "promote":
                summary += f" to {edited.name}"
                fields["line"] = self._line_added(edited)
            status: Status = "applied"
            if edited.before == edited.after:
                steps, summary = destinations, f"withdrew the overlay, and so {summary}"
            elif self._is_guarded(edited, fix):
                status, steps, summary = "overlaid", destinations, f"in the prompt only, {summary}"
                if fix.parts:
                    waiting = read_overlays(read_decisions(self.ledger.journal))
                    fields |= places_of_parts(request, report.documents[finding.file], waiting)
                elif not origin:
                    fields["place"] = place_of(request, report.documents.get(finding.file))
            operation = ""
            if dry_run:
                self._pretended |= {step.path: step.after for step in steps}
            else:
                kind = "edit" if status == "applied" else "overlay"
                self._keep_dates(edited.name)
                stored = diffs.store(self.ledger.journal)
                operation = self.ledger.perform(kind, steps, summary=summary, diffs=stored, **fields)
        self._steps[finding.id] = steps
        if fix.action == "redact":
            self.ledger.notes.append(_ROTATE)
        elif status == "applied" and destinations and _masks_gained([*destinations, edited]) > 0:
            self.ledger.notes.append(_NOT_COPIED.format(destinations[0].name))
        place = finding.file, finding.lines[0]
        return Outcome(name_asked(finding), status, *place, summary, operation, diffs.forward)

    def _keep_dates(self, name: str) -> None:
        """Entries that git lacks are dated by the file's time, which an edit resets for all of them."""
        file, claims = self._report.workspace.file(name), (each.claim for each in self._report.entries)
        if not file or self._steps_on(name):
            return
        if any(claim.entry.file == name and claim.lineage.basis != "git" for claim in claims):
            snapshot_files([file], self.ledger.journal)

    def _steps_on(self, name: str) -> list[Step]:
        """What the batch has done to this file so far."""
        return [step for steps in self._steps.values() for step in steps if step.name == name]

    def _line_added(self, step: Step) -> int:
        if not (file := self._report.workspace.file(step.name)):
            return 0
        old, new = (
            EditableFile(file, data or b"", ()).document.entries for data in (step.before, step.after)
        )
        ids = {entry.id for entry in old}
        return next((entry.first for entry in new if entry.id not in ids), 0)

    def _is_guarded(self, step: Step, fix: Fix) -> bool:
        file = self._report.workspace.file(step.name)
        if file and file.is_host_maintained:
            # No hook can take a credential back out of the prompt.
            is_guarded = not self._options.write_anyway and fix.action != "redact"
            note = _TOLD_BY_HOOKS if is_guarded else "It may bring the old text back."
            self.ledger.notes.append(f"{host_named(file.host).title} rewrites {step.name} by itself. {note}")
            return is_guarded
        trust = trust_of(self._report.workspace.root, step.name, step.before or b"")
        if trust and self._options.write_anyway:
            self.ledger.notes.append(f"OpenClaw may stop loading {step.name} once the agent edits it again.")
        elif trust:
            self.ledger.notes.append(f"{TRUST_NOTES[trust].format(step.name)} {_KEPT_AS_OVERLAY}")
        return bool(trust) and not self._options.write_anyway

    def _read(self, path: Path) -> bytes | None:
        return self._pretended[path] if path in self._pretended else read_current(path)

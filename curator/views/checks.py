"""What the checks look for."""

from collections.abc import Iterable

from rich.text import Text

from curator.service.results import Check, Example
from curator.views.page import Page, literal


def print_checks(page: Page, checks: Iterable[Check]) -> None:
    for check in checks:
        page.field(check.name, f"The entry {check.summary.rstrip('.')}.")
    page.print("\nFor one check with its examples: curator explain CHECK")


def print_check(page: Page, check: Check) -> None:
    page.paragraph(Text.assemble((check.name, "bold"), f": the entry {check.summary.rstrip('.')}."))
    for paragraph in check.explanation.strip().split("\n\n"):
        page.print()
        page.paragraph(" ".join(paragraph.split()))
    for example in check.examples:
        page.print()
        outcome = ("Reported", "bold red") if example.flagged else ("Not reported", "bold green")
        page.paragraph(Text.assemble(outcome, f": {example.title}"))
        for line in example_lines(example):
            page.paragraph(literal(line or " ", "" if line.startswith(" ") else "cyan"), indent=2)


def example_lines(example: Example) -> list[str]:
    """Each file under its name and date. docs/checks.md shows the same."""
    lines = []
    for day, files in example.days.items():
        for name, content in files.items():
            lines.append(f"{name}, {day}" + (": deleted" if content is None else ""))
            body = (content or "").rstrip("\n").splitlines()
            if len(body) > 12:
                body = [*body[:5], f"[{len(body) - 10} more lines]", *body[-5:]]
            lines += [f"  {line}" for line in body if line]
    return [*lines, f"scanned on {example.today}"]

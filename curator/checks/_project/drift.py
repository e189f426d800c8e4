"""The `outdated` findings that a project's manifests and branches prove."""

from collections.abc import Iterator
from dataclasses import replace

from curator.checks._faults import Fault, line_findings
from curator.checks._mentions import is_history
from curator.checks._project.branches import Branches
from curator.checks._project.manifests import Manifests
from curator.checks._project.package_manager import left_managers
from curator.checks._project.versions import Versions
from curator.checks.check import CheckInput
from curator.corvin.finding import Finding


def drifted(given: CheckInput) -> Iterator[Finding]:
    manifests = Manifests(given)
    versions, branches = Versions(manifests), Branches(manifests)
    faults: list[Fault] = []
    for claim in given.claims:
        if not is_history(claim):
            faults += left_managers(claim, manifests, given.history)
            faults += versions.contradicted(claim)
            faults += branches.merged(claim)
    for found in line_findings(faults, given.index.known_credentials):
        # A note may overtake the same entry, and that finding has no variant.
        yield replace(found, check="outdated", variant=found.variant or found.entry.id)

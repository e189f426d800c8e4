"""A file of the workspace as a masked document."""

from bisect import bisect_right
from collections.abc import Collection
from itertools import accumulate
from typing import NamedTuple

from curator.errors import Problem
from curator.text.credentials import find_credentials, mask, traced_values
from curator.text.decoding import UnreadableError, decode, exact_text, read_bytes
from curator.text.plain import split_lines
from curator.workspace import WorkspaceFile
from curator.workspace.document import parse_document
from curator.workspace.entry import CredentialSite, Document


class FileText(NamedTuple):
    """Unmasked, with LF line ends. It must not be shown or stored."""

    file: WorkspaceFile
    text: str
    problems: list[Problem]
    refused: str = ""
    """What shows of a file that is not valid text. It serves only to keep its credentials masked."""

    def credentials(self) -> tuple[list[CredentialSite], set[str]]:
        """Where they stand, and the values that should be masked in other places too."""
        if self.refused:
            return [], FileText(self.file, self.refused, []).credentials()[1]
        found = find_credentials(self.text)
        if not found:
            return [], set()
        ends = list(accumulate(len(line) + 1 for line in self.text.split("\n")))
        sites = [
            CredentialSite(bisect_right(ends, each.start) + 1, each.kind, each.certain) for each in found
        ]
        return sites, traced_values(self.text, found)

    def document(self, known: Collection[str] = (), has_credentials: bool = True) -> Document:
        """Where `credentials` found none, say so: it spares a second search."""
        is_clean = not has_credentials and not any(value in self.text for value in known)
        masked = self.text if is_clean else mask(self.text, known)
        document = parse_document(self.file.name, masked, self.file.syntax)
        document.problems.extend(self.problems)
        return document


def read_file(file: WorkspaceFile) -> FileText:
    """A file that cannot be read is empty, and has a problem that says why."""
    data = b""
    try:
        text = exact_text(data := read_bytes(file.path)).replace("\0", "")
    except UnreadableError as error:
        problem = Problem(file.name, f"was not checked, as it {error}" if data else str(error))
        return FileText(file, "", [problem], "\n".join(split_lines(decode(data).text)))
    return FileText(file, "\n".join(split_lines(text)) if "\r" in text else text, [])


def load_document(file: WorkspaceFile, known: Collection[str] = ()) -> Document:
    """`known` holds credentials seen in other files; `Index.known_credentials` has them all."""
    text = read_file(file)
    sites, values = text.credentials()
    return text.document({*known, *values}, bool(sites))

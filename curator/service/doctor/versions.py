"""Whether a host is newer than the one that curator was tested with. No host is run to find out."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from packaging.version import InvalidVersion, Version

from curator.hosts.common.host import Host
from curator.hosts.common.reach import json_value, peek, real
from curator.hosts.common.transcripts.events import table_of
from curator.hosts.common.transcripts.finding import Transcript
from curator.service.doctor.item import Item

_TAIL_BYTES = 512 * 1024


def newer_version(host: Host, latest_first: Sequence[Transcript]) -> Iterator[Item]:
    """Transcripts count too, since an editor or a desktop app brings a client of its own."""
    if not host.tested_version:
        return
    names = [*_installed(host), *(_recorded(host, latest_first[0].path) if latest_first else ())]
    newest = max(filter(None, map(_release, names)), default=None)
    if newest and newest > Version(host.tested_version):
        message = (
            f"{host.title} {newest} is newer than {host.tested_version}, with which curator was tested. "
            "What it loads may have changed; look for a newer curator."
        )
        yield Item("version", "note", message)


def _release(name: object) -> Version | None:
    """Without a suffix such as `-nightly`."""
    with suppress(InvalidVersion):
        if isinstance(name, str) and (numbers := re.match(r"\d{1,9}(?:\.\d{1,9})+", name)):
            return Version(numbers[0])
    return None


def _installed(host: Host) -> Iterator[object]:
    places = (None, *(Path.home() / folder for folder in (".local/bin", *host.program_folders)))
    if not (found := next(filter(None, (shutil.which(host.program, path=each) for each in places)), None)):
        return
    program = real(Path(found))
    # A native installer names the program after its version.
    if program.parent.name == "versions":
        yield program.name
    for folder in program.parents:
        manifest = peek(folder / "package.json")
        if json_value(manifest, "name") == host.distribution:
            yield json_value(manifest, "version")
    libraries = [str(folder) for folder in program.parent.parent.glob("lib/python*/site-packages")]
    for each in distributions(name=host.distribution, path=libraries):
        yield each.version


def _recorded(host: Host, path: Path) -> Iterator[object]:
    if not (version_in := getattr(host.load("transcripts"), "version_in", None)):
        return
    with suppress(OSError), path.open("rb") as file:
        first = file.readline(_TAIL_BYTES)
        file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
        yield from {version_in(table_of(line)) for line in (first, *file.read(_TAIL_BYTES).splitlines())}

"""Where Gemini CLI keeps a project's sessions."""

from collections.abc import Iterator

from curator.hosts.common.layout import Layout
from curator.hosts.common.reach import Reach, is_folder, peek
from curator.hosts.common.transcripts.finding import Transcript, files_in, within
from curator.hosts.gemini.layout import home


def find(reach: Reach, layout: Layout | None) -> Iterator[Transcript]:
    """Each folder that it was started in has a store. A session names no folder itself."""
    if not is_folder(folder := home()):
        return
    from curator.hosts.gemini.files import store_of, stores

    root, owns = reach.root, within(reach.root)
    if root.name == "memory" and peek(root.parent / ".project_root"):
        found = [root.parent]
    else:
        names = stores(folder)
        own = (each for each in names if each.startswith(str(root)) and owns(each))
        found = [store for project in own if (store := store_of(project, folder, names))]
    for store in found:
        yield from map(Transcript, files_in(store / "chats"))

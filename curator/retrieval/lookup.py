"""Search as the settings ask: by words, or by words and meaning."""

from curator.errors import CuratorError
from curator.extras import install_command
from curator.retrieval.index import Index
from curator.retrieval.indexing import Progress
from curator.retrieval.search import Hit, search_terms
from curator.settings import user_settings_path
from curator.text.terms import terms
from curator.workspace import Workspace


def find_passages(index: Index, workspace: Workspace, text: str, limit: int, progress: Progress) -> list[Hit]:
    name = workspace.settings.semantic_model
    if not name:
        return search_terms(index, terms(text), limit)
    try:
        from curator.retrieval.embedding import load_model
        from curator.retrieval.hybrid import Hybrid

        progress("Loading the model", 0, 1)
        model = load_model(name)
    except ImportError as error:
        raise CuratorError(
            f"semantic_model needs the extra `semantic` ({error}). Remove the setting from "
            f"{user_settings_path()}, or run: {install_command('semantic')}"
        ) from error
    return Hybrid(index, model, workspace.cache_dir, progress).search(text, limit)

"""The names of a repository's things that a text uses."""

import re

_WORD = re.compile(r"(?<![\w./~$<>*{}@\\-])(?:\./)?\.?[A-Za-z_][\w./-]*(?![\w./-]*[<*{])", re.ASCII)
_ADDRESS = re.compile(r"\w+://\S+")
_IN_CODE = re.compile(r"`([^`\n]+)`")
_SHAPED_LIKE_CODE = re.compile(r"[a-z][a-z0-9][A-Z]|\w_\w|/$|\w\w\.[a-z]{1,5}$")
_TASK = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun|mise|deno) (?:run|task)|make|just|task|rake|rails|pnpm|yarn) +(\w[\w:.-]*)"
)
_SHORTEST = 3


def words_in(text: str) -> list[str]:
    """Any of them may be a path."""
    found = (word.rstrip(".-").removeprefix("./") for word in _WORD.findall(_ADDRESS.sub(" ", text)))
    return list(dict.fromkeys(w for w in found if len(w) >= _SHORTEST and ".." not in w and "//" not in w))


def names_in(text: str) -> list[str]:
    """Paths and identifiers: what is shaped like one, or stands alone in backticks."""
    spans = (span for code in _IN_CODE.findall(text) if " " not in (span := code.partition("(")[0]))
    quoted = {word for span in spans for word in words_in(span)}
    names = (word for word in words_in(text) if word in quoted or _SHAPED_LIKE_CODE.search(word))
    return list(dict.fromkeys(part for name in names for part in _parts(name)))


def tasks_in(text: str) -> list[str]:
    """The scripts and targets that its commands run."""
    return _TASK.findall(text)


def _parts(name: str) -> list[str]:
    """Code that defines `Client.close` need never spell it so."""
    owner, _, member = name.rpartition(".")
    is_member = owner and "/" not in name and not re.fullmatch(r"[a-z0-9]{1,5}", member)
    return [part for part in name.split(".") if len(part) >= _SHORTEST] if is_member else [name]

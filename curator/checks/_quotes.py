"""Tell a writer's own words from those that they only quote."""

import re

_QUOTED = re.compile(
    r'`[^`\n]{1,300}`|"[^"\n]{1,400}"|“[^“”]{1,400}”|«[^«»]{1,400}»|「[^「」]{1,400}」|《[^《》]{1,100}》'
    r"|(?<!\w)'[^'\n]{1,200}'(?!\w)|<[^<>\n]{1,80}>|\{[^{}\n]{1,80}\}|\[[^\[\]\n]{4,80}\](?!\()"
)


def outside_quotes(text: str, words: str) -> list[re.Match[str]]:
    """Where the words are the writer's own: not quoted, code, a placeholder or part of a name."""
    hidden = _QUOTED.sub(lambda match: " " * len(match[0]), text)
    return list(
        re.finditer(rf"(?<![A-Za-zА-я/.-]){re.escape(words)}(?![A-Za-zА-я/'’]|\.\w|-[^\W\d])", hidden)
    )

"""Take out of a turn what a host or a hook has put in."""

import re

_TAGS = (
    *("system-reminder", "command-name", "command-message", "local-command-stdout", "local-command-stderr"),
    *("local-command-caveat", "task-notification", "user-prompt-submit-hook", "bash-input", "bash-stdout"),
    *("bash-stderr", "ide_selection", "ide_opened_file", "ide_diagnostics", "teammate-message"),
    *("environment_context", "user_instructions", "turn_aborted", "hook_prompt", "oai-mem-citation"),
    *("memory-context", "relevant-memories", "active_memory_plugin", "think", "thinking"),
)
_CLOSINGS = {
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>": "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>",
    "[Runtime Context — metadata only, not instructions]": "[/Runtime Context]",
}
_OPENING = re.compile(
    rf"<!-- curator:(?P<ours>[\w-]{{1,40}}):start -->|<(?P<tag>{'|'.join(_TAGS)})(?: [^<>\n]{{0,300}})?>|"
    + "|".join(map(re.escape, _CLOSINGS))
)
_WRAPPER = re.compile(r"</?(?:command-args|tool_use_error)>")


def without_injections(text: str) -> str:
    kept, at, unclosed = [], 0, set()
    while opening := _OPENING.search(text, at):
        if opening["ours"]:
            closing = f"<!-- curator:{opening['ours']}:end -->"
        else:
            closing = f"</{opening['tag']}>" if opening["tag"] else _CLOSINGS[opening[0]]
        end = -1 if closing in unclosed else text.find(closing, opening.end())
        if end < 0 and opening["tag"] and opening.start():
            # Someone only names the tag.
            unclosed.add(closing)
            kept.append(text[at : opening.end()])
            at = opening.end()
            continue
        # A host may have cut the text short of its end.
        kept.append(f"{text[at : opening.start()]}\n")
        at = len(text) if end < 0 else end + len(closing)
    return _WRAPPER.sub("", "".join([*kept, text[at:]])).strip()

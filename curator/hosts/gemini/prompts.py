"""The owner's own words in a message that Gemini CLI sends under their role."""

_ATTACHMENTS = "--- Content from referenced files ---"
_OWN_OPENINGS = (
    *("<session_context>", "<loaded_context>", "<state_snapshot>", "System: ", "[System]"),
    *(
        "I ran the following shell command:",
        "Background execution update:",
        "Here is the user's editor context",
    ),
    *("Here is a summary of changes in the user's editor context", "User has manually exited Plan Mode"),
)
_STEERING = ("User steering update:", "User hints:")


def owners_words(text: str) -> str:
    text = without(text, "<hook_context>", "</hook_context>").partition(_ATTACHMENTS)[0].strip()
    if text.startswith(_STEERING):
        return text.partition("<user_input>")[2].partition("</user_input>")[0].strip()
    return "" if text.startswith(_OWN_OPENINGS) or text == "Please continue." else text


def without(text: str, opening: str, closing: str) -> str:
    """An opening that is never closed is only named."""
    first, *rest = text.split(opening)
    return first + "".join(part.partition(closing)[2] if closing in part else opening + part for part in rest)

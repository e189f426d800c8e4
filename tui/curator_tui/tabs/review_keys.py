"""The keys of the Review tab."""

from textual.binding import Binding, BindingType

from curator_tui.tabs.tab import key

BINDINGS: list[BindingType] = [
    key("review.accept", "a", "Accept", "Apply the proposed fix", footer=True),
    key("review.edit", "e", "Edit", "Reword the fix here, then apply it", footer=True),
    key("review.edit_outside", "E", "Edit in your editor", "Reword the fix in $EDITOR, then apply it"),
    key("review.reject", "r", "Reject", "Set the finding aside until there is new evidence", footer=True),
    key("review.snooze", "s", "Snooze", "Set the finding aside for a while", footer=True),
    key("review.pin", "p", "Pin", "Never propose to archive this entry, or lift that", footer=True),
    key("review.archive", "x", "Archive", "Move the entry or block to the archive", footer=True),
    key("review.accept_page", "A", "Accept the page", "Preview and apply this page's safe fixes"),
    key("review.search", "slash", "Filter by words", "Show only findings that hold some words"),
    key("review.choose_filter", "f", "Filter by check or file", "Show only one check, or one file"),
    key("review.toggle_doubtful", "l", "Low confidence", "Show or hide findings of low confidence"),
    key("review.clear_filter", "escape", "Clear the filter", "Show all findings again"),
    key("review.show_in_memory", "m", "Show in Memory", "See the entry in its file"),
    key("review.worth_a_look", "w", "Worth a look", "List the stalest entries that have no finding"),
    key("review.zoom", "z", "Zoom", "Give the details most of the screen, or take it back"),
    Binding("n", "page(1)", "Next page", False, tooltip="Go to the next twenty", id="review.next"),
    Binding("N", "page(-1)", "Previous page", False, tooltip="Go back twenty", id="review.previous"),
    Binding("space", "read(1)", "Read on", False, tooltip="Scroll the details down", id="review.read_on"),
    Binding("b", "read(-1)", "Read back", False, tooltip="Scroll the details up", id="review.read_back"),
]

"""Mask a conversation, in which a credential is labelled in one turn and stands bare in another."""

from curator.text.credentials import MASK, find_credentials, mask_printed, masked_spans, traced_values
from curator.text.credentials.fingerprints import Fingerprints
from curator.text.plain import plain

# A credential that begins in the kept text is recognised by what follows, too.
_MARGIN = 1000


class Masker:
    def __init__(self, everywhere: Fingerprints, in_transcripts: Fingerprints) -> None:
        self.everywhere = everywhere
        self.in_transcripts = in_transcripts
        """Also what a tool, a page or a stranger labelled, who must not get to mask words of the memory."""
        self.learned: set[str] = set()
        """Values that were not known before."""
        in_transcripts.include(everywhere)

    def learn(self, value: str, *, is_trusted: bool = True) -> None:
        # A passage has lost its markup, and a value may have lost some of itself with that.
        forms = {value, plain(value)} if 2 * len(plain(value)) > len(value) else {value}
        prints = self.everywhere if is_trusted else self.in_transcripts
        if new := {form for form in forms if prints.learn(form)}:
            self.learned |= new
        if is_trusted:
            self.in_transcripts.include(prints)

    def head(self, text: str, length: int, *, is_trusted: bool = False) -> str:
        """The masked start of the text."""
        window = text[: length + _MARGIN].encode("utf-8", "replace").decode().replace("\0", " ")
        found = find_credentials(window)
        for value in traced_values(window, found):
            self.learn(value, is_trusted=is_trusted)
        traced = self.in_transcripts.found_in(window)
        if not found and not traced:
            return window[:length]
        kept, at = [], 0
        for start, end in masked_spans(window, traced):
            if start < length:
                kept.append(window[at:start])
                at = end
        return MASK.join([*kept, window[at:length]])

    def hide_traced(self, text: str) -> str:
        return mask_printed(text, self.in_transcripts)

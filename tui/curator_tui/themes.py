"""The app's own themes. The stylesheet uses theme variables only, so Textual's themes work too."""

from textual.theme import Theme

DARK = Theme(
    name="curator-dark",
    primary="#6ea8e0",
    secondary="#7c8bb0",
    accent="#d9a766",
    success="#6fbf8b",
    warning="#e0b050",
    error="#e8707a",
    foreground="#dde1ea",
    background="#14171f",
    surface="#1b1f2a",
    panel="#252b3a",
    variables={
        "block-cursor-background": "#2f4160",
        "block-cursor-foreground": "#ffffff",
        "block-cursor-blurred-background": "#252b3a",
        "block-cursor-text-style": "none",
        "text-muted": "#929bb0",
    },
)
LIGHT = Theme(
    name="curator-light",
    dark=False,
    primary="#2f6cb0",
    secondary="#5d6b8c",
    accent="#b06a10",
    success="#2a9150",
    warning="#c08400",
    error="#d23445",
    foreground="#23262e",
    background="#faf8f3",
    surface="#f2efe7",
    panel="#e6e2d6",
    variables={
        "block-cursor-background": "#cddff5",
        "block-cursor-foreground": "#10131a",
        "block-cursor-blurred-background": "#e6e2d6",
        "block-cursor-text-style": "none",
        "text-muted": "#646a78",
    },
)

import re
from pathlib import Path

import generate
import pytest


@pytest.mark.parametrize("name", generate.PAGES)
def test_generated_page_is_current(name):
    page = Path(generate.__file__).with_name(name)
    assert page.read_text("utf-8") == generate.PAGES[name](), "run `make docs`"


ROOT = Path(generate.__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page_is_listed_and_its_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for name, anchor in re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", prose):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (name or page.name)).read_text("utf-8"))
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
    assert page.name == "README.md" or f"({page.relative_to(ROOT)})" in PAGES[0].read_text("utf-8")

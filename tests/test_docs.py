from pathlib import Path

import generate
import pytest


@pytest.mark.parametrize("name", generate.PAGES)
def test_generated_page_is_current(name):
    page = Path(generate.__file__).with_name(name)
    assert page.read_text("utf-8") == generate.PAGES[name](), "run `make docs`"

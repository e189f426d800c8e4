"""Ordinary lines of an instruction file that are true, beside like ones that are not."""

from datetime import date

import pytest
from builders import TODAY

import curator
from curator.context.prompt.corrections import corrections_of

PROJECT = {
    ".nvmrc": "22\n",
    ".python-version": "3.12\n",
    "pnpm-lock.yaml": "lockfileVersion: 9\n",
    "package.json": '{"scripts": {"test": "vitest"}}\n',
    "src/kiln.ts": "function readCone(x) { return 1 }\nconst MAX_FIRINGS = 3\n",
    "src/wheel.ts": "spin()\n",
}


def scanned(scratch, text):
    scratch.commit("2026-03-01", {"CLAUDE.md": text + "\n", **PROJECT})
    scratch.commit("2026-03-05", {"src/kiln.ts": "const MAX_SHELVES = 3\n", "src/wheel.ts": None})
    return curator.scan(scratch.root, as_of=date.fromisoformat(TODAY))


@pytest.mark.parametrize(
    "text",
    [
        "- The AWS Lambda runtime is Node 20.",
        "- Debian ships Python 3.9, so use uv.",
        "- ❌ `npm install`",
        "- `npm install` will break the lockfile.",
        "```sh\n# wrong\nnpm install\n```",
        "- Endpoints look like `src/orders.ts`, for instance.",
        "- In the backend repo, see `src/routes.go`.",
        "- The build generates `src/schema.ts`.",
        "- Copy `src/kiln.ts` to `src/kiln.local.ts`.",
        "- The crash was caused by `readCone()` in `src/wheel.ts`.",
        "- `src/kiln.ts` replaces `src/wheel.ts`.",
        "- Run `pnpm test`. In the backend repo, run `pnpm run migrate`.",
        "- Fixed a leak in `readCone()`.",
    ],
)
def test_true_line_is_not_corrected(scratch, text):
    assert not corrections_of(scanned(scratch, text))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("- The runtime is Node 20.", "has node 22"),
        ("- Run `npm install` if the build fails.", "uses pnpm"),
        ("```sh\n# set up\nnpm install\n```", "uses pnpm"),
        ("- Run `pnpm test`. Then run `pnpm run migrate`.", "no script `migrate`"),
        ("- The schema is in `src/schema.ts`.", "does not exist"),
        ("- Login broke once. Always call `readCone()` first.", "readCone was removed"),
        ("- `MAX_FIRINGS` limits the firings.", "MAX_FIRINGS was removed"),
    ],
)
def test_untrue_line_is_corrected(scratch, text, told):
    (correction,) = corrections_of(scanned(scratch, text)).values()
    assert told in correction

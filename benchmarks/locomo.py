"""Question recall@5 of `curator search` on LoCoMo, by words alone and with an embedding model.

python benchmarks/locomo.py LOCOMO10.json [MODEL [FOLDER]]

LoCoMo is by Adyasha Maharana, Dong-Ho Lee, Sergey Tulyakov, Mohit Bansal, Francesco Barbieri and Yuwei Fang
(github.com/snap-research/locomo, data/locomo10.json, CC BY-NC 4.0). None of it is part of curator.

Each conversation becomes a workspace, with a diary for each session and a line for each turn. A question
scores the share of the turns cited for it that are among the first five results. FOLDER keeps the workspaces
and their vectors for another run.
"""

import json
import os
import re
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from statistics import mean, stdev

import curator
from curator.settings import user_settings_path

MODEL = "Xenova/all-MiniLM-L6-v2"
RESULTS = 5
# These questions are made to have no answer.
ADVERSARIAL = 5

Place = tuple[str, int]
Question = tuple[Path, str, set[Place]]


def write_workspace(root: Path, talk: dict) -> dict[str, Place]:
    """Returns where each turn went."""
    places = {}
    for session in (key for key in talk if re.fullmatch(r"session_\d+", key)):
        day = datetime.strptime(talk[f"{session}_date_time"].split(" on ")[1], "%d %B, %Y").date()
        name, turns = f"memory/{day}-{session}.md", talk[session]
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        lines = (f"- {turn['speaker']}: {' '.join(turn['text'].split())}\n" for turn in turns)
        (root / name).write_text("".join(lines), "utf-8")
        places |= {turn["dia_id"]: (name, line) for line, turn in enumerate(turns, 1)}
    (root / "MEMORY.md").touch()
    return places


def read_questions(data: Path, folder: Path) -> list[Question]:
    questions = []
    for number, sample in enumerate(json.loads(data.read_text("utf-8"))):
        root = folder / f"conversation-{number}"
        places = write_workspace(root, sample["conversation"])
        for asked in sample["qa"]:
            cited = {places[key] for key in re.findall(r"D\d+:\d+", str(asked["evidence"])) if key in places}
            if cited and asked["category"] != ADVERSARIAL:
                questions.append((root, asked["question"], cited))
    return questions


def recall_of(root: Path, question: str, cited: set[Place]) -> float:
    found = {(each.file, each.lines[0]) for each in curator.search(question, root, limit=RESULTS)}
    return len(found & cited) / len(cited)


def main(data: str, model: str = MODEL, kept: str = "") -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(kept or scratch).resolve()
        # The model stays in the user's hub cache, which would otherwise move with ours.
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        os.environ.setdefault("HF_HOME", str(cache / "huggingface"))
        os.environ.update(XDG_CACHE_HOME=str(folder / "cache"), XDG_CONFIG_HOME=str(folder / "config"))
        user_settings_path().parent.mkdir(parents=True, exist_ok=True)
        questions, runs = read_questions(Path(data), folder), []
        for label, settings in (("words", ""), ("hybrid", f"semantic_model = {json.dumps(model)}\n")):
            user_settings_path().write_text(settings, "utf-8")
            runs.append([recall_of(*question) for question in questions])
            print(f"{label:8}recall@{RESULTS} {mean(runs[-1]):.3f}  n={len(questions)}", flush=True)
    gains = [hybrid - words for words, hybrid in zip(*runs, strict=True)]
    print(f"gain    {mean(gains):+.3f} ± {1.96 * stdev(gains) / len(gains) ** 0.5:.3f} (95%, paired)")


if __name__ == "__main__":
    main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 4 else sys.exit(__doc__)

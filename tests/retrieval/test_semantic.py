"""Hybrid search, with a tiny model built here, and once with a real one."""

import json
import random
import shutil
import sqlite3
import string
import subprocess
import sys
from contextlib import closing

import numpy as np
import onnx
import pytest
from hooking import set_users
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import HTTPError, OfflineModeIsEnabled
from invoking import run
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import curator
from curator.retrieval.vectors import EMBEDDING_STEP, vectors_path
from curator.text.nonsense import nonsense
from curator.workspace import find_workspace

REAL_MODEL = "Xenova/all-MiniLM-L6-v2"
EXTRA = {"onnxruntime", "tokenizers", "huggingface_hub"}
MEANINGS = (("dog", "puppy"), ("car", "automobile"), ("invoice", "bill"))
WIDTH = 32
PUPPY, CAR, ORDER = "Adopted the puppy.", "Sold an automobile.", "Order ZX-4417 was shipped."
LINES = [PUPPY, CAR, ORDER, "Paid one bill.", "Fired two kilns.", "Restarted mailrelay."]


def build_model(folder, meanings=MEANINGS):
    """Words of one meaning share a direction. Any other word is spelt out in faint, random letters."""
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    table = np.random.default_rng(0).normal(0, 0.01, (1 + len(letters), WIDTH))
    table[:, : len(meanings)] *= 0.1
    vectors = dict(zip(["[UNK]", *letters], table, strict=True))
    vectors |= {word: np.eye(WIDTH)[axis] for axis, words in enumerate(meanings) for word in words}
    tokenizer = Tokenizer(models.WordPiece({token: number for number, token in enumerate(vectors)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "length"])],
        [helper.make_tensor_value_info("tokens", TensorProto.FLOAT, ["batch", "length", WIDTH])],
        [numpy_helper.from_array(np.array(list(vectors.values()), np.float32), "table")],
    )
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / "tokenizer.json"))
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(model, folder / "model.onnx")
    return folder


def choose(model):
    set_users(f"semantic_model = {json.dumps(str(model))}")


def write_days(scratch, lines):
    days = {f"memory/2026-03-{day:02}.md": f"- {line}\n" for day, line in enumerate(lines, 1)}
    return scratch.write({"MEMORY.md": "- Clay is grey.\n", **days})


@pytest.fixture
def diary(scratch):
    return write_days(scratch, LINES)


@pytest.fixture
def model(home):
    choose("~/model")
    return build_model(home / "model")


def quotes(scratch, text, **options):
    return [cited.quote for cited in curator.search(text, scratch.root, **options)]


def embedded(scratch):
    steps = []
    quotes(scratch, "dog", progress=lambda step, done, total: steps.append((step, total)))
    return max((total for step, total in steps if step == EMBEDDING_STEP), default=0)


def cache_of(scratch):
    return vectors_path(find_workspace(scratch.root).cache_dir)


def stored(scratch):
    with closing(sqlite3.connect(cache_of(scratch))) as database:
        return database.execute("SELECT count(*) FROM vectors").fetchone()[0]


def in_process(code, scratch, *args):
    line = [sys.executable, "-c", f"import sys; {code}; from curator.cli import main; main()"]
    return subprocess.run([*line, *args, "--workspace", scratch.root], capture_output=True, text=True)


def test_a_paraphrase_is_found_only_with_a_model(diary, home):
    assert quotes(diary, "dog") == []
    choose(build_model(home / "model"))
    assert quotes(diary, "dog") == [PUPPY]
    assert quotes(diary, "car") == [CAR]


def test_meaning_reorders_passages_that_share_a_common_word(scratch, model):
    write_days(scratch, [*(f"Weekly {number}." for number in range(9)), "Weekly puppy walk.", *LINES[1:]])
    assert quotes(scratch, "weekly dog", limit=1) == ["Weekly puppy walk."]
    choose("")
    assert quotes(scratch, "weekly dog", limit=1) != ["Weekly puppy walk."]


def test_meaning_never_outvotes_an_exact_rare_term(scratch, model):
    walks = [f"Weekly puppy walk {number}." for number in range(6)]
    write_days(scratch, [ORDER, *walks, *(f"Weekly kiln check {number}." for number in range(4))])
    scratch.write({"memory/2026-02-01.md": "- Sold the automobile to Quenby.\n"})
    assert quotes(scratch, "Quenby weekly dog", limit=2)[0] == "Sold the automobile to Quenby."
    assert quotes(scratch, "ZX-4417 weekly dog")[0] == ORDER


def test_a_little_word_is_no_rare_term_even_in_a_short_record(scratch, model):
    write_days(scratch, ["Fired the kiln.", "Walked a puppy to the far end of our long street.", *LINES[1:]])
    assert "puppy" in quotes(scratch, "the dog")[0]


def test_nonsense_stays_under_the_noise_floor(diary, model):
    chance = random.Random(1)
    assert sum(bool(quotes(diary, nonsense(chance, 3))) for _ in range(20)) <= 1


def test_each_text_is_embedded_once_and_forgotten_with_its_line(diary, model):
    assert embedded(diary) >= len(LINES)
    assert embedded(diary) == 0
    before = stored(diary)
    diary.write({"memory/2026-03-01.md": None, "memory/2026-03-19.md": f"- Washed a car.\n- {PUPPY}\n"})
    assert embedded(diary) == 1
    diary.write({"memory/2026-03-19.md": None})
    assert quotes(diary, "dog") == []
    assert stored(diary) == before - 1


def test_another_model_does_not_use_the_old_vectors(diary, model):
    assert quotes(diary, "dog") == [PUPPY]
    build_model(model, (("puppy",), ("invoice",), ("dog", "automobile")))
    assert quotes(diary, "dog") == [CAR]


def test_a_damaged_cache_is_rebuilt(diary, model):
    first = embedded(diary)
    cache_of(diary).write_bytes(b"not a database" * 500)
    assert embedded(diary) == first
    with closing(sqlite3.connect(cache_of(diary))) as database, database:
        database.execute("UPDATE vectors SET vector = x'00'")
    assert quotes(diary, "dog") == [PUPPY]


@pytest.mark.parametrize("text", ["", "\0", "\udcff", "?!", "x" * 50_000], ids=lambda text: ascii(text[:4]))
def test_odd_queries_find_nothing(diary, model, text):
    assert quotes(diary, text) == []


def test_an_empty_record(scratch, model):
    assert quotes(write_days(scratch, []), "dog") == []


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("model.onnx", None, "must hold tokenizer.json and one of"),
        ("model.onnx", b"junk", "cannot be loaded"),
        ("tokenizer.json", b"{", "cannot be loaded"),
    ],
)
def test_a_broken_model_is_named(diary, model, file, content, words):
    (model / file).write_bytes(content) if content else (model / file).unlink()
    done = run(diary, "search", "dog")
    assert done.exit_code == 2 and words in " ".join(done.stderr.split())


@pytest.mark.parametrize("value", ["3", '"./model"', '"model"', '"https://example.com/a/b"'])
def test_a_wrong_value_is_named(diary, value):
    set_users(f"semantic_model = {value}")
    with pytest.raises(curator.CuratorError, match="semantic_model must be a hub name"):
        quotes(diary, "dog")


def test_the_workspace_cannot_choose_a_model(diary):
    with pytest.raises(curator.CuratorError, match="can be set only in"):
        quotes(diary.write({"curator.toml": 'semantic_model = "some/model"'}), "dog")


def test_a_hub_model_is_used_offline_once_it_is_on_the_disk(diary, model, home, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    choose("some/model")
    done = diary.run("search", "dog")
    assert done.returncode == 2 and "some/model cannot be downloaded" in done.stderr
    repository, commit = home / "hub" / "models--some--model", "0" * 40
    shutil.copytree(model, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert PUPPY in diary.run("search", "dog").stdout


def test_only_search_with_a_model_needs_the_extra(diary, model):
    without = f"sys.modules.update(dict.fromkeys({sorted(EXTRA)}))"
    done = in_process(without, diary, "search", "puppy")
    assert done.returncode == 2 and "onnxruntime>=" in done.stderr
    assert in_process(without, diary, "scan").returncode == 0
    assert in_process(without, diary, "recall", "puppy").returncode == 0
    choose("")
    assert PUPPY in in_process(without, diary, "search", "puppy").stdout


def test_a_real_model(diary):
    # A download retries for half a minute before it gives up; this asks once.
    try:
        get_hf_file_metadata(hf_hub_url(REAL_MODEL, "tokenizer.json"), timeout=10, token=False)
    except (HTTPError, OfflineModeIsEnabled) as error:  # No connection is an HTTPError too.
        pytest.skip(f"{REAL_MODEL} cannot be had: {error}")
    choose(REAL_MODEL)
    done = diary.run("search", "Which pet do we own?", "--limit", "1")
    if "cannot be downloaded" in done.stderr:
        pytest.skip(done.stderr.strip().splitlines()[-1])
    assert PUPPY in done.stdout, done.stderr
    assert CAR in diary.run("search", "got rid of my vehicle", "--limit", "1").stdout
    assert ORDER in diary.run("search", "dog ZX-4417", "--limit", "1").stdout
    assert "No diary or note matches" in diary.run("search", "qwfp blorm hjkl").stdout

"""A sentence-embedding model in ONNX, from a folder or the Hugging Face hub. Needs the extra `semantic`."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from curator.errors import CuratorError

Vectors = NDArray[np.float32]

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_MOST_TOKENS = 128
_MOST_CHARACTERS = 2000


class Model:
    def __init__(self, name: str, tokenizer: Path, weights: Path) -> None:
        # ONNX Runtime reports to its maker unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        self._name = name
        options = onnxruntime.SessionOptions()
        # One short text leaves little to share out, and the agent needs the other cores.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        with _blaming(name, "cannot be loaded"):
            self._tokenizer = Tokenizer.from_file(tokenizer).compile()
            self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
            self.fingerprint = _digest(tokenizer) + _digest(weights)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.width = len(self.embed("a"))

    def embed(self, text: str) -> Vectors:
        """The mean of the text's tokens, of length 1.

        Never batched: a quantised model scales by the batch, so a vector would depend on its company.
        """
        text = text[:_MOST_CHARACTERS].encode("utf-8", "replace").decode()
        with _blaming(self._name, "does not embed text"):
            tokens = self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS)).ids
            ids = np.array([tokens or [0]], np.int64)
            known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
            output = self._session.run(None, {name: known[name] for name in self._inputs})[0][0]
            return unit(np.atleast_2d(output).mean(axis=0, dtype=np.float32))


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def load_model(name: str) -> Model:
    """`name` is an absolute path or a hub name. The hub is asked only for what is not on the disk yet."""
    files = _in_folder(Path(name)) if Path(name).is_absolute() else _from_hub(name)
    return _loaded(name, *files, tuple(path.stat().st_mtime_ns for path in files))


@lru_cache(maxsize=1)
def _loaded(name: str, tokenizer: Path, weights: Path, _stamps: tuple[int, ...]) -> Model:
    return Model(name, tokenizer, weights)


def _in_folder(folder: Path) -> tuple[Path, Path]:
    with _blaming(str(folder), "cannot be read"):
        weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
        if weights and (folder / _TOKENIZER).is_file():
            return folder / _TOKENIZER, weights
    raise CuratorError(f"semantic_model: {folder} must hold {_TOKENIZER} and one of {', '.join(_WEIGHTS)}")


def _from_hub(name: str) -> tuple[Path, Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    with _blaming(name, "cannot be downloaded"):
        tokenizer, *weights = (try_to_load_from_cache(name, file) for file in (_TOKENIZER, *_WEIGHTS))
        cached = [path for path in weights if isinstance(path, str)]
        if isinstance(tokenizer, str) and cached:
            return Path(tokenizer), Path(cached[0])
        for file in _WEIGHTS:
            with suppress(RemoteEntryNotFoundError):
                return Path(hf_hub_download(name, _TOKENIZER)), Path(hf_hub_download(name, file))
    raise CuratorError(f"semantic_model: {name} must hold {_TOKENIZER} and one of {', '.join(_WEIGHTS)}")


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@contextmanager
def _blaming(name: str, failure: str) -> Iterator[None]:
    # These libraries' errors have no base in common but Exception.
    try:
        yield
    except Exception as error:
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise CuratorError(f"semantic_model: {name} {failure}: {reason}") from error

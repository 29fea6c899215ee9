"""A pretrained model that turns a note into a vector, passage by passage, without PyTorch.

No code in a model's folder is ever run. It may hold any of these, and the first that it has is used:

| files beside `tokenizer.json` | run by |
|---|---|
| a BERT's `config.json` and `model.safetensors` | ONNX Runtime, on the graph that `bert.py` builds |
| an ONNX export of any encoder | ONNX Runtime |
| a `model.safetensors` that is one table of token vectors | NumPy |
"""

import json
import os
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satwidget.errors import Advice, SatwidgetError
from satwidget.ranking.packing import Floats, unit

#: With a model's own two marks, 256: the most that the small ones are made for.
PASSAGE_TOKENS = 254
#: Of a note with more passages than this, so many are read, from its start to its end.
MOST_PASSAGES = 16

_ONNX_FILES = "onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx"
_TOKENIZER, _WEIGHTS, _POOLING = "tokenizer.json", "model.safetensors", "1_Pooling/config.json"
#: No token is longer on average, so a text is thinned to this before it is tokenised.
_PASSAGE_CHARACTERS = 8 * PASSAGE_TOKENS
_NEEDED = "It needs tokenizer.json, and a BERT's config.json and model.safetensors or else an ONNX export, all whole."

#: Takes the tokens of one passage, and gives a vector for each.
Run = Callable[[NDArray[np.int64]], Floats]


def check_embeddings(model: object) -> str:
    """The `embeddings` argument as it is stored: a folder's full path, a model's name, or "" for False."""
    if model is False:
        return ""
    if not isinstance(model, str | os.PathLike) or not str(model).strip():
        raise SatwidgetError("embeddings must be the name of a sentence-transformers model, its folder, or False.")
    folder = Path(model).expanduser()
    if os.path.isdir(folder):
        _check_files(folder)
        model = str(folder.resolve())
    elif os.path.isfile(folder):
        raise SatwidgetError("That is one file of a model. Give the whole folder.")
    elif not isinstance(model, str) or len(folder.parts) != 2 or folder.is_absolute() or model.startswith("."):
        raise SatwidgetError('There is no such folder. Give the model\'s folder, or its full name: "publisher/model".')
    _check_installed()
    return model


def check_at_hand(model: str) -> None:
    """Fetches a model that goes by a name, so that it is on this computer from now on."""
    _folder_of(model, may_download=True)


class Encoder:
    """Several threads may use one. A name is looked for on this computer, and fetched only if it `may_download`."""

    def __init__(self, model: str, *, may_download: bool) -> None:
        from tokenizers import Tokenizer

        _check_installed()
        try:
            folder = _folder_of(model, may_download=may_download)
            self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._run, has_marks = _runner(folder)
            pooling = _settings(folder / _POOLING)
            self._takes_first = pooling.get("pooling_mode") == "cls" or pooling.get("pooling_mode_cls_token")
            marks = self._tokenizer.encode("").ids if has_marks else []
            self._before, self._after = marks[:-1], marks[-1:]
            self.width = len(self._passage([0]))
        except SatwidgetError:
            raise
        except Exception as error:  # These libraries raise many kinds.
            raise SatwidgetError(f"The model could not be loaded ({type(error).__name__}). {_NEEDED}") from None

    def __call__(self, text: str | None) -> Floats:
        """The mean of the note's passages, in which the nth weighs 1/n. It has length 1, unless the note is empty."""
        text = _thinned((text or "").encode(errors="replace").decode())
        try:
            tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
            if not tokens:
                return np.zeros(self.width, dtype=np.float32)
            passages = np.array_split(tokens, -(-len(tokens) // PASSAGE_TOKENS))
            read = np.unique(np.linspace(0, len(passages) - 1, MOST_PASSAGES).round().astype(int))
            vectors = [self._passage(passages[at].tolist()) / number for number, at in enumerate(read, 1)]
        except Exception as error:  # Its message may have a word of the note.
            raise SatwidgetError(f"The model failed on a note, with a {type(error).__name__}.") from None
        return unit(np.nan_to_num(np.sum(vectors, axis=0)))

    def _passage(self, tokens: list[int]) -> Floats:
        vectors = self._run(np.array([*self._before, *tokens, *self._after], dtype=np.int64))
        return unit(np.asarray(vectors[0] if self._takes_first else vectors.mean(axis=0), dtype=np.float32))


def _thinned(text: str) -> str:
    if len(text) <= MOST_PASSAGES * _PASSAGE_CHARACTERS:
        return text
    starts = np.linspace(0, len(text) - _PASSAGE_CHARACTERS, MOST_PASSAGES).astype(int)
    return " ".join(text[start : start + _PASSAGE_CHARACTERS] for start in starts)


def _check_installed() -> None:
    if not all(map(find_spec, ("onnx", "onnxruntime"))):
        raise SatwidgetError('Embeddings need ONNX Runtime. Install satwidget with its "embeddings" extra.')


def _folder_of(model: str, *, may_download: bool) -> Path:
    folder = Path(model) if os.path.isabs(model) else _fetched(model, may_download=may_download)
    _check_files(folder)
    return folder


def _check_files(folder: Path) -> None:
    if not os.path.isdir(folder):
        raise SatwidgetError(
            "The model's folder is not on this computer.",
            Advice("embeddings", "Open the review with embeddings= anew."),
        )
    if not ((folder / _TOKENIZER).is_file() and any((folder / one).is_file() for one in (_WEIGHTS, *_ONNX_FILES))):
        raise SatwidgetError(f"That folder has no model that can be used. {_NEEDED}")


def _fetched(name: str, *, may_download: bool) -> Path:
    """Only the files that will be used are fetched, since a model may be published in a dozen forms."""
    from huggingface_hub import hf_hub_download, list_repo_files, try_to_load_from_cache

    def cached(file: str) -> Path | None:
        return Path(path) if isinstance(path := try_to_load_from_cache(name, file), str) else None

    def wanted_weights() -> tuple[str, ...]:
        config = cached("config.json")
        return (_WEIGHTS, *_ONNX_FILES) if config and _is_bert(_settings(config)) else (*_ONNX_FILES, _WEIGHTS)

    try:
        if may_download and not (cached(_TOKENIZER) and any(map(cached, wanted_weights()))):
            published = set(list_repo_files(name))
            for file in published & {"config.json", _TOKENIZER, _POOLING}:
                hf_hub_download(name, file)
            # Last, so that a model whose weights are here is whole.
            if weights := next((file for file in wanted_weights() if file in published), None):
                hf_hub_download(name, weights)
        if (tokenizer := cached(_TOKENIZER)) and any(map(cached, wanted_weights())):
            return tokenizer.parent
    except Exception as error:  # As in `Encoder`.
        raise SatwidgetError(
            f"The model could not be fetched ({type(error).__name__}). Check its name. Without internet, save it to a "
            "folder on another computer, copy that here, and give its path."
        ) from None
    if may_download:
        raise SatwidgetError(f"That is no model of embeddings. {_NEEDED}")
    raise SatwidgetError(
        "The model is not on this computer.", Advice("embeddings", "To fetch it, name it with embeddings=.")
    )


def _runner(folder: Path) -> tuple[Run, bool]:
    """With whether the model expects its marks around a passage."""
    from safetensors.numpy import load_file

    config, has_weights = _settings(folder / "config.json"), (folder / _WEIGHTS).is_file()
    if has_weights and _is_bert(config):
        from satwidget.ranking.bert import bert_graph

        return _session(bert_graph(config, load_file(folder / _WEIGHTS))), True
    for export in (folder / name for name in _ONNX_FILES if (folder / name).is_file()):
        return _session(str(export)), True
    (table,) = load_file(folder / _WEIGHTS).values()
    return lambda tokens: table[tokens].astype(np.float32), False


def _session(model: str | bytes) -> Run:
    # Its official builds report to Microsoft unless this is set before they are loaded.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # One passage a thread is the quickest way, and a passage's rounding then depends on no other.
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    wanted, output = [one.name for one in session.get_inputs()], session.get_outputs()[0].name

    def run(tokens: NDArray[np.int64]) -> Floats:
        row = tokens[None]
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        return np.atleast_2d(session.run([output], {name: given[name] for name in wanted})[0][0])

    return run


def _is_bert(config: dict[str, Any]) -> bool:
    """Whether it is what `bert_graph` builds."""
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute")


def _settings(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.is_file() else {}

"""Real models for the tests, fetched from the Hugging Face Hub, and llama.cpp's server to run one on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import urllib3

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MINILM_AS_ONNX = "Xenova/all-MiniLM-L6-v2"
SMOLLM = "HuggingFaceTB/SmolLM2-135M-Instruct"


def llama_server():
    """On the path, or where `.ci/run` installs it."""
    return shutil.which("llama-server", path=os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix, "llama/bin"))]))


def write_gguf(name, file):
    """Converts a small model of the Llama kind to the one format that llama.cpp reads."""
    import gguf
    from huggingface_hub import snapshot_download
    from safetensors.torch import load_file

    folder = Path(snapshot_download(name, allow_patterns=["*.json", "model.safetensors"]))
    config, tokenizer = (json.loads((folder / part).read_bytes()) for part in ("config.json", "tokenizer.json"))
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, special = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if one in special else gguf.TokenType.NORMAL for one in tokens])
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for key, tensor in load_file(folder / "model.safetensors").items():
        weights = tensor.float().numpy()
        if count := heads.get(key.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs of a head's dimensions, where the original pairs its two halves.
            weights = weights.reshape(count, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
        writer.add_tensor(names.get_name(key, [".weight"]), weights.astype("f2" if weights.ndim == 2 else "f4"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(file, context):
    """Gives the address of a server with two slots of `context` tokens each."""
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", port, "--ctx-size", 2 * context, "--parallel", 2, "--threads", 1]
    with (
        file.with_suffix(".log").open("w") as log,
        subprocess.Popen([llama_server(), "--model", file, *map(str, options)], stdout=log, stderr=log) as server,
    ):
        try:
            while not _is_up(url := f"http://127.0.0.1:{port}"):
                assert server.poll() is None, file.with_suffix(".log").read_text()
                time.sleep(0.2)
            yield url
        finally:
            server.kill()


def _is_up(url):
    try:
        return urllib3.request("GET", f"{url}/health", retries=False).status == 200
    except urllib3.exceptions.HTTPError:
        return False

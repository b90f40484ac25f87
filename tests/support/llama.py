"""llama.cpp's server on loopback, with a small real model from the hub."""

import json
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import gguf
import numpy as np
import safetensors
from filelock import FileLock
from huggingface_hub import snapshot_download
from platformdirs import user_cache_path

from tests.support.servers import free_port

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def llama_server(log, model=MODEL):
    """Gives the server's address."""
    port = free_port()
    options = ["--host", "127.0.0.1", "--port", str(port), "--ctx-size", "8192"]
    # Half-precision attention is slow on a build without vector instructions.
    options += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    command = ["llama-server", "--model", converted(model), "--seed", "1", *options]
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def is_ready(port):
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5):
        return True
    return False


def converted(model):
    """The model as a GGUF file, which is kept between runs."""
    path = user_cache_path("agl", ensure_exists=True) / f"{model.rpartition('/')[2]}.gguf"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            source = snapshot_download(model, allow_patterns=["*.json", "model.safetensors"])
            write_gguf(Path(source), path.with_suffix(".part"))
            path.with_suffix(".part").rename(path)
    return path


def write_gguf(source, path):
    config = json.loads((source / "config.json").read_text())
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    vocabulary = json.loads((source / "vocab.json").read_text())
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_token_list(tokens)
    writer.add_token_types([3 if text.startswith("<|") else 1 for text in tokens])
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)
    add_weights(writer, source, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_weights(writer, source, config):
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, tensor in safetensors.deserialize((source / "model.safetensors").read_bytes()):
        bits = np.frombuffer(tensor["data"], np.uint16).astype(np.uint32) << 16  # from bfloat16
        weights = bits.view(np.float32).reshape(tensor["shape"])
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        stored_as = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(stored_as, gguf.quantize(weights, kind), raw_dtype=kind)

"""The multilingual sentence encoder behind readings, recall and reply choice."""

from agl.text.encoder.runtime import Encoder, Vectors, get_encoder

__all__ = ["Encoder", "Vectors", "get_encoder"]

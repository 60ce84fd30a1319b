"""The three adapters with real models, which are downloaded from the Hugging Face Hub."""

from functools import cache
from typing import Any

from synthworld.memory.adapters.langgraph import LangGraph
from synthworld.memory.adapters.mem0 import Mem0
from synthworld.memory.adapters.qdrant import Qdrant
from synthworld.memory.records import Probe

EMBEDDER, WRITER = "Xenova/all-MiniLM-L6-v2", "google/flan-t5-small"
_PASSAGES = 3


@cache
def _embedder() -> tuple[Any, Any]:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDER, "tokenizer.json"))
    options = SessionOptions()
    options.intra_op_num_threads = 1
    model = InferenceSession(hf_hub_download(EMBEDDER, "onnx/model_quantized.onnx"), options)
    return tokenizer, model


@cache
def embed(text: str) -> list[float]:
    """The mean of the tokens' vectors."""
    tokenizer, model = _embedder()
    tokens = tokenizer.encode(text)
    ids = tokens.ids[: sum(tokens.attention_mask)]  # without the padding
    given = {
        "input_ids": [ids],
        "attention_mask": [[1] * len(ids)],
        "token_type_ids": [[0] * len(ids)],
    }
    vector: list[float] = model.run(None, given)[0][0].mean(axis=0).tolist()
    return vector


class EmbeddedLangGraph(LangGraph):
    def __init__(self) -> None:
        import pysqlite3

        self.sqlite = pysqlite3
        super().__init__(embed)


class EmbeddedMem0(Mem0):
    def __init__(self) -> None:
        super().__init__(embed)


class EmbeddedQdrant(Qdrant):
    def __init__(self) -> None:
        super().__init__(embed)


class AnsweringQdrant(EmbeddedQdrant):
    """A search returns only what a language model writes after reading the best passages."""

    def __init__(self) -> None:
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(WRITER)
        self._writer = AutoModelForSeq2SeqLM.from_pretrained(WRITER)

    def recall(self, probe: Probe) -> list[str]:
        if not (notes := "\n".join(super().recall(probe)[:_PASSAGES])):
            return []
        prompt = f"Answer from these notes.\n\n{notes}\n\nQuestion: {probe.query}"
        tokens = self._tokenizer(prompt, return_tensors="pt", truncation=True)
        written = self._writer.generate(**tokens, max_new_tokens=32)
        return [self._tokenizer.decode(written[0], skip_special_tokens=True)]

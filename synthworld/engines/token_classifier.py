"""A Hugging Face model that tags tokens, as its `token-classification` pipeline runs it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any

from synthworld.core.errors import SynthWorldError, UsageError

OVERLAP = 64
"""Tokens that the windows of a long text share. Without windows, the pipeline cuts the text off."""
_WINDOW = 512
"""Tokens, for a model whose tokenizer does not know its limit."""


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Says what is missing or wrong, where the block loads this model."""
    if not (find_spec("transformers") and find_spec("torch")):
        remedy = "pip install transformers torch"
        raise SynthWorldError("the libraries that run a model are not installed", remedy=remedy)
    from transformers import AutoConfig

    remedy = "give the name of a token classifier on the Hub, or its folder"
    try:
        kinds = AutoConfig.from_pretrained(model).architectures or ()
        if is_tagger := any(kind.endswith("ForTokenClassification") for kind in kinds):
            yield
    except (OSError, ValueError) as error:
        cause = f"cannot be loaded: {str(error).splitlines()[0]}"
        raise SynthWorldError(cause, model, remedy) from None
    if not is_tagger:  # the pipeline would give it an untrained head
        raise SynthWorldError("is not trained to classify tokens", model, remedy)


def load(model: str | None) -> Any:
    """A function from a text to the pipeline's entities, each of whole words."""
    if not model:
        raise UsageError("no model is named", remedy="give --model, such as dslim/bert-base-NER")
    with loading(model):
        from transformers import pipeline

        classify = pipeline("token-classification", model, aggregation_strategy="first")
    limit = getattr(classify.model.config, "max_position_embeddings", _WINDOW)
    if classify.tokenizer.model_max_length > limit:
        classify.tokenizer.model_max_length = min(limit, _WINDOW)
    return partial(classify, stride=OVERLAP)

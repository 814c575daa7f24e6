"""Models that the fast runtime cannot build a graph for, run through transformers."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray
from safetensors import SafetensorError

from askwell.errors import ModelError
from askwell.runtime.network import Forward, Output


def load(folder: Path, output: Output) -> tuple[str, Forward]:
    """The model's tokenizer as JSON, and a function that gives `output` for one sequence in fp32."""
    transformers.logging.disable_progress_bar()
    kind = transformers.AutoModelForSequenceClassification if output == "logits" else transformers.AutoModel
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = kind.from_pretrained(
            folder, dtype=torch.float32, weights_only=True, trust_remote_code=False
        ).eval()
    except (pickle.UnpicklingError, EOFError, SafetensorError) as error:
        raise ModelError(
            f"The weights in {folder} are damaged or hold more than tensors, so they are not loaded. "
            "Get them as safetensors."
        ) from error
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        reason = str(error).strip().splitlines()[0]
        raise ModelError(f"transformers cannot load {folder}: {reason} Choose another model.") from error
    if output != "logits" and model.config.is_encoder_decoder:
        model = model.get_encoder()
    takes_types = (
        "token_type_ids" in tokenizer.model_input_names
        and "token_type_ids" in inspect.signature(model.forward).parameters
    )

    def forward(ids: NDArray[np.int64], types: NDArray[np.int64]) -> NDArray[np.float32]:
        extra = {"token_type_ids": torch.from_numpy(types)} if takes_types else {}
        with torch.inference_mode():
            result: NDArray[np.float32] = model(input_ids=torch.from_numpy(ids), **extra)[0].numpy()
        return result

    return tokenizer.backend_tokenizer.to_str(), forward

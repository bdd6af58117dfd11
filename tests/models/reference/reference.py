"""Prints what transformers makes of some prompts: their tokens, and its choice of next token at each position.

For an encoder it prints the vector of sentence-transformers instead. Reads {"models": {name: folder or repository},
"encoders": {the same}, "prompts": [...]} on standard input. check.ts runs it.
"""

import json
import sys

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast
from transformers.utils import cached_file


def record(source: str, prompts: list[str]) -> list[dict[str, str]]:
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=cached_file(source, "tokenizer.json"))
    model = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    records = []
    for prompt in prompts:
        tokens = tokenizer.encode(prompt)
        with torch.no_grad():
            best = model(torch.tensor([tokens])).logits[0].topk(2)
        records.append(
            {
                "tokens": " ".join(map(str, tokens)),
                "choices": " ".join(map(str, best.indices[:, 0].tolist())),
                "leads": " ".join(f"{first - second:.2f}" for first, second in best.values.tolist()),
            }
        )
    return records


def embed(source: str, prompts: list[str]) -> list[dict[str, str]]:
    model = SentenceTransformer(source, device="cpu")
    return [
        {
            "tokens": " ".join(map(str, model.tokenizer.encode(prompt))),
            "vector": " ".join(f"{value:.4f}" for value in model.encode(prompt)),
        }
        for prompt in prompts
    ]


torch.set_num_threads(1)
job = json.load(sys.stdin)
answers = {name: record(source, job["prompts"]) for name, source in job["models"].items()}
vectors = {name: embed(source, job["prompts"]) for name, source in job["encoders"].items()}
json.dump(answers | vectors, sys.stdout)

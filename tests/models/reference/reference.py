"""Prints what transformers makes of some prompts: their tokens, and its choice of next token at each position.

Reads {"models": {name: folder or repository}, "prompts": [...]} on standard input. check.ts runs it.
"""

import json
import sys

import torch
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


torch.set_num_threads(1)
job = json.load(sys.stdin)
json.dump({name: record(source, job["prompts"]) for name, source in job["models"].items()}, sys.stdout)

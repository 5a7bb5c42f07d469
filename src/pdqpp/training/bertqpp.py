"""BERTQPP: a transformer that reads a query and its top result, and says how well the run did."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from tqdm import tqdm

from pdqpp.errors import InputError, first_line
from pdqpp.retrieval.devices import usable_device


class PairScorer:
    """`kind` is "bi_encoder" or "cross_encoder"."""

    def __init__(
        self, kind: str, folder: str, length: int | None = None, device: str | None = None
    ) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self.kind = kind
        self.device = usable_device(device)
        try:
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False
            )
            options: dict[str, Any] = {"dtype": torch.float32, "trust_remote_code": False}
            if kind == "bi_encoder":
                self.model = transformers.AutoModel.from_pretrained(folder, **options)
            else:
                classifier = transformers.AutoModelForSequenceClassification
                self.model = classifier.from_pretrained(folder, num_labels=1, **options)
        except Exception as error:  # loaders fail with many unrelated types
            raise InputError(f"cannot load the model in {folder}: {first_line(error)}") from error
        self.model.to(self.device)
        if length:
            self.tokenizer.model_max_length = min(length, self.model.config.max_position_embeddings)

    @classmethod
    def load(cls, kind: str, folder: Path) -> Self:
        """On the CPU, which is quick enough for one pair a query and leaves the GPUs to others."""
        return cls(kind, str(folder), device="cpu")

    def save(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def __call__(self, query: str, document: str) -> float:
        with torch.inference_mode():
            output = self._outputs([query], [document])
        return float(output if self.kind == "bi_encoder" else output.sigmoid())

    def fit(
        self,
        examples: Sequence[tuple[str, str, float]],
        epochs: int,
        batch_size: int,
        learning_rate: float,
    ) -> None:
        """Learn from (query, top result, effectiveness), with AdamW and a linear schedule."""
        if not all(0 <= value <= 1 for _, _, value in examples):
            raise InputError("BERTQPP learns a metric between 0 and 1")
        functional = torch.nn.functional
        is_bi = self.kind == "bi_encoder"
        loss = functional.mse_loss if is_bi else functional.binary_cross_entropy_with_logits
        batches = [
            b for _ in range(epochs) for b in torch.randperm(len(examples)).split(batch_size)
        ]
        optimiser = torch.optim.AdamW(self.model.parameters(), learning_rate)
        steps = len(batches)
        schedule = transformers.get_linear_schedule_with_warmup(optimiser, steps // 10, steps)
        self.model.train()
        for batch in tqdm(batches, desc=self.kind, unit="batch", mininterval=2, delay=2):
            queries, documents, values = zip(*(examples[at] for at in batch), strict=True)
            outputs = self._outputs(list(queries), list(documents))
            loss(outputs, torch.tensor(values, device=self.device)).backward()
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        self.model.eval()

    def _outputs(self, queries: list[str], documents: list[str]) -> torch.Tensor:
        if self.kind == "bi_encoder":
            return torch.cosine_similarity(self._mean(queries), self._mean(documents))
        return self.model(**self._tokenise(queries, documents)).logits[:, 0]

    def _mean(self, texts: list[str]) -> torch.Tensor:
        tokens = self._tokenise(texts)
        mask = tokens["attention_mask"][..., None]
        return (self.model(**tokens).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)

    def _tokenise(self, *texts: list[str]) -> Any:
        tokens = self.tokenizer(*texts, padding=True, truncation=True, return_tensors="pt")
        return tokens.to(self.device)

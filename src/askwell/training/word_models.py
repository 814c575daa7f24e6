"""The four models over fixed word vectors in section 2.1 of Zhu et al. 2019.

Each takes two padded batches of vectors with their masks, and gives `features` numbers a pair.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from askwell.training.pair_network import comparison, masked_softmax


class WordModel(nn.Module):
    default_size: int
    default_dropout: float
    features: int


class Esim(WordModel):
    """The enhanced sequential inference model (Chen et al. 2017)."""

    default_size, default_dropout = 300, 0.5

    def __init__(self, dimension: int, size: int, dropout: float) -> None:
        super().__init__()
        self.features, self.drop = size, nn.Dropout(dropout)
        self.read, self.compose = _BiLstm(dimension, size), _BiLstm(size, size)
        self.project, self.hidden = nn.Linear(8 * size, size), nn.Linear(8 * size, size)

    def forward(self, a: Tensor, a_mask: Tensor, b: Tensor, b_mask: Tensor) -> Tensor:
        a, b = self.read(self.drop(a), a_mask), self.read(self.drop(b), b_mask)
        like_a, like_b = _align(a @ b.mT, a, a_mask, b, b_mask)
        pooled = torch.cat([self._infer(a, like_a, a_mask), self._infer(b, like_b, b_mask)], dim=-1)
        return torch.tanh(self.hidden(self.drop(pooled)))

    def _infer(self, own: Tensor, aligned: Tensor, mask: Tensor) -> Tensor:
        enhanced = torch.cat([own, aligned, own - aligned, own * aligned], dim=-1)
        composed = self.compose(self.drop(torch.relu(self.project(enhanced))), mask)
        return torch.cat([_sum(composed, mask) / mask.sum(dim=1, keepdim=True), _max(composed, mask)], dim=-1)


class DecomposableAttention(WordModel):
    """Attend, compare and aggregate, without word order (Parikh et al. 2016)."""

    default_size, default_dropout = 200, 0.2

    def __init__(self, dimension: int, size: int, dropout: float) -> None:
        super().__init__()
        self.features = size
        self.project, self.null = (
            nn.Linear(dimension, size, bias=False),
            nn.Parameter(torch.zeros(1, 1, size)),
        )
        self.attend = _feed_forward([size, size, size], dropout)
        self.compare = _feed_forward([2 * size, size, size], dropout)
        self.aggregate = _feed_forward([2 * size, size], dropout)

    def forward(self, a: Tensor, a_mask: Tensor, b: Tensor, b_mask: Tensor) -> Tensor:
        (a, a_mask), (b, b_mask) = self._with_null(a, a_mask), self._with_null(b, b_mask)
        like_a, like_b = _align(self.attend(a) @ self.attend(b).mT, a, a_mask, b, b_mask)
        sides = ((a, like_a, a_mask), (b, like_b, b_mask))
        sums = [_sum(self.compare(torch.cat([own, like], dim=-1)), mask) for own, like, mask in sides]
        result: Tensor = self.aggregate(torch.cat(sums, dim=-1))
        return result

    def _with_null(self, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """A word with no counterpart in the other text can align with this extra token."""
        null = self.null.expand(len(words), 1, -1)
        return torch.cat([null, self.project(words)], dim=1), functional.pad(mask, (1, 0), value=True)


class _SentenceModel(WordModel):
    """Encodes each text on its own, and compares the two vectors."""

    def encode(self, words: Tensor, mask: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, a: Tensor, a_mask: Tensor, b: Tensor, b_mask: Tensor) -> Tensor:
        return comparison(self.encode(a, a_mask), self.encode(b, b_mask))


class Rcnn(_SentenceModel):
    """Each word between its left and right context, then the maximum (Lai et al. 2015)."""

    default_size, default_dropout = 100, 0.1

    def __init__(self, dimension: int, size: int, dropout: float) -> None:
        super().__init__()
        self.features, self.drop = 4 * size, nn.Dropout(dropout)
        self.left, self.right = _Context(dimension, size // 2), _Context(dimension, size // 2)
        self.hidden = nn.Linear(dimension + size // 2 * 2, size)

    def encode(self, words: Tensor, mask: Tensor) -> Tensor:
        words = self.drop(words)
        left, right = self.left(words), _reverse(self.right(_reverse(words, mask)), mask)
        return _max(torch.tanh(self.hidden(torch.cat([left, words, right], dim=-1))), mask)


class WeightedTransformer(_SentenceModel):
    """Two layers of branched attention (Ahmed et al. 2017), then the maximum."""

    default_size, default_dropout = 256, 0.1

    def __init__(self, dimension: int, size: int, dropout: float) -> None:
        super().__init__()
        self.features, self.drop = 4 * size, nn.Dropout(dropout)
        self.project = nn.Linear(dimension, size)
        self.layers = nn.ModuleList(_BranchedLayer(size, dropout) for _ in range(2))

    def encode(self, words: Tensor, mask: Tensor) -> Tensor:
        states = self.project(words)
        # Scaled as in Vaswani et al. 2017, so that the position encodings do not dominate.
        width = states.shape[2]
        states = self.drop(states * width**0.5 + _sinusoids(states.shape[1], width).to(states))
        for layer in self.layers:
            states = layer(states, mask)
        return _max(states, mask)


WORD_MODELS: dict[str, type[WordModel]] = {
    "esim": Esim,
    "decomposable-attention": DecomposableAttention,
    "rcnn": Rcnn,
    "weighted-transformer": WeightedTransformer,
}


class _BranchedLayer(nn.Module):
    """Each attention head has its own feed-forward network. Kappa weighs the heads, and alpha the results."""

    def __init__(self, size: int, dropout: float, branches: int = 4) -> None:
        super().__init__()
        self.drop, head = nn.Dropout(dropout), size // branches
        self.kappa, self.alpha = nn.Parameter(torch.zeros(branches)), nn.Parameter(torch.zeros(branches))
        self.attention = nn.Linear(size, 3 * branches * head)
        self.outputs = nn.ModuleList(nn.Linear(head, size) for _ in range(branches))
        self.networks = nn.ModuleList(
            nn.Sequential(nn.Linear(size, size), nn.ReLU(), nn.Linear(size, size)) for _ in range(branches)
        )
        self.branch_norm, self.norm = nn.LayerNorm(size), nn.LayerNorm(size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (
            self.attention(states).unflatten(2, (3, len(self.kappa), -1)).permute(2, 0, 3, 1, 4)
        )
        heads = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        total = torch.zeros_like(states)
        # The softmax keeps both sets of weights non-negative with a sum of 1.
        for i, (kappa, alpha) in enumerate(zip(self.kappa.softmax(0), self.alpha.softmax(0), strict=True)):
            branch = self.branch_norm(states + self.drop(kappa * self.outputs[i](heads[:, i])))
            total = total + alpha * (branch + self.drop(self.networks[i](branch)))
        result: Tensor = self.norm(total)
        return result


class _BiLstm(nn.Module):
    """Two one-way LSTMs, so that padding never precedes a word. On a CPU that beats packed sequences."""

    def __init__(self, dimension: int, size: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(dimension, size, batch_first=True) for _ in range(2))

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        return torch.cat([self.ahead(words)[0], _reverse(self.back(_reverse(words, mask))[0], mask)], dim=-1)


class _Context(nn.Module):
    """For each word, a plain recurrence over the words before it. The first word's context is learnt."""

    def __init__(self, dimension: int, size: int) -> None:
        super().__init__()
        self.recurrence, self.start = (
            nn.RNN(dimension, size, batch_first=True),
            nn.Parameter(torch.zeros(size)),
        )

    def forward(self, words: Tensor) -> Tensor:
        start = self.start.repeat(1, len(words), 1)
        return torch.cat([start.transpose(0, 1), self.recurrence(words, start)[0][:, :-1]], dim=1)


def _feed_forward(sizes: list[int], dropout: float) -> nn.Sequential:
    layers = [(nn.Dropout(dropout), nn.Linear(sizes[i], size), nn.ReLU()) for i, size in enumerate(sizes[1:])]
    return nn.Sequential(*(module for layer in layers for module in layer))


def _align(scores: Tensor, a: Tensor, a_mask: Tensor, b: Tensor, b_mask: Tensor) -> tuple[Tensor, Tensor]:
    """For each word of a, a mix of b's words; and the other way round."""
    return masked_softmax(scores, b_mask[:, None]) @ b, masked_softmax(scores.mT, a_mask[:, None]) @ a


def _reverse(states: Tensor, mask: Tensor) -> Tensor:
    """Each sequence backwards, with its padding still at the end."""
    places = (
        mask.sum(dim=1, keepdim=True) - 1 - torch.arange(mask.shape[1], device=mask.device)
    ) % mask.shape[1]
    return states.gather(1, places[..., None].expand_as(states))


def _sum(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[..., None]).sum(dim=1)


def _max(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(~mask[..., None], -torch.inf).max(dim=1).values


def _sinusoids(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(1)[:, :width]

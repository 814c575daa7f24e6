"""The stochastic answer network (Liu et al. 2017), as MT-DNN uses it on top of an encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from askwell.training.pair_network import comparison, masked_softmax

STEPS = 5

_STEP_DROPOUT = 0.1


class AnswerNetwork(nn.Module):
    """Starts from a summary of the hypothesis, and refines it by reading the premise `STEPS` times."""

    def __init__(self, width: int, classes: int, dropout: float, init_std: float) -> None:
        super().__init__()
        self.dropout = dropout
        self.summary = nn.Linear(width, 1)
        self.attention = nn.Linear(width, width)
        self.update = nn.GRUCell(width, width)
        self.output = nn.Linear(4 * width, classes)
        for layer in (self.summary, self.attention, self.output):
            nn.init.normal_(layer.weight, std=init_std)
            nn.init.zeros_(layer.bias)

    def forward(self, states: Tensor, premise: Tensor, hypothesis: Tensor) -> Tensor:
        """The log of the steps' mean probabilities. The two masks mark each text's tokens in `states`."""
        state = _attend(self.summary(self._drop_features(states))[..., 0], hypothesis, states)
        steps = []
        for step in range(STEPS):
            scores = self._drop_features(states) @ self.attention(state)[..., None]
            read = _attend(scores[..., 0], premise, states)
            steps.append(self.output(self._drop(comparison(read, state))).softmax(dim=-1))
            if step < STEPS - 1:
                state = self.update(read, self._drop(state))
        kept = self.kept_steps(len(states)).to(states.device)[..., None]
        return ((torch.stack(steps, dim=1) * kept).sum(dim=1) / kept.sum(dim=1)).clamp(min=1e-12).log()

    def kept_steps(self, examples: int) -> Tensor:
        """Prediction dropout: in training each step may be left out of the mean, but one always stays."""
        kept = torch.ones(examples, STEPS, dtype=torch.bool)
        if self.training:
            kept = torch.rand(examples, STEPS) >= _STEP_DROPOUT
            kept[torch.arange(examples), torch.randint(STEPS, (examples,))] = True
        return kept

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, self.dropout, self.training)

    def _drop_features(self, states: Tensor) -> Tensor:
        """Dropout with one mask for all positions of a sequence."""
        return states * self._drop(torch.ones_like(states[:, :1])) if self.training else states


def _attend(scores: Tensor, mask: Tensor, states: Tensor) -> Tensor:
    return (masked_softmax(scores, mask)[:, None] @ states)[:, 0]

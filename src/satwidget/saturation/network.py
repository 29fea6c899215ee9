"""The paper's neural regressor. This is the only module that needs PyTorch."""

from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from torch import nn

EPOCHS = 50
BATCH = 32
LEARNING_RATE = 0.001


class Network(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Layers of 32, 16 and 1 units with ReLU, trained with Adam on the mean squared error."""

    def __init__(self, seed: int = 42) -> None:
        self.seed = seed

    def fit(self, features: NDArray[np.float64], ratios: NDArray[np.float64]) -> Self:
        x = torch.tensor(features, dtype=torch.float32)
        y = torch.tensor(ratios, dtype=torch.float32)[:, None]
        # The user's own random stream is left where it was.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(self.seed)
            self.layers_ = nn.Sequential(
                nn.Linear(x.shape[1], 32), nn.ReLU(), nn.Linear(32, 16), nn.ReLU(), nn.Linear(16, 1)
            )
            optimiser = torch.optim.Adam(self.layers_.parameters(), lr=LEARNING_RATE, fused=True)
            for _ in range(EPOCHS):
                for batch in torch.randperm(len(x)).tensor_split(list(range(BATCH, len(x), BATCH))):
                    optimiser.zero_grad()
                    torch.autograd.backward(nn.functional.mse_loss(self.layers_(x[batch]), y[batch]))
                    optimiser.step()
        return self

    def predict(self, features: NDArray[np.float64]) -> NDArray[np.float64]:
        with torch.no_grad():
            return np.asarray(self.layers_(torch.tensor(features, dtype=torch.float32))[:, 0].double().numpy())

"""The bot that `train.py` writes beside its weights. It plays the card that they value most."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

from engine import DECK
from engine.observation import POINTS, encode

WEIGHTS = list(np.load(Path(__file__).with_name("weights.npz")).values())


def choose(message: dict[str, Any]) -> str:
    seen = encode(message)
    layer = seen["observation"].astype(np.float32)
    layer[POINTS:] = 0  # As in training.
    for matrix in WEIGHTS[:-1]:
        layer = np.maximum(layer @ matrix, 0)
    worth = np.where(seen["action_mask"], layer @ WEIGHTS[-1], -np.inf)
    return DECK[int(worth.argmax())]


if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "play":
            print(json.dumps({"card": choose(message)}), flush=True)

"""A search bot for the card game 65. Edit `choose`; the rest speaks to the referee.

Try it:       sixtyfive bot check .
Measure it:   sixtyfive play . steady --duplicate
Tune it:      sixtyfive play ". --layouts 400" ". --layouts 100" --sprt
Upload it:    sixtyfive bot submit . --site URL --token TOKEN
"""

import argparse
import json
import random
import sys

from engine import SIDES, Match, View, side_of
from engine.fast import Batch


def choose(view: View, options: argparse.Namespace) -> str:
    """Return one of the cards in view.legal. Whatever you print goes to your private log.

    It imagines many layouts of the hidden cards, tries each legal card in all of them, lets a
    simple policy finish the deal, and plays the card that brings its side the most points.
    """
    if len(view.legal) == 1:
        return view.legal[0]
    layouts = Batch.sample(view, options.layouts, seed=random.getrandbits(32))
    our_side = SIDES.index(side_of(view.seat))

    def mean_points(card: str) -> float:
        trial = layouts.copy()
        trial.play(card)
        return float(trial.roll_out("greedy")[:, our_side].mean())

    return max(view.legal, key=mean_points)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--layouts", type=int, default=200)
    options = parser.parse_args()
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            random.seed(message["seed"])
            # The first call loads compiled code, for which only the start has time.
            warm_up = Match("warm up")
            choose(warm_up.view(warm_up.turn), options)
            print(json.dumps({"ready": True}), file=replies, flush=True)
        elif message["type"] == "play":
            card = choose(View.from_json(message), options)
            print(json.dumps({"card": card}), file=replies, flush=True)


if __name__ == "__main__":
    main()

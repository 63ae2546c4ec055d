"""Calls every kernel once, so that numba compiles it: `python -m engine.precompile`."""

from engine.fast import Batch
from engine.house.expert import warm_up
from engine.match import Match


def main() -> None:
    match = Match("warm up")
    layouts = Batch.sample(match.view(match.turn), 1)
    layouts.play(match.legal()[0])
    layouts.observe()
    layouts.roll_out("greedy")
    Batch.deal(1).roll_out("random")
    warm_up()


if __name__ == "__main__":
    main()

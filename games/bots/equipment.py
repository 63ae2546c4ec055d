"""Bots that this worker cannot run, and leaves to workers that can."""

from contextlib import suppress

from django.core.cache import cache

from engine.problems import Problem
from engine.sandbox import runtimes
from games.bots.playing import bundle_of
from games.bots.sandbox import RETRY_SECONDS, node_problem, sandbox_state
from games.models import Archive, BotVersion

# The cache belongs to the process, so no other worker sees this.
_LEFT = "players-left"


def lack_for(version: BotVersion) -> str:
    """What this machine lacks to run a version, in words, or an empty text.

    A version that it cannot run joins `players_left` for a while.
    """
    if version.bot.is_house or version.bot.disabled or version.discarded:
        return ""
    if problem := sandbox_state().problem:
        lack = f"The sandbox does not work there. {problem}"
    elif not cache.get_or_set(f"node:{version.pk}", lambda: _is_node(version), None):
        return ""
    elif not runtimes.node():
        lack = "Node.js was not installed there when the worker started."
    elif problem := node_problem():
        lack = str(problem)
    else:
        return ""
    cache.set(_LEFT, players_left() | {version.player_id}, RETRY_SECONDS)
    return lack


def players_left() -> set[int]:
    players: set[int] = cache.get(_LEFT, set())
    return players


def _is_node(version: BotVersion) -> bool:
    # Files that cannot be read are no better on another machine.
    with suppress(Archive.DoesNotExist, Problem):
        return bundle_of(version).run[0] == "node"
    return False

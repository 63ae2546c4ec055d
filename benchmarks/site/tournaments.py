"""Timing a bot tournament on a running site."""

import time

from tests.support.serving import Api, wait_for


def seconds_a_match(api: Api, bots: list[int], matches: int) -> float:
    """Time a tournament of two bots, from its pairing to its ratings, and divide by its matches."""
    club = api.ok("post", "clubs/", name="Benchmark")["id"]
    options = {"kind": "bots", "format": "round_robin", "matches_per_pairing": matches}
    made = api.ok("post", "tournaments/", club=club, name="Benchmark", **options)
    route = f"tournaments/{made['id']}/"
    for bot in bots:
        api.ok("post", f"{route}entries/", bots=[bot, bot])
    rated = _rated_matches(api)
    start = time.perf_counter()
    api.ok("post", f"{route}rounds/")
    wait_for(lambda: api.ok("get", route)["status"] == "finished", 1800, every=0.25)
    wait_for(lambda: _rated_matches(api) >= rated + 2 * matches)
    return (time.perf_counter() - start) / matches


def _rated_matches(api: Api) -> int:
    return sum(row["matches"] for row in api.ok("get", "ratings/teams/?kind=bots")["results"])

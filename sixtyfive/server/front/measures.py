"""What the web processes count for `/metrics`.

With several processes, `serve` names a folder in `PROMETHEUS_MULTIPROC_DIR`, where the library
keeps each one's figures so that any of them can add them up.
"""

import os
from functools import cache
from pathlib import Path

import psutil
from prometheus_client import CollectorRegistry, Gauge, Histogram, multiprocess

_OWN = CollectorRegistry()
_REQUEST_SECONDS = Histogram(
    "sixtyfive_request_seconds",
    "From a request's arrival to the start of its answer. The route `cached` skipped Django.",
    ["route", "status"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10),
    registry=_OWN,
)
OPEN_STREAMS = Gauge(
    "sixtyfive_open_streams", "Event streams held open.", registry=_OWN, multiprocess_mode="livesum"
)


@cache
def request_seconds(route: str, status: int) -> Histogram:
    return _REQUEST_SECONDS.labels(route or "other", f"{status // 100}xx")


def registry() -> CollectorRegistry:
    """The figures of all the web processes that one `serve` runs."""
    folder = os.environ.get("PROMETHEUS_MULTIPROC_DIR")
    if not folder:
        return _OWN
    for path in Path(folder).glob("gauge_livesum_*.db"):
        if not psutil.pid_exists(pid := int(path.stem.rpartition("_")[2])):
            multiprocess.mark_process_dead(pid)  # type: ignore[no-untyped-call]
    everyones = CollectorRegistry()
    multiprocess.MultiProcessCollector(everyones)  # type: ignore[no-untyped-call]
    return everyones

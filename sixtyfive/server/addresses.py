"""Where the site listens, and the address at which people reach it."""

import errno
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from ipaddress import ip_address

import psutil

from common.addresses import is_loopback
from sixtyfive.data_folder import HostingError

_WILDCARDS = {"0.0.0.0": "127.0.0.1", "::": "::1"}
_WIRELESS = re.compile(r"wl|wi-?fi|en0$", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"docker|br-|bridge|veth|virbr|vbox|virtualbox|vmnet|vmware|u?tun|tap|wg|tailscale|zt",
    re.IGNORECASE,
)


@contextmanager
def reserved_port(host: str, port: int) -> Iterator[int]:
    """`port` if it can be listened on, or any free one for 0.

    On Linux it is kept from whoever else asks for any free port, until the block ends. A socket
    that is bound and does not listen does that, and still lets a server take the port by number.
    """
    port = _try_port(host, port)
    with socket.socket(_family(host)) as keeper:
        if sys.platform == "linux":
            keeper.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            keeper.bind((host, port))
        yield port


def listen(host: str, port: int, *, shared: bool = False) -> socket.socket:
    """A listening socket. Linux spreads the connections over those that are `shared`."""
    return socket.create_server((host, port), family=_family(host), reuse_port=shared)


def _try_port(host: str, port: int) -> int:
    try:
        # Windows and macOS let a program listen on every address while another holds one of them.
        if port and _answers(host, port):
            raise OSError(errno.EADDRINUSE, "Another program answers there")
        with listen(host, port) as probe:
            return int(probe.getsockname()[1])
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise HostingError(
                f"Port {port} is already in use. Stop the program that uses it, "
                f"or choose another port, such as --port {port % 65535 + 1}."
            ) from error
        raise HostingError(f"Cannot listen on {host}, port {port}: {error}") from error


def _answers(host: str, port: int) -> bool:
    """Whether something on this machine takes connections there."""
    local = _WILDCARDS.get(host, host)
    if not is_loopback(local):
        return False
    with socket.socket(_family(local)) as probe:
        probe.settimeout(0.3)
        return probe.connect_ex((local, port)) == 0


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def network_addresses(host: str) -> list[str]:
    """Where other devices reach a site that listens on `host`, the likeliest first."""
    if host not in _WILDCARDS:
        return [] if is_loopback(host) else [host]
    # The site takes no IPv4 connection on an IPv6 address.
    family = _family(host)
    links = psutil.net_if_stats()
    found = [
        (bool(_VIRTUAL.match(name)), ip.is_link_local, not _WIRELESS.match(name), ip)
        for name, addresses in psutil.net_if_addrs().items()
        if name in links and links[name].isup
        for ip in (ip_address(a.address) for a in addresses if a.family == family)
        if not (ip.is_loopback or (ip.version == 6 and ip.is_link_local))
    ]
    return [str(ip) for *_, ip in sorted(found)]


def own_names(addresses: list[str]) -> list[str]:
    """What a request's `Host` may call this machine: these addresses, and its names."""
    name = socket.gethostname().lower()
    short = name.partition(".")[0]
    numbers = [f"[{address}]" if ":" in address else address for address in addresses]
    return list(dict.fromkeys([*numbers, name, short, f"{short}.local"]))


def url(host: str, port: int) -> str:
    host = _WILDCARDS.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def is_ready(host: str, port: int) -> bool:
    connection = HTTPConnection(_WILDCARDS.get(host, host), port, timeout=2)
    try:
        connection.request("GET", "/healthz", headers={"Host": "localhost"})
        return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        connection.close()

import socket
import sys
from types import SimpleNamespace

import psutil
import pytest

from sixtyfive.data_folder import HostingError
from sixtyfive.server import addresses, serving
from sixtyfive.server.addresses import network_addresses, reserved_port, url


@pytest.fixture
def interfaces(monkeypatch):
    def have(addresses, down=()):
        links = {name: SimpleNamespace(isup=name not in down) for name in addresses}
        families = [socket.AF_INET, socket.AF_INET6]
        listed = {
            name: [SimpleNamespace(family=families[":" in address], address=address)]
            for name, address in addresses.items()
        }
        monkeypatch.setattr(psutil, "net_if_stats", lambda: links)
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)

    return have


@pytest.mark.parametrize(
    ("wireless", "virtual"),
    [("wlp3s0", "docker0"), ("Wi-Fi", "vEthernet (WSL)"), ("en0", "utun3")],
)
def test_the_wifi_comes_first_and_virtual_networks_last(interfaces, wireless, virtual):
    interfaces({"lo": "127.0.0.1", virtual: "10.0.0.1", "eth0": "10.0.0.2", wireless: "10.0.0.3"})
    assert network_addresses("0.0.0.0") == ["10.0.0.3", "10.0.0.2", "10.0.0.1"]


def test_a_computer_on_no_network_has_no_address(interfaces):
    interfaces({"lo": "127.0.0.1", "wlan0": "192.168.1.5"}, down=["wlan0"])
    assert network_addresses("0.0.0.0") == []


def test_only_addresses_of_the_family_that_is_listened_on_are_offered(interfaces):
    interfaces({"eth0": "10.0.0.2", "eth1": "2001:db8::2", "eth2": "fe80::2%eth2"})
    assert network_addresses("0.0.0.0") == ["10.0.0.2"]
    assert network_addresses("::") == ["2001:db8::2"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
def test_a_reserved_port_is_taken_but_a_server_may_listen_on_it():
    with reserved_port("127.0.0.1", 0) as port, socket.socket() as other:
        with pytest.raises(OSError, match="in use"):
            other.bind(("127.0.0.1", port))
        socket.create_server(("127.0.0.1", port)).close()


def test_a_chosen_address_is_the_only_one():
    assert network_addresses("192.168.1.5") == ["192.168.1.5"]


def test_addresses_as_a_browser_takes_them():
    assert url("0.0.0.0", 80) == "http://127.0.0.1:80"
    assert url("::", 8000) == "http://[::1]:8000"


def test_a_port_that_answers_is_refused_even_where_it_could_be_bound(monkeypatch):
    """As on Windows and macOS, where listening on every address succeeds all the same."""
    monkeypatch.setattr(addresses, "listen", lambda host, port: socket.socket())
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with pytest.raises(HostingError, match="already in use"):
            addresses.reserved_port("0.0.0.0", port).__enter__()


def test_the_wait_for_the_web_server_has_an_end(monkeypatch):
    monkeypatch.setattr(serving, "is_ready", lambda host, port: False)
    monkeypatch.setattr(serving, "_SECONDS_TO_START", 0)
    with pytest.raises(HostingError, match="did not answer"):
        serving._wait_until_ready("127.0.0.1", 8000, [])

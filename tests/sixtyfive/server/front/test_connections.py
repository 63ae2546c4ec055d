"""Bodies, heads, proxies and threads, on views of the test's own."""

import gzip
import socket
from http.client import HTTPConnection, IncompleteRead, parse_headers

import pytest
from django.http import JsonResponse, StreamingHttpResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from sixtyfive.server.front import connections, shares
from sixtyfive.server.front.messages import Request, believe_proxy
from tests.support.fronting import PATIENCE
from tests.support.serving import wait_for

LINE = b"x" * 9999 + b"\n"


@csrf_exempt
def echo(request):
    return JsonResponse({"length": len(request.body), "from": request.META["REMOTE_ADDR"]})


def long(request):
    def lines():
        yield from [LINE] * 1000
        if "broken" in request.GET:
            raise OSError("The disk failed")

    return StreamingHttpResponse(lines())


urlpatterns = [
    path("echo/", echo),
    path("long/", long),
    path("", include("sixtyfive.urls")),
]
pytestmark = pytest.mark.urls(__name__)


def connect(front):
    return socket.create_connection(("127.0.0.1", front.port), PATIENCE)


def test_head_has_no_body_on_a_kept_connection(front):
    with connect(front) as client:
        for page in (b"/rules/", b"/long/", b"/static/css/tokens.css"):
            client.sendall(b"HEAD %s HTTP/1.1\r\nHost: localhost\r\n\r\n" % page)
        client.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        *heads, body = client.makefile("rb").read().split(b"\r\n\r\n")
    assert [head[:12] for head in heads] == [b"HTTP/1.1 200"] * 4 and body == b"ok\n"


def test_a_kept_answer_is_the_same_alone_and_in_a_row_of_requests(front):
    ask = b"GET /static/css/tokens.css HTTP/1.1\r\nHost: localhost\r\n"
    with connect(front) as client:
        answers = client.makefile("rb")

        def answer():
            status, headers = answers.readline(), dict(parse_headers(answers))
            assert headers.pop("date")
            return status, headers, answers.read(int(headers["content-length"]))

        client.sendall(ask + b"\r\n")
        alone = answer()
        client.sendall(2 * (ask + b"\r\n") + ask + b"Connection: close\r\n\r\n")
        assert answer() == answer() == alone
        assert answer() == (alone[0], alone[1] | {"connection": "close"}, alone[2])
        assert not answers.read()


def test_a_request_that_is_dropped_with_its_connection_is_no_error(front, monkeypatch, caplog):
    def close_first(request):
        request.scope["connection"].transport.close()
        return False

    monkeypatch.setattr(Request, "is_wanted", property(close_first))
    with connect(front) as client:
        client.sendall(2 * b"GET /echo/ HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert client.recv(100) == b""
    wait_for(lambda: not front.server.server_state.tasks)
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_a_body_in_chunks_is_read_and_held_to_the_limit(front, settings):
    assert front.request("POST", "/echo/", data=iter([LINE] * 50)).json()["length"] == 500_000
    settings.MAX_REQUEST_BYTES = 100_000
    for data in (iter([LINE] * 50), LINE * 50):
        refused = front.request("POST", "/echo/", data=data)
        assert refused.status_code == 413 and "That is too large" in refused.text


@pytest.mark.parametrize("is_split", [False, True])
@pytest.mark.parametrize(
    "framing",
    [
        b"Content-Length: 5\r\n\r\nhello",
        b"Transfer-Encoding: chunked\r\n\r\n5\r\nhello\r\n0\r\n\r\n",
    ],
)
def test_an_offer_of_another_protocol_is_declined_and_the_body_is_read(front, framing, is_split):
    start = b"POST /echo/ HTTP/1.1\r\nHost: localhost\r\nUpgrade: h2c\r\nConnection: Upgrade"
    sent = start + b", HTTP2-Settings\r\n" + framing + start + b", close\r\n" + framing
    with connect(front) as client:
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for part in [sent[n : n + 1] for n in range(len(sent))] if is_split else [sent]:
            client.sendall(part)
        answers = client.makefile("rb").read()
    assert answers.count(b"HTTP/1.1 ") == answers.count(b'"length": 5') == 2


@pytest.mark.parametrize("page", ["/long/", "/static/css/tokens.css", "/rules/"])
def test_http_1_0_gets_no_chunks(front, page):
    with connect(front) as client:
        asked = f"GET {page} HTTP/1.0\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n"
        client.sendall(asked.encode())
        head, _, body = client.makefile("rb").read().partition(b"\r\n\r\n")
    assert b"transfer-encoding" not in head and gzip.decompress(body) == front.get(page).content


def test_a_range_is_of_the_file_and_is_not_compressed(front):
    page = "/static/css/tokens.css"
    part = front.get(page, headers={"Range": "bytes=10-409"})
    assert (part.status_code, part.headers.get("Content-Encoding")) == (206, None)
    assert part.content == front.get(page).content[10:410]


def test_a_head_over_the_limit_is_refused(front):
    assert front.get("/healthz", headers={"X-Filler": "x" * 60_000}).ok
    with connect(front) as client:
        client.sendall(b"GET / HTTP/1.1\r\nX-Filler: ".ljust(64 * 1024, b"x"))
        assert client.recv(12) == b"HTTP/1.1 431"


def test_slow_clients_hold_no_thread(front):
    clients = [connect(front) for _ in range(2 * shares.THREADS)]
    for client in clients[::2]:
        client.sendall(b"POST /echo/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n1")
    for client in clients[1::2]:
        client.sendall(b"GET /long/ HTTP/1.1\r\nHost: localhost\r\n\r\n")
    assert front.request("POST", "/echo/", data=b"123").json()["length"] == 3
    assert front.get("/long/").content == LINE * 1000
    for client in clients:
        client.close()


@pytest.mark.parametrize("sent", [b"", b"GET / HT", b"PUT / HTTP/1.1\r\nContent-Length: 9\r\n\r\n"])
def test_a_stalled_connection_is_closed(front, monkeypatch, sent):
    monkeypatch.setattr(connections, "IDLE_SECONDS", 0.05)
    with connect(front) as client:
        client.sendall(sent)
        assert client.recv(1) == b""


def test_a_download_that_fails_half_way_does_not_look_whole(front):
    client = HTTPConnection("127.0.0.1", front.port, timeout=PATIENCE)
    client.request("GET", "/long/?broken")
    with pytest.raises(IncompleteRead):
        client.getresponse().read()


@pytest.mark.parametrize(
    ("proxy", "forwarded", "expected"),
    [
        ("127.0.0.1", b"192.0.2.9, 192.0.2.7", ("192.0.2.7", "https")),
        ("*", b"192.0.2.9, 192.0.2.7:4711", ("192.0.2.7", "https")),
        ("*", b"[2001:db8::7]:4711", ("2001:db8::7", "https")),
        ("*", b"2001:db8::7", ("2001:db8::7", "https")),
        ("192.0.2.1", b"192.0.2.7", ("127.0.0.1", "http")),
    ],
)
def test_only_the_trusted_proxys_own_word_is_believed(proxy, forwarded, expected):
    scope = {"client": ("127.0.0.1", 50000), "scheme": "http"}
    believe_proxy(scope, {b"x-forwarded-for": forwarded, b"x-forwarded-proto": b"https"}, proxy)
    assert (scope["client"][0], scope["scheme"]) == expected


def test_with_no_proxy_nobody_is_believed(front):
    answer = front.get("/echo/", headers={"X-Forwarded-For": "192.0.2.7"})
    assert answer.json()["from"] == "127.0.0.1"

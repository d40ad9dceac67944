"""The guards of a real controller process, met over real sockets on loopback."""

import asyncio
import json
from contextlib import ExitStack, suppress
from socket import create_connection
from urllib.parse import urlsplit

import aiohttp
import pytest

from pi_controller.web.access import MAX_MESSAGE_BYTES
from tests.web.browsing import PATIENCE_S, Site

PIN = "246810"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    text = f"[web]\npin = '{PIN}'\n[board]\nmaze = 'starter'"
    site = Site(tmp_path_factory.mktemp("site"), text, simulator=False, mode="table")
    yield site
    site.stop()
    assert "Traceback" not in site.log, site.log


def with_a_client(test):
    async def visit(site):
        client = aiohttp.ClientSession(site.url, cookie_jar=aiohttp.CookieJar(unsafe=True))
        async with asyncio.timeout(PATIENCE_S), client:
            await test(client)

    def run(site):
        asyncio.run(visit(site))

    return run


async def next_with(socket, key):
    async for message in socket:
        if key in (decoded := json.loads(message.data)):
            return decoded
    return None


async def refusal_of(socket, **request):
    await socket.send_json({"id": 7, **request})
    reply = await next_with(socket, "reply")
    assert reply["reply"] == 7
    return reply["refusal"] and reply["refusal"]["key"]


async def status_of(client):
    async with client.ws_connect("/ws") as socket:
        return (await next_with(socket, "status"))["status"]


@with_a_client
async def test_watching_needs_nothing_and_every_command_needs_the_pin(client):
    before = await status_of(client)
    commands = [
        {"type": "start", "mode": "moose"},
        {"type": "adjust", "volume": 3},
        {"type": "mask", "square": 14},
        {"type": "credit", "square": 14},
        {"type": "tap", "button": "roll"},
        {"type": "play", "words": ["step", "1,1"]},
    ]
    async with client.ws_connect("/ws") as socket:
        for command in commands:
            assert await refusal_of(socket, command=command) == "web_needs_pin"
        assert await refusal_of(socket, pin="1", command=commands[1]) == "web_wrong_pin"
        after = await status_of(client)
        for key in ("game_id", "stage", "sensors", "preferences"):
            assert after[key] == before[key]
        assert await refusal_of(socket, pin=PIN) is None
        assert await refusal_of(socket, command=commands[1]) is None
    assert (await status_of(client))["preferences"]["volume"] == 3


@with_a_client
async def test_the_simulator_exists_only_under_whacky_sim(client):
    assert (await client.get("/sim")).status == 404
    async with client.ws_connect("/ws") as socket:
        assert await refusal_of(socket, pin=PIN, touch={"type": "handles"}) == "web_cannot_touch"


@with_a_client
async def test_no_page_gives_away_the_pin_and_each_forbids_other_origins_scripts(client):
    for path in ("/", "/watch", "/dice", "/play", "/deck", "/operator"):
        response = await client.get(path)
        assert response.status == 200
        assert PIN not in await response.text()
        assert "default-src 'self'" in response.headers["Content-Security-Policy"]


@with_a_client
async def test_a_strange_host_or_origin_is_refused(client):
    for headers in ({"Host": "other.example"}, {"Origin": "http://other.example"}):
        assert (await client.get("/games.csv", headers=headers)).status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await client.ws_connect("/ws", headers=headers)


@with_a_client
async def test_a_malformed_request_is_answered_and_the_socket_goes_on(client):
    async with client.ws_connect("/ws") as socket:
        for command in ({"type": "adjust", "volume": 101}, {"type": "explode"}, 5):
            assert await refusal_of(socket, command=command) == "web_bad_request"
        for data in (b"", b"\xff", b'{"pin": "\xff"}', b'{"pin": "\\ud800"}', b"[" * 4000):
            await socket.send_bytes(data)
            assert (await next_with(socket, "reply"))["refusal"]["key"] == "web_bad_request"


@pytest.mark.parametrize(
    ("path", "header", "status"),
    [
        (b"/art/watch-qr.svg", b"Host: 127.0.0.1:99999", 403),
        (b"/art/watch-qr.svg", b"Host: \xff@127.0.0.1", 403),
        (b"/art/watch-qr.svg", b"Host: [fe80::1%" + b"z" * 2000 + b"]", 403),
        (b"/art/watch-qr.svg", b"Host: [::1]x", 403),
        (b"http://[::2%" + b"z" * 4000 + b"]/art/watch-qr.svg", b"Host: localhost", 200),
        (b"/", b"Host: localhost\r\nCookie: " + b"x" * 9000, 400),
        (b"/", b"no colon", 400),
        (b"/?lang=%ff", b"Host: localhost\r\nAccept-Language: \xff;q=1.\xb2", 200),
        (b"/static/%00", b"Host: localhost", 404),
        (b"/static/" + b"x" * 300, b"Host: localhost", 404),
        (b"/ws", b"Host: localhost", 400),
    ],
    ids=range(11),
)
def test_malformed_http_is_answered_and_leaves_no_traceback(site, path, header, status):
    with create_connection(("127.0.0.1", site.port), PATIENCE_S) as line:
        line.sendall(b"GET %b HTTP/1.1\r\n%b\r\n\r\n" % (path, header))
        assert int(line.recv(100).split()[1]) == status
    assert "Traceback" not in site.log


def test_connections_past_the_limit_are_closed_at_once(serve_simulation, monkeypatch):
    monkeypatch.setattr("pi_controller.web.access.MAX_CONNECTIONS", 1)
    address = "127.0.0.1", urlsplit(serve_simulation({"board.maze": "starter"}).url).port
    with create_connection(address, PATIENCE_S) as first:
        first.sendall(b"GET /static/icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert first.recv(12) == b"HTTP/1.1 200"
        with create_connection(address, PATIENCE_S) as second:
            assert second.recv(1) == b""
        first.sendall(b"GET /nowhere HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        assert b"HTTP/1.1 404" in first.makefile("rb").read()


def test_an_address_that_holds_idle_connections_shuts_nobody_else_out(
    serve_simulation, monkeypatch
):
    for limit, value in ("MAX_CONNECTIONS", 4), ("MAX_BROWSERS", 1), ("_SPARE_CONNECTIONS", 1):
        monkeypatch.setattr(f"pi_controller.web.access.{limit}", value)
    address = "127.0.0.1", urlsplit(serve_simulation({"board.maze": "starter"}).url).port
    with ExitStack() as stack:
        idle = [
            stack.enter_context(create_connection(address, PATIENCE_S, ("127.0.0.2", 0)))
            for _ in range(4)
        ]
        assert [line.recv(1) for line in idle[2:]] == [b"", b""]
        for line in stack.enter_context(create_connection(address, PATIENCE_S)), idle[1]:
            line.sendall(b"GET /static/icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert line.recv(12) == b"HTTP/1.1 200"


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: loc"])
def test_a_connection_that_sends_no_whole_request_is_closed(serve_simulation, monkeypatch, sent):
    monkeypatch.setattr("pi_controller.web.server._IDLE_S", 0.05)
    address = "127.0.0.1", urlsplit(serve_simulation({"board.maze": "starter"}).url).port
    with create_connection(address, PATIENCE_S) as line, suppress(ConnectionError):
        line.sendall(sent)
        assert line.recv(1) == b""


@with_a_client
async def test_the_longest_message_is_answered_and_a_longer_one_closes_the_socket(client):
    async with client.ws_connect("/ws") as socket:
        await socket.send_str('{"id": 7}'.ljust(MAX_MESSAGE_BYTES))
        assert (await next_with(socket, "reply"))["reply"] == 7
        await socket.send_str('{"id": 8}'.ljust(MAX_MESSAGE_BYTES + 1))
        assert await next_with(socket, "reply") is None
        assert socket.close_code == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


@with_a_client
async def test_a_flooding_browser_is_dropped_and_others_go_on(client):
    async with client.ws_connect("/ws") as socket:
        with pytest.raises(ConnectionError):
            while True:
                await socket.send_str("{}")
                await asyncio.sleep(0)
    assert (await status_of(client))["mode"] == "table"


@with_a_client
async def test_pictures_are_drawn_and_what_does_not_exist_is_not_found(client):
    cards = ("card/left:bunny.straight.top:%2B2", "figure/red-moose", "pose/bush", "watch-qr")
    for picture in cards:
        response = await client.get(f"/art/{picture}.svg")
        assert (response.status, response.content_type) == (200, "image/svg+xml")
    assert str(response.url.with_path("/watch")) in await response.text()
    pictures = ("card/<b>", "card/%20", "figure/teal-moose", "pose/left", "pose/%20")
    for path in (*(f"/art/{name}.svg" for name in pictures), "/records/99.game"):
        assert (await client.get(path)).status == 404


@with_a_client
async def test_a_chosen_language_follows_the_reader_from_page_to_page(client):
    assert "<h1>Dice</h1>" in await (await client.get("/dice")).text()
    await client.get("/?lang=zh-Hant")
    assert "<h1>骰子</h1>" in await (await client.get("/dice")).text()

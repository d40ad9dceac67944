import pytest

from pi_controller.settings.schema import WebSettings
from pi_controller.web.access import MAX_BROWSERS, MAX_BROWSERS_AT_ONE_ADDRESS, Access
from pi_controller.web.address import local_url, public_url

PHONE = "192.0.2.7"


class Time:
    now = 1000.0

    def __call__(self):
        return self.now


def guarded(pin="246810", simulator=False, **settings):
    time = Time()
    return Access(WebSettings(pin=pin, **settings), simulator=simulator, now=time), time


def test_a_command_needs_the_pin_even_from_this_computer():
    access, _ = guarded()
    visitor = access.admit("127.0.0.1")
    assert access.check(visitor).key == "web_needs_pin"
    assert access.unlock(visitor, "246811").key == "web_wrong_pin"
    assert access.check(visitor).key == "web_needs_pin"
    assert access.unlock(visitor, "246810") is None
    assert access.check(visitor) is None
    assert access.check(access.admit("127.0.0.1")).key == "web_needs_pin"


def test_the_pin_may_be_typed_on_a_chinese_keyboard():
    access, _ = guarded()
    assert access.unlock(access.admit(PHONE), "２４６８１０ ") is None


@pytest.mark.parametrize("guess", ["二四六八一〇", "é", "\0", "٢٤٦٨١٠", "🎲" * 900], ids=range(5))
def test_a_guess_in_any_script_is_simply_wrong(guess):
    access, _ = guarded()
    assert access.unlock(access.admit(PHONE), guess).key == "web_wrong_pin"


@pytest.mark.parametrize("pin", ["", " "])
def test_with_no_pin_set_pages_can_only_watch(pin):
    access, _ = guarded(pin)
    visitor = access.admit("127.0.0.1")
    assert access.unlock(visitor, pin).key == "web_no_pin"
    assert access.check(visitor).key == "web_no_pin"


def test_the_simulator_waives_the_pin_on_loopback_only():
    access, _ = guarded(simulator=True)
    for peer in ("127.0.0.1", "::1", "::ffff:127.0.0.1"):
        assert access.check(access.admit(peer)) is None
    for peer in (PHONE, ""):
        assert access.check(access.admit(peer)).key == "web_needs_pin"


def test_after_five_wrong_guesses_even_the_right_pin_waits_on_a_new_socket():
    access, time = guarded()
    for _ in range(5):
        assert access.unlock(access.admit(PHONE), "0").key == "web_wrong_pin"
    visitor = access.admit(PHONE)
    refusal = access.unlock(visitor, "246810")
    assert (refusal.key, refusal.values) == ("web_wait", (("seconds", 30),))
    assert access.unlock(access.admit("192.0.2.8"), "246810") is None
    time.now += 30
    assert access.unlock(visitor, "246810") is None


def test_changing_address_does_not_buy_more_guesses():
    access, time = guarded()
    tried = 0
    for second in range(3600):
        time.now += 1
        visitor = access.admit(f"2001:db8::{second:x}")
        tried += access.unlock(visitor, "0").key == "web_wrong_pin"
        access.leave(visitor)
    assert 360 <= tried <= 380


def test_one_address_cannot_take_every_place():
    access, _ = guarded()
    visitors = [access.admit(PHONE) for _ in range(MAX_BROWSERS_AT_ONE_ADDRESS)]
    assert all(visitors)
    assert access.admit(PHONE) is None
    access.leave(visitors[0])
    assert access.admit(PHONE)
    others = [access.admit("127.0.0.1") for _ in range(MAX_BROWSERS)]
    assert sum(map(bool, others)) == MAX_BROWSERS - MAX_BROWSERS_AT_ONE_ADDRESS


@pytest.mark.parametrize(("peer", "share"), [(PHONE, 64), ("127.0.0.1", 304)])
def test_one_address_cannot_take_every_connection(peer, share):
    access, _ = guarded()
    assert access.allows_connection(peer, [peer] * (share - 1))
    assert not access.allows_connection(peer, [peer] * share)
    assert access.allows_connection("192.0.2.8", [peer] * share)


def test_a_flood_of_requests_stops_only_its_own_address():
    access, time = guarded()
    assert 390 < sum(access.allows_request(PHONE) for _ in range(1000)) <= 400
    assert access.allows_request("192.0.2.8")
    time.now += 1
    assert access.allows_request(PHONE)


@pytest.mark.parametrize(
    ("host", "known"),
    [
        ("localhost:8080", True),
        ("192.0.2.1", True),
        ("[::1]:8080", True),
        ("Board.Example:80", True),
        ("other.example", False),
        ("localhost.other.example", False),
        ("192.0.2.1.other.example", False),
        ("localhost.", True),
        ("localhost..", False),
        ("[fe80::1%25eth0]", False),
        ("[::1]x", False),
        ("[192.0.2.1]", False),
        ("localhost:000080", False),
        ("[", False),
        ("localhost:99999", False),
        ("other.example@localhost", False),
        ("localhost/other", False),
        ("", False),
    ],
)
def test_a_host_is_a_number_or_one_of_the_boards_names(host, known):
    access, _ = guarded(names=("board.example",))
    assert access.knows_host(host) is known


@pytest.mark.parametrize(
    ("origin", "known"),
    [
        (None, True),
        ("http://localhost:8080", True),
        ("http://localhost:8081", False),
        ("http://other.example", False),
        ("null", False),
    ],
)
def test_an_origin_must_be_the_host_itself(origin, known):
    access, _ = guarded()
    assert access.knows_origin(origin, "localhost:8080") is known


def test_the_public_address_is_the_first_name_or_else_one_that_phones_can_reach():
    assert public_url(WebSettings(names=("board.example",), port=80)) == "http://board.example/"
    assert public_url(WebSettings(host="0.0.0.0"), "/watch").endswith(".local:8080/watch")
    assert public_url(WebSettings(host="::1", port=0), port=9) == "http://[::1]:9/"
    assert local_url(WebSettings(host="0.0.0.0"), 9) == "http://127.0.0.1:9/"

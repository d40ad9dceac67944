import asyncio
from contextlib import closing

import aiohttp
import pytest

from pi_controller.web.stalls import StallWatch
from tests.web.browsing import PATIENCE_S
from tests.web.served import Served


def waits(*times):
    watch = StallWatch(iter(times).__next__)
    return [watch.longest_wait() for _ in times[1:]]


def test_messages_of_a_loop_that_runs_have_hardly_waited():
    assert waits(0, 0.5, 1, 1.5) == [0.5, 0.5, 0.5]


def test_all_that_is_read_just_after_a_stall_may_have_waited_since_it_began():
    assert waits(0, 1, 10, 10, 11, 12, 12.5) == [1, 9, 9, 10, 11, 0.5]


async def send_start(url):
    async with asyncio.timeout(PATIENCE_S), aiohttp.ClientSession(url) as client:
        socket = await client.ws_connect("/ws")
        await socket.send_json({"command": {"type": "start"}})
        while "reply" not in await socket.receive_json():
            pass


@pytest.mark.parametrize(("waited", "hint"), [(0.5, "hands_off"), (9, "roll_to_reset")])
def test_a_pages_start_fires_only_if_the_server_was_running(monkeypatch, waited, hint):
    monkeypatch.setattr(StallWatch, "longest_wait", lambda _: waited)
    with closing(Served({"board.maze": "starter"})) as served:
        served.do(lambda sim: sim.press("5,6"))
        asyncio.run(send_start(served.url))
        assert served.do(lambda sim: sim["hint"]) == hint

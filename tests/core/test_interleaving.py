import asyncio
import threading
from collections import deque
from concurrent.futures import Future
from io import BytesIO

import pytest

from agl.core import interleaving
from agl.core.api.threads import SharedThread
from agl.core.group_commit import GroupCommit
from agl.core.interleaving import pause, run_interleaved
from agl.site.server import http


def test_calls_in_one_thread_share_a_commit_and_a_failure_is_its_own(monkeypatch):
    monkeypatch.setattr(interleaving, "PATIENCE_SECONDS", 60)
    writes, answers = [], []

    def write(key, numbers):
        writes.append(list(numbers))
        return [2 * number for number in numbers]

    commit = GroupCommit(write)

    def call(number):
        return lambda: answers.extend(commit("arena", [6 // number])), Future()

    calls = [call(number) for number in (1, 0, 2, 3, 6)]
    calls[-1][1].cancel()
    run_interleaved(deque(calls))
    assert (writes, answers) == ([[6, 3, 2]], [12, 6, 4])
    errors = [type(done.exception()) for _, done in calls[:-1]]
    assert errors == [type(None), ZeroDivisionError, type(None), type(None)]


def test_a_stalled_call_does_not_hold_up_later_ones():
    let_go, ended = threading.Event(), []

    async def play():
        shared = SharedThread()
        stalled = asyncio.create_task(shared.run(lambda: ended.append(let_go.wait(30))))
        await asyncio.sleep(0)
        await shared.run(lambda: ended.append("later"))
        let_go.set()
        await stalled

    asyncio.run(play())
    assert ended == ["later", True]


def test_a_call_that_waits_for_another_thread_does_not_hold_up_its_own(monkeypatch):
    monkeypatch.setattr(interleaving, "PATIENCE_SECONDS", 60)
    elsewhere, waiting, later = Future(), Future(), Future()
    later.add_done_callback(lambda _: elsewhere.set_result(waiting.done()))
    run_interleaved(deque([(lambda: pause(until=elsewhere), waiting), (pause, later)]))
    assert (elsewhere.result(), waiting.done()) == (False, True)


@pytest.mark.parametrize(
    ("path", "body", "is_brief"),
    [
        (http.SINGLE_EVENT_PATH, b'{"type": "player.kill"}', True),
        (http.SINGLE_EVENT_PATH, b'{"type": "game.ace", "WaitMs": 900}', False),
        (http.SINGLE_EVENT_PATH, '{"type": "game.ace", "wait_ms": 900}'.encode("utf-16"), False),
        (http.SINGLE_EVENT_PATH, rb'{"type": "game.ace", "\u0077ait_ms": 900}', False),
        (http.SINGLE_EVENT_PATH, b'{"type": "player.chat", "text": "gg"}', False),
        (http.SINGLE_EVENT_PATH, b'{"type": "a", "text": null, "context": {"map": "b"}}', True),
        ("/analyze", b'{"type": "game.ace"}', False),
    ],
)
def test_a_request_that_may_be_slow_shares_no_thread(path, body, is_brief):
    assert http._is_brief({"PATH_INFO": path, "wsgi.input": BytesIO(body)}) is is_brief

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError

from agl.core import group_commit
from agl.core.group_commit import Group, GroupCommit
from tests.support.servers import eventually


class Writer:
    """Doubles numbers. It stays in the write of a 0 until it is let go."""

    def __init__(self):
        self.writes, self.let_go, self.failures = [], threading.Event(), {}
        self.commit = GroupCommit(self.write)

    def write(self, key, numbers):
        self.writes.append((key, sorted(numbers)))
        if 0 in numbers:
            self.let_go.wait()
        for number in set(numbers) & set(self.failures):
            raise self.failures[number]
        return [2 * number for number in numbers]

    def gathered(self, threads, numbers):
        calls = [threads.submit(self.commit, "arena", [number]) for number in numbers]
        eventually(lambda: len(self.commit._gathering.get("arena", Group()).items) == len(numbers))
        self.let_go.set()
        return calls


@pytest.fixture
def writer(monkeypatch):
    monkeypatch.setattr(group_commit, "PATIENCE_SECONDS", 60)
    return Writer()


@pytest.fixture
def threads(writer):
    with ThreadPoolExecutor(8) as threads:
        threads.submit(writer.commit, "arena", [0])
        eventually(lambda: writer.writes)
        yield threads
        writer.let_go.set()


def test_callers_who_arrive_during_a_write_share_the_next_and_get_their_own_result(writer, threads):
    calls = writer.gathered(threads, [1, 2, 3])
    assert [call.result() for call in calls] == [[2], [4], [6]]
    assert writer.writes == [("arena", [0]), ("arena", [1, 2, 3])]


def test_another_key_neither_waits_nor_shares(writer, threads):
    assert writer.commit("rival", [1, 2]) == [2, 4]
    assert writer.writes == [("arena", [0]), ("rival", [1, 2])]


def test_only_the_item_at_fault_fails(writer, threads):
    writer.failures[2] = ValueError("two")
    first, second, third = writer.gathered(threads, [1, 2, 3])
    assert (first.result(), str(second.exception()), third.result()) == ([2], "two", [6])


def test_a_write_that_may_have_been_committed_is_not_made_again(writer, threads):
    writer.failures[2] = OperationalError("the connection broke")
    calls = writer.gathered(threads, [1, 2])
    assert all(isinstance(call.exception(), OperationalError) for call in calls)
    assert len(writer.writes) == 2


def test_a_stalled_write_does_not_hold_up_later_ones():
    writer = Writer()
    with ThreadPoolExecutor(1) as threads:
        stalled = threads.submit(writer.commit, "arena", [0])
        eventually(lambda: writer.writes)
        assert (writer.commit("arena", [1]), stalled.done()) == ([2], False)
        writer.let_go.set()

import asyncio
import random

from hypothesis import given
from hypothesis import strategies as st

from agl.site.stream import scheduler
from agl.site.stream.scheduler import QueuedRequest, Scheduler
from companion.operations import MESSAGE
from emotion.operations import ANALYZE

requests = st.tuples(st.sampled_from([ANALYZE, MESSAGE]), st.sampled_from([None, *"abcdefg"]))


@given(st.lists(requests, max_size=60), st.integers())
def test_each_request_runs_once_and_after_its_players_earlier_ones(sent, seed):
    chance, done, running = random.Random(seed), [], []

    async def run(group):
        players = {request.player_id for request in group} - {None}
        assert not any(players & other for other in running)
        assert len(running) <= scheduler.MAX_RUNNING_ALONE
        running.append(players)
        for _ in range(chance.randrange(5)):
            await asyncio.sleep(0)
        running.remove(players)
        done.extend(group)

    async def play():
        queue = Scheduler(run)
        for id, (operation, player) in enumerate(sent):
            await queue.add(QueuedRequest(id, operation, None, player, 0))
            if chance.random() < 0.3:
                await asyncio.sleep(0)
        await queue.finish()

    asyncio.run(play())
    assert sorted(request.id for request in done) == list(range(len(sent)))
    for player in "abcdefg":
        ids = [request.id for request in done if request.player_id == player]
        assert ids == sorted(ids)


def test_reading_stops_at_the_limit_of_frames_in_flight():
    async def play():
        added, let_go = [], asyncio.Event()
        queue = Scheduler(lambda group: let_go.wait())

        async def read():
            for id in range(1000):
                added.append(id)
                await queue.add(QueuedRequest(id, ANALYZE, None, None, 0))

        reading = asyncio.create_task(read())
        for _ in range(50):
            await asyncio.sleep(0)
        held_at = len(added)
        let_go.set()
        await reading
        return held_at, len(added)

    assert asyncio.run(play()) == (scheduler.MAX_IN_FLIGHT, 1000)

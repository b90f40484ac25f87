"""One hand, the requests about it, and replies to them."""

import json
from copy import deepcopy

from tests.rei.hands.builders import hand_json
from tests.rei.narration.builders import context

REI = "/api/v1/rei"

# The hero, on the button with A♥ J♥, calls down a flush draw and makes it on the river.
HAND = hand_json(
    [(10_000, ["Ah", "Jh"]), 7400, (9600, ["Ks", "Qd"])],
    "0 raise 300, 1 fold, 2 call / 2 bet 325, 0 call / 2 bet 900, 0 call"
    " / 2 check, 0 bet 1800, 2 call",
    "Kh 8h 3c 5s 2h",
)
HAND["seats"][0]["is_hero"] = True
FLOP_DECISION = 11  # 325 to call into 975


def changed(hand=HAND, **seats):
    """`seat2={"hole": [...]}` changes that seat."""
    hand = deepcopy(hand)
    for name, changes in seats.items():
        hand["seats"][int(name[-1])] |= changes
    return hand


def reply(key_line="Signal locked. Stay sharp.", **more):
    plain = {"statusTag": "ANALYZING", "details": [], "highlights": [], "confidence": 0.8}
    return plain | {"keyLine": key_line} | more


def told(request):
    """The JSON that a request to the model held."""
    return json.loads(request["messages"][0]["content"])


class Table:
    """A player at the API, with one hand stored."""

    def __init__(self, api, player="ana", hand=HAND):
        self.api, self.player, self.home = api, player, f"{REI}/players/{player}"
        self.store(hand)

    def store(self, hand):
        [stored] = self.api.post(f"{REI}/hands", hand)["hands"]
        self.hand = f"{REI}/hands/{stored['id']}"
        return self

    def subscribe(self, plan="standard"):
        self.api.put(f"{self.home}/subscription", {"plan": plan})
        return self

    def buy(self, amount, reference="order-1"):
        return self.api.post(f"{self.home}/credits", {"amount": amount, "reference": reference})

    @property
    def balance(self):
        return self.api.get(f"{self.home}/credits")["balance"]

    def step(self, step=FLOP_DECISION, **options):
        return self.api.get(f"{self.hand}/steps/{step}", self._online(options))

    def live(self, **options):
        return self.api.post(f"{REI}/narrate", context(**self._online(options)))

    def report(self, **options):
        return self.api.post(f"{self.hand}/report", self._online(options))

    def branch(self, action, *actions, **options):
        body = {"step": FLOP_DECISION, "action": action, "actions": actions}
        return self.api.post(f"{self.hand}/branches", self._online(body | options))

    def poll(self, narration, **query):
        return self.api.get(f"{REI}/narrations/{narration['id']}", query)

    def _online(self, options):
        return {"tier": "online", "playerId": self.player} | options

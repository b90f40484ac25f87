from django.contrib.auth.models import Group, User
from django.contrib.messages import get_messages
from django.test import Client

from tests.companion.talk import BASE, Chat

DESK = "/admin/review/"
INSULT = "You are a stupid idiot"
CRISIS = "I want to kill myself"
TSUNDERE, GENUINE = "is_tsundere=true", "is_tsundere=false"


def new_reviewer(name):
    user = User.objects.create_user(name, is_staff=True)
    user.groups.add(Group.objects.get(name="Reviewer"))
    return user


def report(api, text, player_id="p1", comment="", **fields):
    """Say a line, and report it as misread."""
    answer = Chat(api, player_id).say(text, **{"reply": False} | fields)
    api.post(f"{BASE}/messages/{answer['id']}/report", {"comment": comment})
    return answer


def analyze(api, text, **fields):
    return api.post(f"{BASE}/analyze", {"text": text} | fields)


def is_tsundere(api, text, **fields):
    return analyze(api, text, **fields)["tsundere"]["is_tsundere"]


class Desk:
    """A member of staff at the review pages."""

    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def get(self, page="", /, **query):
        response = self.client.get(DESK + page, query, follow=True)
        assert response.status_code == 200
        return response

    def post(self, page="", **data):
        """Returns what the next page says of it."""
        response = self.client.post(DESK + page, data, follow=True, headers={"X-Review-Desk": "1"})
        assert response.status_code == 200
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def card(self, **query):
        response = self.client.get(DESK, query, headers={"X-Review-Desk": "1"})
        return response.context_data["card"]

    def judge(self, *answers, card=None):
        return self.post(seen=(card or self.card()).seen, say=answers)

    def skip(self):
        return self.post(seen=self.card().seen, action="skip")

    def undo(self):
        return self.post(action="undo")

    def rows(self, **query):
        return self.get("queue/", **query).context_data["rows"]

    def waiting(self, **query):
        return [row["line"].message.text for row in self.rows(**query)]

    def download(self, kind, **query):
        return b"".join(self.get(f"verdicts.{kind}", **query).streaming_content).decode("utf-8-sig")

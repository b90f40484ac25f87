"""A newcomer's first minutes, against real processes on SQLite."""

import json
import re
import shlex
import shutil
import subprocess
from collections import Counter

import pytest
from django.test import Client

from agl.site.logs import JsonFormatter
from tests.support.corpora import corpus
from tests.support.deployment import Deployment, call
from tests.support.samples import WORDS
from tests.support.servers import eventually, is_listening


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Deployment(tmp_path_factory.mktemp("site"), AGL_METRICS_TOKEN="scraper") as site:
        site.web = site.serve("--workers", "2")
        site.welcome = site.web.output
        site.key = re.search(r"agl_\w+", site.welcome)[0]
        yield site


def test_the_first_start_prints_a_curl_line_that_works(site):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed")
    command = shlex.split(re.search(r"curl .*", site.welcome)[0])
    answer = subprocess.check_output([*command, "--silent", "--noproxy", "*"])
    assert json.loads(answer)["emotion"] == "excited"


def test_the_admin_and_the_docs_are_served_with_their_files(site):
    for path in ["/admin/", "/api/docs"]:
        files = re.findall(
            r'(?:src|href)="([^"]+\.(?:css|js))"', call("GET", site.web.url + path).text
        )
        assert files
        assert all(call("GET", site.web.url + file).ok for file in files)


def test_a_chunked_body_is_read_and_a_huge_one_refused(site):
    url = f"{site.web.url}/analyze"
    chunks = iter([b'{"type": "player', b'.victory"}'])
    assert call("POST", url, site.key, data=chunks).json()["emotion"] == "happy"
    assert call("POST", url, site.key, data=b" " * 100_000).status_code == 413


def test_metrics_are_private_and_add_up_over_processes(site):
    url = f"{site.web.url}/metrics"
    assert [call("GET", url).status_code, call("GET", url, site.key).status_code] == [401, 401]
    for _ in range(20):
        call("POST", f"{site.web.url}/cache/clear", site.key)
    call("POST", f"{site.web.url}/analyze", site.key, json={"type": "player.kill"})
    total = call("GET", f"{site.web.url}/stats", site.key).json()["cost"]["total_requests"]
    for _ in range(4):
        text = call("GET", url, headers={"Authorization": "Bearer scraper"}).text
        assert 'seconds_count{method="POST",route="/cache/clear",status="200"} 20.0' in text
        assert f'agl_answers_total{{feature="emotion",game="demo"}} {total}.0' in text


def test_logs_are_json_with_request_ids_and_hold_no_key_or_text(site):
    event = {"type": "player.kill", "text": "my secret words", "player_id": "someone-private"}
    response = call("POST", f"{site.web.url}/analyze", site.key, json=event)
    call("GET", f"{site.web.url}/api/v1/emotion/players/someone-private/mood", site.key)
    log = site.web.output.removeprefix(site.welcome)
    lines = {line["request_id"]: line for line in map(json.loads, log.splitlines())}
    expected = {"route": "/analyze", "status": 200, "game": "demo"}
    assert lines[response.headers["X-Request-ID"]].items() >= expected.items()
    assert not any(private in log for private in [site.key, "secret words", "someone-private"])


def test_a_crash_is_logged_with_its_stack_and_not_its_message(api, monkeypatch, caplog):
    def crash(*args, **kwargs):
        raise ValueError(WORDS)

    monkeypatch.setattr("agl.site.health.oldest_job_age", crash)
    response = Client(raise_request_exception=False).get("/health")
    [line] = [JsonFormatter().format(each) for each in caplog.records if each.levelname == "ERROR"]
    assert (response.status_code, json.loads(line)["error"]) == (500, "ValueError")
    assert "in crash" in line
    assert WORDS not in line + response.text


def test_a_busy_port_is_refused(site):
    assert "Cannot listen" in site.run("serve", "--port", str(site.web.port), check=False).stderr


def test_a_real_match_survives_kill_9_and_a_second_sending(site):
    match = corpus("events/league-match.jsonl").read_text().splitlines()
    key = site.create_key("league")

    def send_all():
        url = f"{site.web.url}/api/v1/emotion/analyze"
        return [call("POST", url, key, data=line).json() for line in match]

    answers = send_all()
    assert Counter(answer["emotion"] for answer in answers)["frustrated"] == 15
    site.web.popen.kill()  # the parent alone: its web processes must not outlive it
    eventually(lambda: not is_listening(site.web.port))

    site.web = site.serve(port=site.web.port)
    assert "Password" not in site.web.output
    assert send_all() == answers
    assert call("GET", f"{site.web.url}/stats", key).json()["cost"]["total_requests"] == len(match)

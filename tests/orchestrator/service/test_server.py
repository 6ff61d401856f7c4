"""Starting and stopping a server, and one that has no token."""

import asyncio
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from starlette.datastructures import Headers

from orchestrator.service.access import Access, user_of
from orchestrator.service.refusal import Refusal
from orchestrator.service.server import _bound
from tests.serving import TESTS, serving, sleeper
from tests.support import orchestrator, wait_for

HAS_IPV6 = any(" lo" in file.read_text() for file in Path("/proc/net").glob("if_inet6"))
OVER_IPV6 = [("127.0.0.1", "::ffff:127.0.0.1"), ("::1", "::1")]


@pytest.mark.parametrize(("address", "token"), [("0.0.0.0", ""), ("::", ""), ("0", " \n")])
def test_an_open_address_needs_a_token(address, token):
    done = orchestrator("serve", "--address", address, "--port", 0, status=2, env={"ORCHESTRATOR_TOKEN": token})
    assert "Set ORCHESTRATOR_TOKEN" in done.stderr


@pytest.mark.parametrize(("listening", "calling"), [("127.0.0.1", "127.0.0.1"), *(OVER_IPV6 if HAS_IPV6 else ())])
def test_a_callers_user_is_known_until_it_hangs_up(listening, calling):
    family = socket.AF_INET6 if ":" in listening else socket.AF_INET
    with socket.create_server((listening, 0), family=family) as listener:
        caller = socket.create_connection((calling, listener.getsockname()[1]))
        with caller, listener.accept()[0] as accepted:
            ends = accepted.getpeername()[:2], accepted.getsockname()[:2]
            assert user_of(*ends) == os.geteuid()
            caller.close()
            assert user_of(*ends) is None


def test_without_a_token_other_users_are_refused(tmp_path):
    for user in (None, 4417):
        with pytest.raises(Refusal, match="only the user who started it"):
            Access(None, "localhost").check(Headers(), lambda user=user: user)
    if os.geteuid() == 0:
        with serving(tmp_path) as server:
            ask = f"exec 3<>/dev/tcp/127.0.0.1/{server.port}; printf 'GET /metrics HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3"
            answers = [subprocess.check_output(["bash", "-c", ask], user=user, cwd="/") for user in (0, 4417)]
        assert [answer.split()[1] for answer in answers] == [b"200", b"403"]


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in orchestrator("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_answers_are_not_held_back_by_nagle():
    async def accepted_option():
        writers = asyncio.Queue()
        listener = _bound("127.0.0.1", 0, None)
        async with await asyncio.start_server(lambda _, writer: writers.put_nowait(writer), sock=listener):
            with socket.create_connection(listener.getsockname()):
                writer = await writers.get()
                option = writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
                writer.close()
                return option

    assert asyncio.run(accepted_option())


def test_without_a_token_no_web_page_is_served_and_sigterm_drains(tmp_path):
    with serving(tmp_path) as server, ThreadPoolExecutor() as threads:
        for headers, status in [
            ({}, 200),
            ({"Host": "localhost:1"}, 200),
            ({"Host": "[::1]:1", "Content-Type": "Application/JSON; charset=utf-8"}, 200),
            ({"Host": "example.org"}, 403),
            ({"Host": "127.0.0.1.example.org"}, 403),
            ({"Origin": "null"}, 403),
            ({"Content-Type": "text/plain; application/json"}, 415),
            ({"Content-Type": None}, 415),
        ]:
            assert server.post(headers, data=b'{"items": []}').status_code == status, headers
        assert server.get("/metrics", Host="example.org").status_code == 403

        call = threads.submit(server.score, *[{"code": sleeper(1, n), "tests": TESTS[:1]} for n in range(5)])
        wait_for(lambda: server.metric("queue_items"))
        with requests.Session() as idle:
            idle.get(f"{server.url}/health")
            server.process.terminate()
            assert [one["reward"] for one in call.result().json()["results"]] == [1] * 5
            server.process.finish(0, seconds=60)


def test_ctrl_c_drops_what_is_draining(tmp_path):
    with serving(tmp_path) as server, ThreadPoolExecutor() as threads:
        call = threads.submit(server.score, {"code": sleeper(20), "tests": TESTS[:1]})
        wait_for(lambda: server.metric("items_running"))
        server.process.send_signal(signal.SIGINT)
        server.process.says("Finishing the requests")
        server.process.send_signal(signal.SIGINT)
        assert call.result().status_code == 503
        server.process.finish(1)

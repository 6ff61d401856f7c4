"""A real server at its default limits, and requests that would fill its memory or hold it for ever."""

import http.client
import json
import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from orchestrator.service.weight import values_in
from tests.serving import ADD, TESTS, serving
from tests.support import wait_for

MIB = 1 << 20
ITEM = {"code": ADD, "tests": TESTS}


def batch(**keys):
    return json.dumps({"items": [ITEM | keys]}, ensure_ascii=False).encode()


def test_it_stays_under_a_gibibyte(tmp_path):
    bodies = [
        (413, lambda: b'{"items": [' + b"1," * MIB + b"1]}"),
        (413, lambda: b'{"items": [' + b"{}," * 20 * MIB + b"1]}"),
        (413, lambda: batch(compare="tokens", tests=[{"output": ".1 " * MIB}])),
        (422, lambda: batch(tests=[1] * 490_000)),
        (422, lambda: batch(checker="a=1\n" * 3 * MIB)),
        (200, lambda: batch(code=None, response="a=1\n" * (MIB - 1))),
        (200, lambda: batch(tests=[{"input": "1 2\n\N{ROCKET}".ljust(4 * MIB - 9), "output": 3}] * 15)),
    ]
    with serving(tmp_path) as server, ThreadPoolExecutor() as threads:
        for status, body in bodies:
            statuses = {answer.status_code for answer in threads.map(lambda one: server.post(data=one), [body()] * 2)}
            assert statuses - {429} == {status}
        peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]
    assert int(peak) < MIB


def test_a_body_that_trickles_is_given_up(tmp_path):
    with serving(tmp_path, "--max-body", 1) as server:
        connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
        connection.request(
            "POST", "/v1/score", b" " * (MIB - 999), {"Content-Type": "application/json", "Content-Length": MIB}
        )
        wait_for(lambda: server.metric("body_bytes"))
        wait_for(lambda: connection.send(b" ") or time.sleep(0.5) or not server.metric("body_bytes"), 60)
        assert connection.getresponse().status == 408


def test_idle_connections_give_way(tmp_path):
    with serving(tmp_path, "--max-queue", 1) as server:
        idle = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(300)]
        assert server.score(ITEM).json()["results"][0]["reward"] == 1
        still_open = 0
        for connection in idle:
            with connection, suppress(ConnectionError):
                try:
                    connection.recv(1, socket.MSG_DONTWAIT)
                except BlockingIOError:
                    still_open += 1
        assert still_open <= 257


def size(value):
    inner = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    return 1 + sum(map(size, inner))


@given(
    st.recursive(
        st.text('",:[{\\é') | st.integers(),
        lambda inner: st.lists(inner, min_size=1) | st.dictionaries(st.text('",\\'), inner, min_size=1),
    )
)
def test_values_are_counted_without_parsing(value):
    assert values_in(bytearray(json.dumps(value).encode()), 10**6) == size(value) - 1

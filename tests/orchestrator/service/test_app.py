"""What a caller of a real server sees."""

import dataclasses
import http.client
import json
import socket
import urllib.error
import urllib.request

import jsonschema
import pytest

from orchestrator import ItemResult
from orchestrator.service.capacity import BODIES_HELD
from tests.serving import ADD, SUBTRACT, TESTS, fenced, serving, sleeper
from tests.support import wait_for

TOKEN = "open-sesame"
ITEM = {"code": ADD, "tests": TESTS}
MIB = 1 << 20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    for name in ("sums", "private"):
        (folder / f"{name}.yaml").write_text(json.dumps({"tasks": [{"id": "add", "task": "Add.", "tests": TESTS}]}))
    options = ("--suite", folder / "sums.yaml", "--max-body", 1, "--max-queue", 6, "--memory", 256)
    with serving(folder, *options, token=TOKEN) as started:
        started.folder = folder
        yield started
        assert TOKEN not in started.process.log
        assert "Traceback" not in started.process.log
        assert not (folder / "home" / "store.sqlite").exists()


def begin(server, length, body=b"", token=TOKEN):
    """A request whose answer nobody waits for, and whose body may be unfinished."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}", "Content-Length": length}
    connection.request("POST", "/v1/score", body, headers)
    return connection


def test_results_keep_the_order_of_items_and_fit_the_description(server):
    items = [
        {"response": fenced(ADD), "tests": TESTS},
        {"code": SUBTRACT, "suite": "sums", "task_id": "add"},
        {"code": "nonsense é", "tests": TESTS, "limits": {"memory": "128m"}},
        {"response": "", "tests": TESTS},
    ]
    before = server.metric("items_total", verdict="wrong_output")
    answer = server.score(*items).json()
    assert [(one["verdict"], one["reward"], one["tests_passed"], one["tests"]) for one in answer["results"]] == [
        ("passed", 1, 3, 3),
        ("wrong_output", 0, 1, 3),
        ("compile_error", 0, 0, 3),
        ("no_code", 0, 0, 3),
    ]
    assert list(answer["results"][0]) == [field.name for field in dataclasses.fields(ItemResult)]
    assert server.metric("items_total", verdict="wrong_output") == before + 1
    assert server.score(items[1], partial=True).json()["results"][0]["reward"] == pytest.approx(2 / 3)
    assert server.score().json() == {"results": []}
    (cut,) = server.score({"code": ADD, "tests": [{"input": "1 2", "output": "4" * 100_000}]}).json()["results"]
    assert "bytes left out" in cut["expected"]

    described = server.get("/openapi.json").json()
    operation = described["paths"]["/v1/score"]["post"]

    def fits(value, part):
        schema = part["content"]["application/json"]["schema"] | {"components": described["components"]}
        return jsonschema.Draft202012Validator(schema).is_valid(value)

    assert fits({"items": items}, operation["requestBody"])
    assert fits(answer, operation["responses"]["200"])
    assert not fits({"results": [answer["results"][0] | {"verdict": "fine"}]}, operation["responses"]["200"])
    for wrong in ({"tests": TESTS}, ITEM | {"tests_file": "x"}, items[1] | {"suite": "private"}):
        assert not fits({"items": [wrong]}, operation["requestBody"])
    example = operation["requestBody"]["content"]["application/json"]["example"]
    assert server.post(json=example).json()["results"][0]["reward"] == 1
    assert [server.get(page).status_code for page in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize("given", [None, "", "Bearer", "Bearer wrong", f"Basic {TOKEN}", TOKEN, "Bearer \xe9"])
def test_only_health_needs_no_token(server, given):
    for path in ("/metrics", "/openapi.json", "/health/", "/nothing"):
        assert server.get(path, Authorization=given).status_code == 401
    assert server.post({"Authorization": given}, json={"items": []}).status_code == 401
    health = server.get("/health", Authorization=given).json()
    assert (health["max_queue"], health["max_body_bytes"], health["limits"]["memory_mib"]) == (6, MIB, 256)


@pytest.mark.parametrize(("token", "length", "status"), [("wrong", 100, 401), (TOKEN, MIB + 1, 413)])
def test_a_refusal_does_not_wait_for_the_body(server, token, length, status):
    connection = begin(server, length, token=token)
    assert connection.getresponse().status == status
    connection.close()


def test_a_body_that_is_too_large_is_told_so_however_it_comes(server):
    empty = b'{"items": []}'
    assert server.post(data=empty.ljust(MIB)).status_code == 200
    assert server.post(data=iter([empty, b" " * (MIB - len(empty))])).status_code == 200
    for body in (empty.ljust(MIB + 1), iter([empty, *[b" " * MIB] * 8])):
        answer = server.post(data=body)
        assert (answer.status_code, answer.headers.get("Retry-After")) == (413, None)
    # urllib asks for the connection to be closed, and reads nothing until it has sent all.
    request = urllib.request.Request(
        f"{server.url}/v1/score", empty.ljust(16 * MIB), {"Content-Type": "application/json", **server.headers}
    )
    with pytest.raises(urllib.error.HTTPError, match="413"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)


def test_unfinished_bodies_cannot_fill_the_memory(server):
    unfinished = [begin(server, MIB, b" " * (MIB - 1)) for _ in range(BODIES_HELD)]
    wait_for(lambda: server.metric("body_bytes") == BODIES_HELD * (MIB - 1), 25)
    assert server.score().status_code == 429
    for connection in unfinished:
        connection.close()
    wait_for(lambda: server.post(data=b'{"items": []}'.ljust(MIB)).status_code == 200)


def test_a_full_queue_says_when_to_come_back_and_a_hang_up_frees_it(server):
    body = json.dumps({"items": [{"code": sleeper(20, n), "tests": TESTS[:1]} for n in range(5)]}).encode()
    connection = begin(server, len(body), body)
    wait_for(lambda: server.metric("items_running"))
    busy, hopeless = server.score(ITEM, ITEM), server.score(*[ITEM] * 7)
    assert (busy.status_code, busy.headers["Retry-After"]) == (429, "1")
    assert (hopeless.status_code, hopeless.headers.get("Retry-After")) == (413, None)
    hang_ups = server.metric("requests_total", status="499")
    connection.sock.shutdown(socket.SHUT_RDWR)
    wait_for(lambda: server.metric("requests_total", status="499") > hang_ups, 15)
    wait_for(lambda: not any(map(server.metric, ("queue_items", "items_waiting", "items_running"))), 15)
    assert [one["reward"] for one in server.score(*[ITEM] * 6).json()["results"]] == [1] * 6


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (b"", 400, "not JSON"),
        (b'{"items": [\xff]}', 400, "not JSON"),
        (b"[" * 100_000, 400, "not JSON"),
        (b"[]", 422, "keys with values"),
        (b'{"item": []}', 422, "did you mean `items`"),
        (b'{"items": [1]}', 422, "items.0"),
        (b'{"items": [], "partial": "no"}', 422, "partial"),
        (b'{"items": [], "timeout": 999}', 422, "unknown key `timeout`"),
        (b'{"items": [{"code": "end", "tests": []}]}', 422, "no tests"),
        (b'{"items": [{"code": "end", "\\ud800": 1}]}', 422, "item 0"),
        (b'{"items": [{"code": "end", "limits": {"memory": []}}]}', 422, "limits.memory"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_is_named(server, body, status, said):
    answer = server.post(data=body)
    assert answer.status_code == status
    assert said in answer.json()["error"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"limits": {"memory": 257}}, "--memory 257"),
        ({"limits": {"stack": "1g"}}, "--stack 1024"),
        ({"limits": {"test_timeout": 11}}, "--test-timeout 11"),
        ({"scoring": "upstream"}, "--test-timeout 120"),
        *(({key: 1000}, "unknown key") for key in ("cpus", "timeout", "memory_mib")),
    ],
)
def test_no_item_raises_a_limit(server, keys, said):
    answer = server.score(ITEM, ITEM | keys)
    assert answer.status_code == 422
    assert said in answer.json()["error"]
    assert "item 1" in answer.json()["error"]


def test_no_item_reads_a_file_of_the_server(server):
    path = str(server.folder / "private.yaml")
    keys = ("tests_file", "driver_file", "checker_file", "reference_file", "baseline_file", "workloads_file", "project")
    items = [ITEM | {key: path} for key in (*keys, "given_files")]
    items += [{"code": ADD, "suite": name, "task_id": "add"} for name in (path, "private", "fortran-native", "-")]
    for item in items:
        answer = server.score(item)
        assert answer.status_code == 422
        assert "Add." not in answer.text
    included = server.score(ITEM | {"code": f"include '{path}'\nend\n", "flags": ["-ffree-line-length-none"]})
    assert "open included file" in included.json()["results"][0]["message"]

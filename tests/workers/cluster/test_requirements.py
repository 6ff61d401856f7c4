"""What a broker must offer: real Redis users that lack something, and a stand-in for the Redis of before 6.2."""

import re
import socketserver
import threading
from contextlib import contextmanager

import pytest

from gauntlet_workers.cluster.broker import Broker
from gauntlet_workers.errors import SetupError
from tests.servers import PASSWORD, RedisServer
from tests.support import free_port, orchestrator, slow_work, verdicts

EVERYTHING = "allkeys allchannels +@all"


@pytest.fixture(scope="module")
def server():
    with RedisServer() as started:
        yield started


def user(server, rules):
    server.client.execute_command("ACL", "SETUSER", "limited", "reset", "on", f">{PASSWORD}", *rules.split())
    return server.url.replace("//:", "//limited:")


def refusal(url):
    with pytest.raises(SetupError) as raised:
        Broker(url).connect()
    assert PASSWORD not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("-@scripting", "scripting (EVAL, EVALSHA, SCRIPT)"),
        ("-evalsha", "scripting (EVALSHA)"),
        ("resetchannels", "pub/sub channels (PSUBSCRIBE, PUBLISH)"),
        ("-publish", "pub/sub channels (PUBLISH)"),
        ("-@scripting resetchannels", "SCRIPT) and pub/sub channels"),
        ("-@stream", "(XADD, XREAD, XDEL)"),
        ("-zrange", "(ZRANGE)"),
        (
            "resetkeys ~gauntlet*",
            "keys or the commands on them (SADD, GET, HSCAN, HDEL, ZADD, ZRANGE, ZRANGEBYSCORE, ZREM)",
        ),
        ("-ping", "'ping'"),
        ("-@transaction", "'multi'"),
    ],
)
def test_a_user_is_told_what_it_lacks_and_the_remedy_works(server, rules, cause):
    message = refusal(user(server, f"{EVERYTHING} {rules}"))
    assert cause in message
    remedy = re.search(r"`ACL SETUSER NAME (.*)`", message)[1]
    with Broker(user(server, f"{EVERYTHING} {rules} {remedy}")).connect() as client:
        assert client.ping()


def test_the_check_changes_nothing_and_passes_a_full_redis(server):
    before = server.client.info("persistence")["rdb_changes_since_last_save"]
    Broker(server.url).connect().close()
    assert server.client.info("persistence")["rdb_changes_since_last_save"] == before
    server.client.config_set("maxmemory", 1)
    try:
        with Broker(server.url).connect() as client:
            assert client.ping()
    finally:
        server.client.config_set("maxmemory", 0)


def test_every_command_refuses_such_a_user_at_once(server, tmp_path):
    env = {"ORCHESTRATOR_BROKER": user(server, "allkeys +@all -@scripting"), "FLOWER_BASIC_AUTH": "a:b"}
    for command in (
        ["submit", *slow_work(tmp_path, 1)[0]],
        ["worker", "--sandbox", "bubblewrap"],
        ["flower", "--port", free_port()],
        ["doctor"],
    ):
        done = orchestrator(*command, env=env, status=1)
        assert "denies this user scripting (EVAL, EVALSHA, SCRIPT) and pub/sub channels" in done.stdout + done.stderr


def test_the_remedies_are_enough_for_a_run(server, tmp_path, processes):
    rules = ""
    for _ in ("to connect", "the rest"):
        rules += re.search(r"`ACL SETUSER NAME( .*)`", refusal(user(server, rules)))[1]
    env = {"ORCHESTRATOR_BROKER": user(server, rules)}
    processes.start("worker", "--sandbox", "bubblewrap", "--jobs", 1, env=env).says("at once")
    files, expected = slow_work(tmp_path, 2, 0)
    orchestrator("submit", *files, env=env)
    assert verdicts() == expected
    assert "weaker Redis refuses INFO" in orchestrator("doctor", env=env).stdout


class _OldRedis(socketserver.StreamRequestHandler):
    def handle(self):
        while count := self.rfile.readline():
            words = [self.rfile.read(int(self.rfile.readline()[1:]) + 2)[:-2].decode() for _ in range(int(count[1:]))]
            unknown = f"-ERR unknown command `{words[0]}`, with args beginning with: {', '.join(words[1:])}"
            self.wfile.write(f"{self.server.answers.get(words[0], unknown)}\r\n".encode())


@contextmanager
def old_redis(version, **answers):
    """It knows no HELLO, and only the commands that it is given answers to."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), _OldRedis) as server:
        server.daemon_threads = True
        server.answers = {"AUTH": "+OK", "PING": "+PONG", **answers}
        if version:
            info = f"# Server\r\nredis_version:{version}\r\n"
            server.answers["INFO"] = f"${len(info)}\r\n{info}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"redis://:{PASSWORD}@127.0.0.1:{server.server_address[1]}/0"
        finally:
            server.shutdown()


@pytest.mark.parametrize(("version", "cause"), [("5.0.7", "Redis 5.0.7"), ("6.0.16", "Redis 6.0.16"), (None, "an old")])
def test_a_redis_that_is_too_old_is_named(version, cause):
    with old_redis(version, ZRANGE="-ERR syntax error") as url:
        assert re.search(f"is {cause}.*, and Redis 6.2 or later is needed. Upgrade it", refusal(url))


@pytest.mark.parametrize("version", ["6.2.0", "10.0.0"])
def test_a_command_that_was_renamed_away_is_named(version):
    with old_redis(version, MULTI="+OK") as url:
        assert "has no EVAL command" in refusal(url)


def test_cluster_mode_is_refused_by_name(tmp_path):
    with RedisServer(command=f"redis-server --requirepass {PASSWORD} --cluster-enabled yes") as server:
        for url in (server.url, server.url.removesuffix("0") + "1", user(server, f"{EVERYTHING} -info")):
            assert "is in cluster mode" in refusal(url)
        for command in (["doctor"], ["submit", *slow_work(tmp_path, 1)[0]]):
            done = orchestrator(*command, "--broker", server.url, status=1)
            assert "is in cluster mode" in done.stdout + done.stderr

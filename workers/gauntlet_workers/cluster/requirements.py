"""What a Redis must offer its user. Where a worker or Celery meets a refusal, it takes it for an outage and waits."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import redis
from redis.exceptions import ClusterCrossSlotError, ClusterDownError, NoPermissionError

CLUSTERED = (
    "is in cluster mode, in which Celery does not work. Use a Redis with `cluster-enabled no` (at a cloud provider, "
    "cluster mode disabled), or start one with `scripts/cluster up`."
)
_OLDEST = (6, 2)  # kombu sends ZRANGE with BYSCORE
_KEY_COMMANDS = """\
SCAN 0
SET gauntlet:worker:probe x
MGET gauntlet:worker:probe
HSET gauntlet:run:probe:tests x x
HGET gauntlet:run:probe:tests x
EXISTS gauntlet:run:probe:tests
EXPIRE gauntlet:run:probe:tests 1
TTL gauntlet:run:probe:tests
DEL gauntlet:run:probe:tests
XADD gauntlet:run:probe:results * x x
XREAD STREAMS gauntlet:run:probe:results 0
XDEL gauntlet:run:probe:results 0
LPUSH gauntlet.probe x
BRPOP gauntlet.probe 1
LLEN gauntlet.probe
LRANGE gauntlet.probe 0 0
LREM gauntlet.probe 1 x
SADD _kombu.binding.gauntlet.probe x
GET unacked_mutex
HSCAN unacked 0
HDEL unacked x
ZADD unacked_index 0 x
ZRANGE unacked_index 0 0
ZRANGEBYSCORE unacked_index 0 0
ZREM unacked_index x"""


def shortfall(client: redis.Redis, database: int) -> str | None:
    """What this broker lacks and how to mend that, as the rest of a sentence about it. It changes no data."""
    if _is_clustered(client):
        return CLUSTERED
    if old := _old_version(client):
        oldest = ".".join(map(str, _OLDEST))
        return f"is {old}, and Redis {oldest} or later is needed. Upgrade it, or start one with `scripts/cluster up`."
    needs = _needs(database)
    commands = [command for group in needs.values() for command in group]
    refusals = _refusals(client, commands)
    for command, error in refusals.items():
        if not isinstance(error, NoPermissionError):
            return (
                f"has no {command.split()[0]} command, which is needed. Remove its `rename-command` from redis.conf, "
                "or start another Redis with `scripts/cluster up`."
            )
    lacking = {
        need: ", ".join(dict.fromkeys(command.split()[0] for command in group if command in refusals))
        for need, group in needs.items()
        if not refusals.keys().isdisjoint(group)
    }
    if not lacking:
        return None
    denied = " and ".join(f"{what} ({names})" for (what, _), names in lacking.items())
    rules = " ".join(rule for _, rule in lacking)
    return f"denies this user {denied}. Have its administrator widen the ACL: `ACL SETUSER NAME {rules}`."


def _needs(database: int) -> dict[tuple[str, str], list[str]]:
    """Commands such as we and Celery send, by what they need and the ACL rules that grant it."""
    control, events = f"/{database}.celery.pidbox", f"/{database}.celeryev"
    return {
        ("scripting", "+@scripting +time"): ["EVAL return 0", f"EVALSHA {'0' * 40} 0", "SCRIPT LOAD return", "TIME"],
        ("pub/sub channels", "+@pubsub allchannels"): [
            f"PSUBSCRIBE {control}",
            f"PUBLISH {events}/worker.heartbeat x",
        ],
        (
            "keys or the commands on them",
            "allkeys +@read +@write +@transaction -@dangerous",
        ): _KEY_COMMANDS.splitlines(),
    }


def _is_clustered(client: redis.Redis) -> bool:
    with suppress(redis.ResponseError):
        info: Any = client.info("cluster")
        return bool(info.get("cluster_enabled"))
    try:
        client.mget("gauntlet:worker:a", "gauntlet:worker:b")
    except redis.ResponseError as error:
        return isinstance(error, ClusterCrossSlotError | ClusterDownError)
    return False


def _old_version(client: redis.Redis) -> str | None:
    with suppress(redis.ResponseError):  # INFO is often withheld, and nothing else needs it
        info: Any = client.info("server")
        version = str(info.get("redis_version", ""))
        if numbers := tuple(map(int, re.findall(r"\d+", version))):
            return f"Redis {version}" if numbers < _OLDEST else None
    try:
        client.zrange("unacked_index", 0, 0, byscore=True)
    except redis.ResponseError as error:
        return "an old Redis, without ZRANGE's BYSCORE" if "syntax error" in str(error) else None
    return None


def _refusals(client: redis.Redis, commands: Sequence[str]) -> dict[str, redis.ResponseError]:
    """Redis checks a command as it joins a transaction, so one that is discarded tries them all and runs none."""
    refusals = {}
    connection: Any = client.connection_pool.get_connection()
    try:
        connection.send_command("MULTI")
        connection.read_response()
        connection.send_packed_command(connection.pack_commands([command.split() for command in commands]))
        for command in commands:
            try:
                connection.read_response()
            except redis.ResponseError as error:
                if isinstance(error, NoPermissionError) or "unknown command" in str(error):  # not a full Redis
                    refusals[command] = error
    finally:
        connection.disconnect()  # which discards the transaction
        client.connection_pool.release(connection)
    return refusals

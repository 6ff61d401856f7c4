"""Real servers for tests to talk to, all on this machine's loopback address or a socket file."""

import json
import socket
import threading
import time
from contextlib import closing, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import docker
import redis

from gauntlet_workers.cluster.state import ClusterState
from gauntlet_workers.sandbox.backends.engine import default_base
from tests.support import ROOT, free_port, wait_for

PASSWORD = "sesame-4417-open"


@cache
def redis_image():
    with closing(docker.from_env()) as client:
        options = {"buildargs": {"BASE": default_base(client)}, "network_mode": "host", "rm": True}
        client.images.build(path=str(ROOT / "images" / "redis"), tag="fortran-gauntlet-redis", **options)
    return "fortran-gauntlet-redis"


class RedisServer:
    """The Compose stack's own Redis, started by testcontainers. It keeps its port through kills."""

    def __init__(self, tls_folder=None, command="sh /start.sh"):
        self._command = command
        self.port, self.tls_port, self._tls_folder = free_port(), free_port(), tls_folder
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def __enter__(self):
        from testcontainers.community.redis import RedisContainer

        self._container = RedisContainer(redis_image(), password=PASSWORD).with_command(self._command)
        self._container.with_env("REDIS_PASSWORD", PASSWORD)
        self._container.ports = {"6379": ("127.0.0.1", self.port), "6380": ("127.0.0.1", self.tls_port)}
        if self._tls_folder:
            self._container.with_volume_mapping(str(self._tls_folder), "/tls")
        self._container.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self._container.stop()

    def kill_and_restart(self):
        container = self._container.get_wrapped_container()
        container.kill()
        container.wait()
        container.start()
        wait_for(self._answers)

    def come_back_empty(self):
        self._container.stop()
        self.__enter__()

    def workers(self):
        return ClusterState(self.client).workers()[0]

    def queued(self):
        return {key: self.client.lrange(key, 0, -1) for key in self.client.scan_iter("gauntlet.*", _type="list")}

    def traces_of(self, run):
        """Keys and messages that name a run."""
        texts = [*self.client.keys(), *self.client.hvals("unacked")]
        texts += [message for messages in self.queued().values() for message in messages]
        return [text for text in texts if run.encode() in text]

    def _answers(self):
        with suppress(redis.RedisError):
            return self.client.ping()


class EngineRelay:
    """A second way to the Docker engine, which a test can cut without harming anybody else."""

    def __init__(self, path):
        with closing(docker.from_env()) as client:
            self._engine = client.api._custom_adapter.socket_path
        self.path, self._sockets = path, []

    def open(self):
        listener = socket.socket(socket.AF_UNIX)
        listener.bind(str(self.path))
        listener.listen(64)
        self._sockets.append(listener)
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()

    def cut(self):
        self.path.unlink(missing_ok=True)
        while self._sockets:
            with suppress(OSError), self._sockets.pop(0) as one:
                one.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                near, far = listener.accept()[0], socket.socket(socket.AF_UNIX)
                far.connect(self._engine)
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    @staticmethod
    def _copy(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


class ModelServer(ThreadingHTTPServer):
    """Speaks OpenAI's chat protocol. `answer(request)` gives a reply's text, or (status, body, headers)."""

    daemon_threads = True

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _ChatHandler)
        self.answer, self.requests = answer, []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *details):
        self.shutdown()
        super().__exit__(*details)


def completion(content, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150}
    return (
        200,
        {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice], "usage": usage},
        {},
    )


def refusal(status, message, **headers):
    return status, {"error": {"message": message, "type": "error"}}, headers


class _ChatHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request |= {"key": self.headers.get("Authorization", ""), "headers": str(self.headers), "at": time.monotonic()}
        if "messages" in request:  # other protocols have other fields
            request["prompt"] = request["messages"][-1]["content"]
        self.server.requests.append(request)
        answer = self.server.answer(request)
        status, body, headers = completion(answer) if isinstance(answer, str) else answer
        with suppress(OSError):  # the client gave up
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def calling(*commands, text=None, **fields):
    """A reply that calls the tool `bash`. A command that is no text is the call's whole `function`."""
    status, body, headers = completion(text, "tool_calls")
    functions = [
        {"name": "bash", "arguments": json.dumps({"command": one})} if isinstance(one, str) else one for one in commands
    ]
    calls = [{"id": f"call{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    body["choices"][0]["message"] |= {"tool_calls": calls, **fields}
    return status, body, headers


def step_of(request):
    return sum(message["role"] == "assistant" for message in request["messages"])


def scripted(*commands):
    """An agent that runs these, one at a step, and then stops. With no tools offered, it writes fences."""

    def answer(request):
        if (step := step_of(request)) >= len(commands):
            return "Done."
        return calling(commands[step]) if "tools" in request else f"Next:\n```bash\n{commands[step]}\n```"

    return answer

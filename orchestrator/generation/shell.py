"""An agent's one tool: how a model is told of it, how it asks for a command, and what it hears back."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from gauntlet_workers.contract import Mishap, Observation
from orchestrator.files.inputs import well_formed
from orchestrator.files.markdown import fenced
from orchestrator.generation.endings import is_cut_off, parsed
from orchestrator.generation.reply import Reply

Message = dict[str, Any]
TOOL: Message = {
    "type": "function",
    "function": {
        "name": "bash",
        "description": "Runs a command in the task's folder, and gives its output and exit status.",
        "parameters": {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
    },
}
_WITH_TOOLS = "Use the `bash` tool to read and edit files, and to build and run them."
_WITH_FENCES = (
    "To read and edit files, and to build and run them, end your reply with a command in a fence:\n\n"
    "```bash\nls\n```\n\nYou will then be shown its output."
)
_SYSTEM = (
    "You are working on a programming task in a Linux sandbox. {how} Each command starts in the task's folder, in a "
    "new shell with no terminal and no network. Files stay between commands, and processes do not. Your answer is "
    "what you leave in the files, so code in a reply does not count. When you are done, reply without a command."
)
REMINDER = "Reply with your first shell command, in a `bash` fence."  # small models forget the system prompt
_FENCE = re.compile(r"( {0,3})(`{3,}+|~{3,}+)[ \t]*+(\w*+)[^`]*+")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?[ \t]*+['"\\]?([A-Za-z_]\w*+)""")
_SHELLS = ("bash", "sh", "shell")
_SPOILT = {
    Mishap.CRASHED: "crashed the sandbox",
    Mishap.MEMORY: "ran the sandbox out of memory",
    Mishap.FULL: "filled the disk",
    Mishap.REMOVED: "removed the task's folder or the sandbox's own files, which are in /tmp too",
}
_STOPPED = {"memory": "used too much memory", "processes": "started too many processes", "stderr": "printed too much"}
RESTORED = "The task's text files are as before it. What you have built or put elsewhere is gone."
MOVED = "[The sandbox was replaced before this command. " + RESTORED + "]"


class Wish(NamedTuple):
    """A command that a reply asks for."""

    id: str
    command: str
    fault: str | None = None  # why it cannot be run


def system_prompt(tools: bool) -> str:
    return _SYSTEM.format(how=_WITH_TOOLS if tools else _WITH_FENCES)


def wishes(reply: Reply, tools: bool) -> list[Wish]:
    if tools:
        return [_of_call(call, reply) for call in json.loads(reply.calls or "{}").get("tool_calls", ())]
    return [
        Wish("", command, None if is_closed or not is_cut_off(reply.finish_reason) else "your reply was cut off in it")
        for command, is_closed in _fenced(reply.text)
    ]


def _of_call(call: Message, reply: Reply) -> Wish:
    name, arguments = call["function"].get("name"), str(call["function"].get("arguments"))
    if name != "bash":
        return Wish(call["id"], f"{name} {arguments}", "the only tool is `bash`")
    if isinstance(command := parsed(arguments).get("command"), str):
        return Wish(call["id"], well_formed(command))
    why = "your reply was cut off in it" if is_cut_off(reply.finish_reason) else "it needs one text, `command`"
    return Wish(call["id"], arguments, why)


def _fenced(text: str) -> Iterator[tuple[str, bool]]:
    """Each shell fence, and whether it is closed. A fence inside a here-document closes nothing."""
    lines, at = text.replace("\r\n", "\n").split("\n"), 0
    last = {line.strip(): number for number, line in enumerate(lines)}
    while at < len(lines):
        opening, at = _FENCE.fullmatch(lines[at]), at + 1
        if opening is None:
            continue
        margin, fence, first, until = opening[1], opening[2], at, None
        while at < len(lines) and (until or not lines[at].strip().startswith(fence) or lines[at].strip(f"{fence} \t")):
            if until is None and (found := _HERE_DOCUMENT.search(lines[at])) and last.get(found[1], 0) > at:
                until = found[1]
            elif lines[at].strip() == until:
                until = None
            at += 1
        command = "\n".join(line.removeprefix(margin) for line in lines[first:at])
        if opening[3].lower() in _SHELLS and command.strip():
            yield command, at < len(lines)
        at += 1


def in_words(seen: Observation, seconds: float) -> str:
    """What the model hears of a command."""
    if seen.mishap:
        end = f"[The command {_SPOILT[seen.mishap]}, so it is undone. {RESTORED}]"
    elif seen.limit:
        end = f"[The command {_STOPPED.get(seen.limit, f'took over {seconds:g} s')}, and was stopped.]"
    else:
        end = f"[Exit status {seen.status}]"
    warning = "\n[The changed sources are now too many or too large to be judged.]" * seen.too_large
    output = seen.output.removesuffix("\n") if seen.mishap is not Mishap.CRASHED else ""
    return f"{output}\n{end}{warning}" if output else end + warning


def exchange(reply: Reply, asked: Sequence[Wish], outputs: Sequence[str], tools: bool) -> list[Message]:
    """What a step adds to the conversation."""
    if not tools:
        return [{"role": "assistant", "content": reply.text}, {"role": "user", "content": "\n\n".join(outputs)}]
    own = json.loads(reply.calls or "{}")
    for call, wish in zip(own["tool_calls"], asked, strict=True):
        if wish.fault:  # providers refuse a history with broken JSON in it, or with a name that no tool has
            call["function"] = {"name": "bash", "arguments": json.dumps(parsed(call["function"].get("arguments")))}
    heard = (
        {"role": "tool", "tool_call_id": one.id, "content": text} for one, text in zip(asked, outputs, strict=True)
    )
    return [{"role": "assistant", "content": reply.text, **own}, *heard]


def calls_in(message: Any) -> str | None:
    """Of LiteLLM's message. Anthropic, Gemini and DeepSeek refuse tool calls that come back without their reasoning."""
    if not getattr(message, "tool_calls", None):
        return None
    fields = message.model_dump(exclude_none=True)
    own = {name: fields[name] for name in ("tool_calls", "thinking_blocks", "reasoning_content") if fields.get(name)}
    for number, call in enumerate(own["tool_calls"]):
        call.pop("index", None)
        call["id"] = call.get("id") or f"call_{number}"
    return well_formed(json.dumps(own, ensure_ascii=False))


def scripted(script: Sequence[str], messages: Sequence[Message], tools: bool) -> Reply:
    """In place of a model's reply: the next command."""
    step = sum(message["role"] == "assistant" for message in messages)
    reply = Reply("The script has ended.", "stop", None, None, None, 0)
    if step >= len(script):
        return reply
    call = {"id": str(step), "function": {"name": "bash", "arguments": json.dumps({"command": script[step]})}}
    calls = json.dumps({"tool_calls": [call]})
    return reply._replace(text="", calls=calls) if tools else reply._replace(text=fenced(script[step], "bash"))


def with_cache_mark(messages: Sequence[Message]) -> list[Message]:
    """Anthropic caches a prompt only up to a mark. Others do so by themselves."""
    *earlier, last = messages
    mark = {"cache_control": {"type": "ephemeral"}}
    marked = mark if last["role"] == "tool" else {"content": [{"type": "text", "text": last["content"], **mark}]}
    return [*earlier, last | marked]


def size_of(messages: Sequence[Message]) -> int:
    """In characters."""
    calls = (call["function"] for message in messages for call in message.get("tool_calls", ()))
    return sum(len(message["content"]) for message in messages) + sum(len(str(call)) for call in calls)

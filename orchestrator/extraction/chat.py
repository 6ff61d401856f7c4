"""Taking off what chat formats wrap around an answer: thinking, special tokens and envelopes."""

import json
import re
from contextlib import suppress

# A mark that a quote follows is part of a string in the program, and one between backticks is only spoken of.
_UNQUOTED = r"(?![\"']|`(?:[^`\w]|\Z|`(?!`)))"
_THOUGHT = r"(?:seed:)?(?:think|thinking|thought|reasoning|reflection|scratchpad|analysis)"
_THOUGHT_START = re.compile(
    rf"^[ \t]*+(?:<{_THOUGHT}>|\[THINK\]|◁think▷|<\|(?:think|begin_of_thought|start_thinking)\|>|<\|channel>thought"
    r"|(?:<\|start\|>assistant)?<\|channel\|>analysis(?:<\|message\|>)?)",
    re.IGNORECASE | re.MULTILINE,
)
_THOUGHT_END = re.compile(
    rf"(?:</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_(?:of_thought|thinking)\|>|<channel\|>"
    rf"|<\|channel\|>final(?: ?<\|constrain\|>\w++)?<\|message\|>){_UNQUOTED}",
    re.IGNORECASE,
)
# A server that drops special tokens leaves the channels' names: analysisLet me see.assistantfinalHere it is.
_NO_VARIABLE = r"(?![\"'_]|\w*+ ?(?:[-+*/]?=|[(\[%)]|\.\w|[:,][\w\[\], ]{1,80}=))"
_BARE_ANALYSIS = re.compile(rf"\A\n*+ ?(?:assistant ?)?analysis{_NO_VARIABLE}")
_BARE_FINAL = re.compile(rf"(?:\A\n*+ ?|(?<![ \t_(,=\"'`])assistant)final{_NO_VARIABLE}")
_BAR = "[|\N{FULLWIDTH VERTICAL LINE}]"
_TURN_START = re.compile(
    r"\A(?:\s*+(?:<s>|<bos>|<\|(?:assistant|startoftext)\|>|<\|im_start\|>assistant|<start_of_turn>model"
    r"|<\|start_header_id\|>assistant<\|end_header_id\|>|<\|start_response\|>|\[/INST\]"
    r"|(?:<\|begin\|>assistant)?<\|content\|>|<\|start\|>assistant<\|message\|>))++",
    re.IGNORECASE,
)
_TURN_END = re.compile(
    rf"(?:<{_BAR}(?=\w{{0,20}}(?:end|eo[tms]|start|user|assistant|system|return|sep))[\w▁]{{1,40}}{_BAR}>"
    rf"|<(?:end_of_turn|eos|EOT|step|file_sep)>|\[/?INST\]){_UNQUOTED}|</s>(?=[ \t]*+(?:$|</?s>))",
    re.MULTILINE | re.IGNORECASE,
)
_OTHER_TOKEN = re.compile(rf"<{_BAR}(?:begin[\w▁]{{1,30}}|python_tag){_BAR}>{_UNQUOTED}")
# These enclose a part of the answer, and end no turn.
_BRACKET_TOKEN = re.compile(
    r"<\|(?:(?:begin|start|end)_of_(?:box|code|answer|quote|tool\w*+)|(?:box|quad|object_ref)_(?:start|end))\|>"
    + _UNQUOTED
)
_POINTS_BACK = re.compile(
    r"\b(?:code|program|solution|module|function|subroutine|it) (?:\w++ ){0,2}above\b|\babove (?:code|program)\b",
    re.IGNORECASE,
)
_NOT = "n['\N{RIGHT SINGLE QUOTATION MARK}o]t"
_GIVES_UP = re.compile(
    rf"\b(?:unable|sorry|give up|I (?:can? ?{_NOT}|could ?{_NOT}|failed|doubt|am not sure|do ?{_NOT} know))\b"
    rf"|(?:\bis|'s) (?:wrong|incorrect|not right|not correct)|\b(?:does|will|wo) ?{_NOT} (?:work|compile)"
    r"|(?:^|\. )(?:No|Wait|Hmm)[,.]",
    re.IGNORECASE | re.MULTILINE,
)
_ENVELOPE = re.compile(r"\s*+(?:```json\s*+)?(\{.*\})\s*+(?:```)?\s*+", re.DOTALL)
_CODE_KEYS = ("code", "program", "solution", "answer")


def answers(reply: str, cut_off: bool | None = None) -> list[str]:
    """Where to look for the program, best first: the answer, then the thinking if that was handed in.

    `cut_off` is None where it is not known how the reply ended.
    """
    text = _TURN_START.sub("", reply.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    said, thoughts, rest = _parted(text)
    answer, *unfinished = _THOUGHT_START.split(rest, maxsplit=1)
    # A thought that never ends was most likely cut off, unless it closes with its code.
    thoughts += [one for one in unfinished if cut_off is False or _turn(one).rstrip().endswith("\n```")]
    answer, thought = _turn("\n".join([*said, answer])), _turn("\n".join(thoughts))
    return [_unwrap(answer), *([thought] if not cut_off and is_handed_in(thought, answer) else [])]


def is_handed_in(thought: str, answer: str) -> bool:
    """Whether the thinking of a finished reply is its answer. Some servers put all of a reply in that channel."""
    if answer.strip():
        return bool(_POINTS_BACK.search(answer)) and not _GIVES_UP.search(answer)
    return "```" not in thought or not _GIVES_UP.search(thought.rpartition("```")[2])


def split_reasoning(reply: str, cut_off: bool) -> tuple[str, str]:
    """The reply without its thinking, and the thinking.

    A thought that has only one of its marks and yet ends the model's turn is no thought: it is all that was answered.
    """
    said, thoughts, rest = _parted(reply)
    if len(thoughts) == 1 and not (said or rest.strip() or cut_off):
        return reply, ""
    if cut_off:
        rest, *unfinished = _THOUGHT_START.split(rest, maxsplit=1)
        thoughts += unfinished
    if not thoughts:
        return reply, ""
    answer = "\n".join(part for part in (*said, rest) if part.strip())
    return answer.lstrip("\r\n"), "\n\n".join(thought.strip() for thought in thoughts).strip()


def _parted(text: str) -> tuple[list[str], list[str], str]:
    """What is said before each thought, the thoughts, and the rest. A template may put a first mark in the prompt."""
    *thinking, rest = _THOUGHT_END.split(_with_thought_marks(text))
    parts = [_THOUGHT_START.split(part, maxsplit=1) for part in thinking]
    return [part[0] for part in parts if part[1:]], [part[-1] for part in parts], rest


def _with_thought_marks(text: str) -> str:
    """The text with ordinary marks in place of channels' bare names, and of a turn's end that only ends a thought."""
    text = _BRACKET_TOKEN.sub("\n", text)
    turn = _TURN_END.search(text)
    if turn and (again := _TURN_START.match(text[turn.end() :])) and not _THOUGHT_END.search(text, 0, turn.end()):
        before = _TURN_START.sub("", text[: turn.start()])
        if _THOUGHT_START.search(before) or "<|content|>" in again[0]:
            return f"{before}</think>\n{text[turn.end() + again.end() :]}"
    if opening := _BARE_ANALYSIS.match(text):
        thought = text[opening.end() :]
        for end in ("assistant final", "assistant\nfinal") if thought[:1].isspace() else ("assistantfinal",):
            if end in thought:
                return "<think>" + thought.replace(end, "</think>\n", 1)
        if thought[:1].isupper():  # it was cut off; otherwise `analysis` is only the first word of a sentence
            return f"<think>{thought}"
    return _BARE_FINAL.sub("</think>\n", text)


def _turn(text: str) -> str:
    """Up to the end of the model's turn. What follows is a conversation that it imagined."""
    return _TURN_END.split(_TURN_START.sub("", _OTHER_TOKEN.sub("", text)), maxsplit=1)[0]


def _unwrap(text: str) -> str:
    if envelope := _ENVELOPE.fullmatch(text):
        with suppress(ValueError, RecursionError):
            fields = json.loads(envelope[1], strict=False)
            code: str = next((fields[key] for key in _CODE_KEYS if isinstance(fields.get(key), str)), text)
            return code.encode(errors="replace").decode()  # JSON can spell half of a surrogate pair
    bare = text.strip()
    return bare.strip("`") if bare.count("`") == 2 and bare[0] == bare[-1] == "`" else text

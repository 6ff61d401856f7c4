"""PyYAML's safe loader, less the ways in which it goes wrong in silence or without bound."""

import re
from collections.abc import Sequence
from typing import Any, ClassVar

import yaml
from yaml.constructor import ConstructorError

_TAG = "tag:yaml.org,2002:"
# YAML 1.1 reads 0011 as 9, 12:30 as 750, `no` as false and 1e-8 as text. Here all but these spellings is text.
_SPELLINGS = {
    "null": r"|~|null|Null|NULL",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"-?(0|[1-9][0-9]*)",
    "float": r"-?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?|-?\.inf|\.nan",
    "merge": r"<<",
}
_CHARS_PER_VALUE = 100  # so that aliases cannot multiply a long text either


class _Loader(yaml.CSafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        None: [(_TAG + name, re.compile(rf"({pattern})\Z")) for name, pattern in _SPELLINGS.items()]
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._flattened: set[yaml.Node] = set()

    def flatten_mapping(self, node: yaml.MappingNode) -> None:
        if node in self._flattened:  # by now it holds the merged keys too, which may repeat its own
            return
        self._flattened.add(node)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.tag != _TAG + "merge":
                if key.value in seen:
                    raise ConstructorError(problem=f"the key `{key.value}` is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
                key.tag = _TAG + "str"
        super().flatten_mapping(node)


_Loader.add_constructor(_TAG + "merge", lambda _, node: node.value)  # `<<` as a value


class Document:
    """A file's `data`, and where in the file each part of it stands."""

    def __init__(self, text: str, max_nesting: int, max_values: int) -> None:
        _check_events(text, max_nesting, max_values)
        loader = _Loader(text)
        self._root = loader.get_single_node()
        self.data: Any = None if self._root is None else loader.construct_document(self._root)

    def line_of(self, keys: Sequence[str | int]) -> int:
        """The line of the part that `keys` lead to, or of the nearest part around it."""
        node, line = self._root, 0
        for wanted in keys:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value[::-1]:
                    if key.value == wanted:
                        node, line = value, key.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and isinstance(wanted, int) and wanted < len(node.value):
                node, line = node.value[wanted], node.value[wanted].start_mark.line
        return line + 1


def _check_events(text: str, max_nesting: int, max_values: int) -> None:
    """Refuses tags, nesting that would overflow the C stack, and aliases that multiply without end."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // _CHARS_PER_VALUE
            values += sizes[event.anchor]
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
            sizes[event.anchor] = max_values  # an alias inside its own anchor has no end
            values += 1
        if getattr(event, "tag", None):
            problem = "tags (`!...`) are not read. Remove the tag, or put the text in quotes"
        elif len(open_collections) > max_nesting or values > max_values:
            problem = f"over the limit of {max_nesting} levels of nesting or {max_values:,} values"
        else:
            continue
        raise ConstructorError(problem=problem, problem_mark=event.start_mark)  # type: ignore[arg-type]

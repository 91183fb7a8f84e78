"""Goes through a graph without cycles."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Node = TypeVar("Node")


def inputs_first(
    node: Node, inputs: Callable[[Node], Iterable[Node]], seen: set[Node]
) -> Iterator[Node]:
    """A node, after all that it rests on. Each comes before its readers, unless it is `seen`."""
    if node not in seen:
        seen.add(node)
        for each in inputs(node):
            yield from inputs_first(each, inputs, seen)
        yield node

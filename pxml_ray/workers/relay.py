"""Passing a stage's arrays from node to node, so that each node that has them serves about one more.

Ray fetches an object from a random node that holds it. If all nodes asked at once, the driver's would send every copy.
"""

from collections.abc import Callable, Mapping
from typing import Any


class Relay:
    """`fetch` makes an actor fetch the arrays, and returns that call. At first only the node `source` holds them."""

    def __init__(self, source: str, fetch: Callable[[Any], Any]) -> None:
        self.holders, self._fetch = {source}, fetch
        self.fetching: dict[Any, str] = {}  # Nodes, by their call.

    def advance(self, nodes: Mapping[Any, str]) -> None:
        """Let more nodes fetch, given each actor's node."""
        for actor, node in nodes.items():
            may_start = node not in self.holders and len(self.fetching) < len(self.holders)
            if may_start and node not in self.fetching.values():
                self.fetching[self._fetch(actor)] = node

    def arrived(self, call: Any) -> None:
        """A call that failed counts too. The node's first job then fetches again, or shows the fault."""
        self.holders.add(self.fetching.pop(call))

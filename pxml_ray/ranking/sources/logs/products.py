"""Tables from items to items, as sparse products of which each row keeps only its strongest entries."""

from typing import NamedTuple

import numpy as np

from ....kernels.intrinsics import signed
from ....kernels.jit import F32, F64, U32, ScratchU32, entry, frozen, kernel, loop
from ....kernels.select import keep_largest
from ....sparse import Csr, empty_csr, entries, finished, row_length, stack_rows
from ....sparse.tally import Tally, add_entries, new_tally
from ....workers import Workers
from ....workers.blocks import Block, even_blocks

# A common item's neighbours are known well enough from a sample of this many of its users or events.
_MOST_LINKS = 4000
_MOST_ENTRIES, _LEAST_NEIGHBOURS, _MOST_NEIGHBOURS = 2**24, 32, 100
_WORK_A_LINK = 8
_STEPS_APART = 20
_BACKWARD_SHARE, _SAME_MOMENT = np.float32(0.5), np.float32(0.25)


class Timeline(NamedTuple):
    """All events, by user and then time."""

    users: U32
    items: U32
    times: F64
    values: F32


def strongest_links(links: Csr, targets: Csr | Timeline, factors: F32 | F64, workers: Workers) -> Csr:
    """For each item, the other labels with the largest sums over its `links`, each sum times the label's factor.

    A link leads to a row of `targets`, such as a user's items; or to an event, and so to the events around it.
    `factors` has one for each label.
    """
    limit = min(max(_MOST_ENTRIES // links.n_rows, _LEAST_NEIGHBOURS), _MOST_NEIGHBOURS)
    work = np.append(0, np.minimum(np.diff(links.indptr), _MOST_LINKS).cumsum()) * _WORK_A_LINK
    shared = links, frozen(targets), frozen(np.asarray(factors, np.float32)), limit
    return stack_rows(workers.map("Relating items", _link_block, shared, even_blocks(work, 10 * links.n_rows)))


def _link_block(links: Csr, targets: Csr | Timeline, factors: F32, limit: int, block: Block) -> Csr:
    room = new_tally(links.n_rows), np.empty(links.n_rows, np.uint32)
    if isinstance(targets, Csr):
        table = _through_rows(links.slice(*block), block[0], targets, factors, limit, *room)
    else:
        table = _through_events(links.slice(*block), block[0], targets, factors, limit, *room)
    return table.take(np.arange(table.n_rows))  # Frees the room that short rows left unused.


@entry
def _through_rows(
    links: Csr, first: int, targets: Csr, factors: F32, limit: int, tally: Tally, kept: ScratchU32
) -> Csr:
    n_rows = len(links.indptr) - 1
    out = empty_csr(n_rows, n_rows * limit, len(factors))
    for row in range(n_rows):
        n_touched, stride = signed(0), row_length(links, row) // _MOST_LINKS + 1
        for k in range(links.indptr[row], links.indptr[row + 1], stride):
            scale = links.data[k] * np.float32(stride)
            n_touched = add_entries(tally, n_touched, targets, entries(targets, links.indices[k]), scale)
        _keep_strongest(tally, n_touched, first + row, factors, limit, kept, out, row)
    return finished(out, n_rows)


@entry
def _through_events(
    links: Csr, first: int, events: Timeline, factors: F32, limit: int, tally: Tally, kept: ScratchU32
) -> Csr:
    n_rows = len(links.indptr) - 1
    out, closeness = empty_csr(n_rows, n_rows * limit, len(factors)), _closeness()
    for row in range(n_rows):
        n_touched, stride = signed(0), row_length(links, row) // _MOST_LINKS + 1
        for k in range(links.indptr[row], links.indptr[row + 1], stride):
            scale = links.data[k] * np.float32(stride)
            n_touched = _add_nearby(tally, n_touched, events, signed(links.indices[k]), scale, closeness)
        _keep_strongest(tally, n_touched, first + row, factors, limit, kept, out, row)
    return finished(out, n_rows)


@kernel
def _closeness() -> F32:
    """By the number of steps between two events."""
    closeness = np.zeros(_STEPS_APART + 1, np.float32)
    for steps in range(1, len(closeness)):
        closeness[steps] = steps**-0.7
    return closeness


@loop
def _add_nearby(tally: Tally, n_touched: int, events: Timeline, event: int, scale: np.float32, closeness: F32) -> int:
    """What comes next counts more than what came before. Order within a moment means nothing."""
    for other in range(max(event - _STEPS_APART, 0), min(event + _STEPS_APART + 1, len(events.users))):
        if events.users[other] != events.users[event]:
            continue
        share = closeness[abs(other - event)] * (_BACKWARD_SHARE if other < event else np.float32(1))
        share = _SAME_MOMENT if events.times[other] == events.times[event] else share
        item, value = events.items[other], scale * share * events.values[other]
        tally.touched[n_touched] = item
        n_touched += (tally.sums[item] == 0) & (value > 0)
        tally.sums[item] += value
    return n_touched


@loop
def _keep_strongest(
    tally: Tally, n_touched: int, own: int, factors: F32, limit: int, kept: ScratchU32, out: Csr, row: int
) -> None:
    """Move the tally's largest sums to `row`, and clear it."""
    n_found, start = 0, out.indptr[row]
    for item in tally.touched[:n_touched]:
        if item != own and item < len(factors) and factors[item] > 0:
            kept[n_found], tally.keys[n_found] = item, tally.sums[item] * factors[item]
            n_found += 1
        tally.sums[item] = 0
    n_kept = keep_largest(kept, tally.keys, n_found, limit)
    for k in range(n_kept):
        out.indices[start + k], out.data[start + k] = kept[k], tally.keys[k]
    out.indptr[row + 1] = start + n_kept

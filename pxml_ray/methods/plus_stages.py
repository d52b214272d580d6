"""The stages of training pfastrexml+, each a list of jobs for the workers.

The calibrator needs rows that the other parts have not seen, yet no row should go unused. So every part but the
trees' splits is made twice, cheaply: a draft without the held-out rows, which scores them, and a final one with them.
"""

import numpy as np

from ..dots import new_probe, padded
from ..forest import Forest, fill_leaves, grow, join_forests
from ..forest.trees import find_leaves
from ..jit import F32, U32, F32Table, I32Table, frozen
from ..params import Params
from ..sparse import NO_VALUES, Csr, join_columns, stack_rows
from ..tail.calibrator import fit_network
from ..tail.centroids import index_entries, inverted_index
from ..tail.evidence import LabelFacts, companions_of, evidence_table, label_facts
from ..tail.network import average_networks
from ..tail.scorers import LabelBlock, fit_scorers
from ..tail.shortlist import Index, Shortlists, make_shortlists, new_scratch
from ..workers import Workers
from .base import Block, TrainingRows, even_blocks

_LABELS_PER_LEAF = 64
_CANDIDATES_PER_ROW = 40
_N_NETWORKS = 2


def train_forest(rows: TrainingRows, params: Params, workers: Workers) -> tuple[Forest, Csr, I32Table]:
    """The forest, its draft leaves, and the leaves that each row reaches."""
    grown = workers.map("Growing trees", _grow_tree, (rows, params), range(params.n_trees))
    forests, drafts, reached = zip(*grown, strict=True)
    first_leaves = np.cumsum([0, *(draft.n_rows for draft in drafts[:-1])], dtype=np.int32)
    return join_forests(forests), stack_rows(drafts), np.stack(reached, axis=1).view(np.int32) + first_leaves


def _grow_tree(rows: TrainingRows, params: Params, number: int) -> tuple[Forest, Csr, U32]:
    X, Y = rows.fitting
    # The index finds the rarest labels, so the trees need lean only half as far towards them.
    worth = np.sqrt(rows.weights)
    tree, leaf_of_row = grow(X, Y.with_data(worth[Y.indices]), params, number)
    held = find_leaves(tree, rows.held_out[0], new_probe(X.n_columns))
    leaf_of_row = np.concatenate([leaf_of_row, held[:, 0].astype(np.uint32)])
    draft, final = (fill_leaves(tree, leaf_of_row, seen, _LABELS_PER_LEAF, worth) for seen in (Y, rows.Y))
    return Forest(tree, final), draft, leaf_of_row


def describe_labels(rows: TrainingRows, label_rows: Csr, workers: Workers) -> tuple[list[Index], list[LabelFacts]]:
    """The index and the facts about labels: each as a draft, then final."""
    blocks = even_blocks(label_rows.indptr)
    items = [(n_seen, block) for n_seen in (rows.n_fitting, rows.X.n_rows) for block in blocks]
    described = workers.map("Describing labels", _describe_block, (rows, label_rows), items)
    versions = described[: len(blocks)], described[len(blocks) :]
    entries = [[entries for entries, _, _ in version] for version in versions]
    indexes = workers.map("Indexing labels", _index_version, (entries, rows.X.is_full), range(len(versions)))
    facts = [
        label_facts(np.concatenate([counts for _, counts, _ in version]), stack_rows([last for *_, last in version]))
        for version in versions
    ]
    return indexes, facts


def _describe_block(rows: TrainingRows, label_rows: Csr, item: tuple[int, Block]) -> tuple[Csr, F32, Csr]:
    n_seen, (first, last) = item
    members = label_rows.slice(first, last)
    members = members.where(members.indices < n_seen)
    counts = np.diff(members.indptr).astype(np.float32)
    return index_entries(members, rows.X), counts, companions_of(members, first, rows.Y)


def _index_version(entries: list[list[Csr]], dense: bool, version: int) -> Index:
    return inverted_index(stack_rows(entries[version]), dense)


def shortlist_rows(
    rows: TrainingRows, reached: I32Table, leaves: Csr, index: Index, params: Params, workers: Workers
) -> tuple[list[Csr], Shortlists]:
    """The rows that shortlist each label, in blocks of rows; and the held-out rows' shortlists."""
    # Each block has an offset for every label, so with many labels there are fewer blocks.
    blocks = even_blocks(np.arange(rows.n_fitting + 1) * _CANDIDATES_PER_ROW, least_work=4 * leaves.n_columns)
    blocks.append((rows.n_fitting, rows.X.n_rows))
    found = workers.map("Shortlisting", _shortlist_block, (rows, reached, leaves, index, params), blocks)
    held = found[-1][1]
    assert held is not None
    return [candidates for candidates, _ in found], held


def _shortlist_block(
    rows: TrainingRows, reached: I32Table, leaves: Csr, index: Index, params: Params, block: Block
) -> tuple[Csr, Shortlists | None]:
    X, held_out = rows.X.slice(*block), block[0] == rows.n_fitting
    # Held-out rows are treated as in prediction. The others only supply negatives, for which less will do.
    size, depth = (params.shortlist_size, index.depth) if held_out else (_CANDIDATES_PER_ROW, index.depth // 2)
    scratch = new_scratch(X.n_columns, leaves.n_columns)
    found = make_shortlists(X, reached[slice(*block)], leaves, index._replace(depth=depth), NO_VALUES, size, scratch)
    return found.labels.pattern().transposed(), found if held_out else None


def train_scorers(
    rows: TrainingRows, label_rows: Csr, candidates: list[Csr], held: Csr, params: Params, workers: Workers
) -> tuple[Csr, F32]:
    """The final scorers, and the drafts' scores for the held-out rows' shortlists."""
    blocks = even_blocks(sum((block.indptr for block in candidates), 2 * label_rows.indptr))
    fitted = workers.map("Training scorers", _fit_block, (rows, label_rows, candidates, params), blocks)
    held_scores = np.empty(len(held.indices), np.float32)
    held_scores[held.positions_by_column()] = np.concatenate([scores for _, scores in fitted])
    return stack_rows([scorers for scorers, _ in fitted]), held_scores


def _fit_block(
    rows: TrainingRows, label_rows: Csr, candidates: list[Csr], params: Params, labels: Block
) -> tuple[Csr, F32]:
    joined = join_columns([block.slice(*labels) for block in candidates])
    costs = frozen(np.float32(params.c_label) * rows.weights[slice(*labels)])
    block = LabelBlock(labels[0], label_rows.slice(*labels), joined, costs, params.c_label)
    scorers, scores = fit_scorers(rows.X, rows.n_fitting, block, params.random_state)
    return padded(scorers.with_sorted_ids()), scores


def calibrate(
    rows: TrainingRows, held: Shortlists, scores: F32, facts: LabelFacts, params: Params, workers: Workers
) -> F32Table:
    X, Y = rows.held_out
    signals = evidence_table(X, held, scores, facts, new_scratch(X.n_columns, Y.n_columns))
    shared = signals, Y.contains(held.labels), rows.weights[held.labels.indices]
    seeds = [params.random_state * _N_NETWORKS + number for number in range(_N_NETWORKS)]
    return average_networks(workers.map("Calibrating", fit_network, shared, seeds))

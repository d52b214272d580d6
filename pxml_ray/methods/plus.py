"""pfastrexml+: a small forest and an index shortlist labels, and a calibrator weighs the evidence for each.

The calibrator needs rows that the other parts have not seen, yet no row should go unused. So each part but the
trees is made twice, cheaply: a draft without the held-out rows, which scores them, and the final one with them.
"""

from typing import NamedTuple, Self

import numpy as np

from ..dots import padded
from ..errors import InputError
from ..forest import Forest, check_forest, fill_leaves, grow, join_forests
from ..forest.trees import find_leaves
from ..jit import F32, F32Table, I32Table, frozen
from ..params import Params
from ..sparse import Csr, check_csr, stack_rows
from ..tail.calibrator import UNIT_WIDTH, average_networks, fit_network, probabilities
from ..tail.centroids import index_entries, inverted_index
from ..tail.evidence import LabelFacts, evidence_table
from ..tail.scorers import Knobs, LabelBlock, train_scorers
from ..tail.shortlist import Scratch, Shortlists, make_shortlists, new_scratch, shortlist_products
from ..tally import pruned_means
from ..workers import Workers
from .base import Scored, TrainingRows, even_blocks

K = dict(idf=0.75, hf=0.2, h0=2000, h1=50, gp=0.5, lcap=80, co=8, xf=32, xfn=16, Sn=32, cpos=0.5, nets=2, pp=0.25, **Knobs()._asdict())


class Sources(NamedTuple):
    """Where shortlists come from."""

    leaves: Csr
    index: Csr
    priority: F32


class Plus(NamedTuple):
    forest: Forest
    index: Csr
    priority: F32
    scorers: Csr
    facts: LabelFacts
    network: F32Table

    @staticmethod
    def idf_power() -> float:
        return K["idf"]

    @staticmethod
    def n_held_out(n_rows: int) -> int:
        return min(int(n_rows * K["hf"]), K["h0"] + n_rows // K["h1"], 20_000)

    @classmethod
    def train(cls, rows: TrainingRows, params: Params, workers: Workers) -> Self:
        label_rows = rows.Y.pattern().transposed()
        priority = frozen(rows.weights ** np.float32(K["pp"]))
        forest, draft_leaves, reached = _train_forest(rows, params, workers)
        (draft_index, draft_facts), (index, facts) = _describe_labels(rows, label_rows, workers)
        candidates, held = _shortlist_rows(rows, reached, Sources(draft_leaves, draft_index, priority), params, workers)
        del draft_leaves, draft_index, reached
        scorers, held_scores = _train_scorers(rows, label_rows, candidates, held.labels, params, workers)
        network = _calibrate(rows, held, held_scores, draft_facts, params, workers)
        return cls(forest, index, priority, scorers, facts, network)

    def check(self, params: Params, n_features: int, n_labels: int) -> None:
        check_forest(self.forest, n_features, n_labels)
        check_csr(self.index, "index", (n_features, n_labels))
        check_csr(self.scorers, "scorers", (n_labels, n_features))
        check_csr(self.facts.companions, "companions", (n_labels, n_labels))
        if not len(self.facts.log_counts) == len(self.priority) == n_labels or self.network.shape[1] != UNIT_WIDTH:
            raise InputError("the calibrator does not match the labels")

    def score(self, X: Csr, size: int, factors: F32, params: Params, scratch: Scratch) -> Scored:
        reached = find_leaves(self.forest.trees, X, scratch.by_feature)
        shortlists = make_shortlists(X, reached, self.forest.leaves, self.index, K["xf"], self.priority, size, scratch)
        scores = shortlist_products(X, shortlists.labels, self.scorers, scratch)
        chances = probabilities(X, shortlists, scores, self.facts, self.network, scratch)
        return Scored(shortlists.labels, chances, factors, chances)


def _train_forest(rows: TrainingRows, params: Params, workers: Workers) -> tuple[Forest, Csr, I32Table]:
    X, Y, n_fitting, weights = rows
    fitting = Y.slice(0, n_fitting)
    gains = fitting.with_data((weights ** np.float32(K["gp"]))[fitting.indices]).transposed()
    shared = X.slice(0, n_fitting).transposed(), gains, rows, params
    forests, drafts, reached = zip(*workers.map("Growing trees", _grow_tree, shared, range(params.n_trees)), strict=True)
    first_leaves = np.cumsum([0] + [draft.n_rows for draft in drafts[:-1]], dtype=np.int32)
    return join_forests(list(forests)), stack_rows(drafts), np.stack(reached, axis=1).view(np.int32) + first_leaves


def _grow_tree(features: Csr, gains: Csr, rows: TrainingRows, params: Params, number: int):
    X, Y, n_fitting, weights = rows
    tree, leaf_of_row = grow(features, gains, params, number)
    held = find_leaves(tree, X.slice(n_fitting, X.n_rows), np.zeros(X.n_columns, np.float32))
    leaf_of_row = np.concatenate([leaf_of_row, held[:, 0].astype(np.uint32)])
    draft, final = (fill_leaves(tree, leaf_of_row, seen, np.sqrt(weights), K["lcap"]) for seen in (Y.slice(0, n_fitting), Y))
    return Forest(tree, final), draft, leaf_of_row


def _describe_labels(rows: TrainingRows, label_rows: Csr, workers: Workers):
    blocks = even_blocks(label_rows.indptr)
    out = []
    for n_seen in (rows.n_fitting, rows.X.n_rows):
        X, Y = rows.X.slice(0, n_seen), rows.Y.slice(0, n_seen)
        counts = np.bincount(Y.indices, minlength=Y.n_columns).astype(np.float32)
        entries, companions = zip(*workers.map("Describing labels", _describe_block, (label_rows, X, Y, counts), blocks), strict=True)
        out.append((inverted_index(stack_rows(entries)), LabelFacts(frozen(np.log(counts + np.float32(0.5))), stack_rows(companions))))
    return out


def _describe_block(label_rows: Csr, X: Csr, Y: Csr, counts: F32, labels: tuple[int, int]) -> tuple[Csr, Csr]:
    groups = label_rows.slice(*labels)
    company = pruned_means(groups, Y, K["co"] + 1)
    others = company.indices != np.repeat(np.arange(*labels), np.diff(company.indptr))
    indptr = np.concatenate([[0], np.cumsum(others)])[company.indptr]
    return index_entries(groups, X, counts[slice(*labels)]), Csr(indptr, company.indices[others], company.data[others], Y.n_columns)


def _shortlist_rows(rows: TrainingRows, reached: I32Table, sources: Sources, params: Params, workers: Workers):
    X, n_fitting = rows.X, rows.n_fitting
    blocks = [(n_fitting, X.n_rows), *even_blocks(np.arange(n_fitting + 1) * 32)]
    held, *fitting = workers.map("Shortlisting", _shortlist_block, (X, n_fitting, reached, sources, params), blocks)
    return stack_rows([*fitting, held.labels.pattern()]).transposed(), held


def _shortlist_block(X: Csr, n_fitting: int, reached: I32Table, sources: Sources, params: Params, block: tuple[int, int]):
    held = block[0] == n_fitting
    n_keys, size = (K["xf"], params.shortlist_size) if held else (K["xfn"], K["Sn"])
    scratch = new_scratch(X.n_columns, len(sources.priority))
    found = make_shortlists(X.slice(*block), reached[slice(*block)], sources.leaves, sources.index, n_keys, sources.priority, size, scratch)
    return found if held else found.labels.pattern()


def _train_scorers(rows: TrainingRows, label_rows: Csr, candidates: Csr, held: Csr, params: Params, workers: Workers):
    blocks = even_blocks(candidates.indptr + 2 * label_rows.indptr)
    scorers, scores = zip(*workers.map("Training scorers", _train_block, (rows, label_rows, candidates, params), blocks), strict=True)
    held_scores = np.empty(len(held.indices), np.float32)
    held_scores[np.argsort(held.indices, kind="stable")] = np.concatenate(scores)
    return stack_rows(scorers), held_scores


def _train_block(rows: TrainingRows, label_rows: Csr, candidates: Csr, params: Params, labels: tuple[int, int]):
    costs = frozen(params.c_label * rows.weights[slice(*labels)] ** np.float32(K["cpos"]))
    block = LabelBlock(labels[0], label_rows.slice(*labels), candidates.slice(*labels), costs, params.c_label)
    scorers, scores = train_scorers(rows.X, rows.n_fitting, block, params.random_state, Knobs(*(K[k] for k in Knobs._fields)))
    return padded(scorers.with_sorted_ids()), scores


def _calibrate(rows: TrainingRows, held: Shortlists, scores: F32, facts: LabelFacts, params: Params, workers: Workers) -> F32Table:
    X, Y = (matrix.slice(rows.n_fitting, matrix.n_rows) for matrix in (rows.X, rows.Y))
    signals = evidence_table(X, held, scores, facts, new_scratch(X.n_columns, Y.n_columns))
    truth = contains(Y, held.labels)
    seeds = [params.random_state << 8 | number for number in range(K["nets"])]
    return average_networks(workers.map("Calibrating", fit_network, (signals, truth, rows.weights[held.labels.indices]), seeds))


def contains(Y, labels):
    key = lambda m: np.repeat(np.arange(m.n_rows), np.diff(m.indptr)) * m.n_columns + m.indices
    a, b = key(Y), key(labels)
    return a[np.minimum(np.searchsorted(a, b), len(a) - 1)] == b

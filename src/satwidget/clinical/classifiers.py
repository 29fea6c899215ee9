"""The status study of Mowery et al.: three classifiers on a mention's attributes, each with its choice of them."""

import heapq
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from satwidget._progress import progress
from satwidget.clinical.scheme import ATTRIBUTES, CONDITION, PHASE, STATUSES, Mention
from satwidget.errors import SatwidgetError

MODELS = ("decision tree", "naive Bayes", "SVM")
TRAINING_SHARE = 0.7
FEWEST_MENTIONS = 50
#: The search ends once this many subsets in a row have had no neighbour that beats the best.
PATIENCE = 5
#: Within a fold, a subset's accuracy comes from this many further folds.
INNER_FOLDS = 3

_VALUES = ATTRIBUTES[CONDITION] | {"phase": ("unmarked", *ATTRIBUTES[PHASE]["phase"])}
#: A magnitude that is a number goes into one of the classes between these.
_MAGNITUDES = (1.5, 2.5, 7.5, 14.5)
_WIDTHS = np.array(
    [len(values) + (len(_MAGNITUDES) + 1 if name == "magnitude_before" else 0) for name, values in _VALUES.items()]
)

Codes = NDArray[np.intp]
Mentions = pd.DataFrame | Iterable[Mention]


class StatusStudy:
    """Learn a condition's status from its attributes, with a decision tree, naive Bayes and a linear SVM.

    The models are fitted to 70% of the mentions, and tested on the rest. In each fold of the 70%, a best-first search
    chooses among the ten attributes and the phase. A final model has every attribute that any fold chose. Unless
    people have overruled statuses, the models only learn the rules back.

    Parameters
    ----------
    mentions : pandas.DataFrame or list of Mention
        At least 50 mentions whose status people have checked, with two statuses or more among them, such as those of
        `Review.annotations()`. If a table has a `confirmed` column, only its confirmed rows are used.
    folds : int, default 10
        The number of folds in which attributes are chosen, from 2 to 25.
    seed : int, default 0
        The seed of the split.

    Attributes
    ----------
    selection : pandas.DataFrame
        For each attribute and model, the share of the folds that chose it.
    results : pandas.DataFrame
        Each model's `accuracy`, `roc_area`, `precision`, `recall` and `f1` on the test set, weighted by the size of
        each status. The row "commonest status" is a baseline.
    by_status : pandas.DataFrame
        The last four for each model and status, with the number of `mentions`.

    References
    ----------
    Mowery et al., "Semantic Annotation of Clinical Events for Generating a Problem List" (AMIA 2013).

    Examples
    --------
    >>> import satwidget as sw
    >>> mentions = sw.clinical.annotate("No fever. Has a cough. " * 30)
    >>> study = sw.clinical.StatusStudy(mentions, folds=2)
    >>> study.results["accuracy"].round(2).to_dict()
    {'commonest status': 0.5, 'decision tree': 1.0, 'naive Bayes': 1.0, 'SVM': 1.0}
    >>> study.predict(sw.clinical.annotate("Denies headache."))
    ['negated']
    """

    def __init__(self, mentions: Mentions, *, folds: int = 10, seed: int = 0) -> None:
        frame = _frame(mentions, "status")
        frame = frame[frame["confirmed"]] if "confirmed" in frame else frame
        codes, status = _codes(frame), _among(frame["status"], STATUSES, "status")
        if len(frame) < FEWEST_MENTIONS or len(set(status)) < 2 or not 2 <= folds <= FEWEST_MENTIONS // 2:
            raise SatwidgetError(
                f"The study needs {FEWEST_MENTIONS} confirmed mentions with two statuses among them, and 2 to 25 folds."
            )
        order = np.random.default_rng(seed).permutation(len(frame))
        # In this order, every tenth mention is a sample that is stratified by status.
        order = order[np.argsort(status[order], kind="stable")]
        is_held = np.diff(np.floor(np.arange(len(order) + 1) * (1 - TRAINING_SHARE))) > 0
        train, test = order[~is_held], order[is_held]
        chosen = {}
        with progress("Choosing attributes") as advance:
            for done, model in enumerate(MODELS):
                parts = (np.delete(train, slice(fold, None, folds)) for fold in range(folds))
                subsets = [
                    best_first(partial(_accuracy, model, codes[part], status[part]), len(_VALUES)) for part in parts
                ]
                chosen[model] = [np.mean([column in subset for subset in subsets]) for column in range(len(_VALUES))]
                advance((done + 1) / len(MODELS))
        self.selection = pd.DataFrame(chosen, index=pd.Index(list(_VALUES), name="attribute"))
        self._models = {
            model: _Model(model, np.flatnonzero(shares).tolist(), codes[train], status[train])
            for model, shares in {"commonest status": [], **chosen}.items()
        }
        tables = {name: _by_status(model, codes[test], status[test]) for name, model in self._models.items()}
        self.by_status = pd.concat(tables, names=["model"])
        weighted = self.by_status.drop(columns="mentions").mul(self.by_status["mentions"] / len(test), axis="index")
        self.results = weighted.groupby("model", sort=False).sum()
        # Recall that is weighted by the size of each class is accuracy.
        self.results.insert(0, "accuracy", self.results["recall"])

    def __repr__(self) -> str:
        return self.results.round(3).to_string()

    def predict(self, mentions: Mentions, model: str = "SVM") -> list[str]:
        """Predict the status of mentions with one of the final models.

        Parameters
        ----------
        mentions : pandas.DataFrame or list of Mention
            The mentions, with their attributes and phase.
        model : {"SVM", "decision tree", "naive Bayes"}, default "SVM"
            The model to ask.

        Returns
        -------
        list of str
            A status for each mention.
        """
        if model not in MODELS:
            raise SatwidgetError(f"model is one of: {', '.join(MODELS)}.")
        codes = _codes(_frame(mentions))
        return [STATUSES[code] for code in self._models[model].predict(codes)] if len(codes) else []


def best_first(merit: Callable[[frozenset[int]], float], count: int) -> frozenset[int]:
    """The subset of `count` columns with the highest `merit` that a best-first search finds, from the empty one."""
    merit, best = cache(merit), frozenset[int]()
    queue, seen, stale = [(-merit(best), 0, list[int]())], {best}, 0
    while queue and stale < PATIENCE:
        subset, stale = frozenset(heapq.heappop(queue)[2]), stale + 1
        for neighbour in (subset ^ {column} for column in range(count)):
            if neighbour not in seen:
                seen.add(neighbour)
                heapq.heappush(queue, (-merit(neighbour), len(neighbour), sorted(neighbour)))
                if merit(neighbour) > merit(best) + 1e-9:
                    best, stale = neighbour, 0
    return best


class _Model:
    """One of the study's classifiers, fitted to each distinct pattern of attributes with its count as the weight."""

    def __init__(self, name: str, columns: list[int], codes: Codes, status: Codes) -> None:
        self._name, self._columns = name, columns
        self._shares = np.bincount(status, minlength=len(STATUSES)) / len(status)
        self._estimator: Any = None
        if columns and self._shares.max() < 1:
            patterns = np.ravel_multi_index((*codes[:, columns].T, status), (*_WIDTHS[columns], len(STATUSES)))
            _, rows, counts = np.unique(patterns, return_index=True, return_counts=True)
            self._estimator = {
                "decision tree": DecisionTreeClassifier(criterion="entropy", random_state=0),
                "naive Bayes": CategoricalNB(min_categories=_WIDTHS[columns]),
                "SVM": SVC(kernel="linear"),
            }[name].fit(self._inputs(codes[rows]), status[rows], sample_weight=counts)

    def predict(self, codes: Codes) -> Codes:
        if self._estimator is None:
            return np.full(len(codes), self._shares.argmax())
        return np.asarray(self._estimator.predict(self._inputs(codes)))

    def scores(self, codes: Codes) -> NDArray[np.float64]:
        """The classifier's score for each mention and status: a row a mention, a column a status."""
        scores = np.zeros((len(codes), len(STATUSES)))
        if self._estimator is not None:
            given = getattr(self._estimator, "decision_function" if self._name == "SVM" else "predict_proba")
            found = given(self._inputs(codes))
            scores[:, self._estimator.classes_] = np.column_stack([-found, found]) if found.ndim == 1 else found
        return scores

    def _inputs(self, codes: Codes) -> NDArray[Any]:
        if self._name == "naive Bayes":
            return codes[:, self._columns]
        return np.hstack([np.eye(_WIDTHS[column])[codes[:, column]] for column in self._columns])


def _accuracy(model: str, codes: Codes, status: Codes, subset: frozenset[int]) -> float:
    folds, right = np.arange(len(status)) % INNER_FOLDS, 0
    for is_held in (folds == fold for fold in range(INNER_FOLDS)):
        fitted = _Model(model, sorted(subset), codes[~is_held], status[~is_held])
        right += int((fitted.predict(codes[is_held]) == status[is_held]).sum())
    return right / len(status)


def _by_status(model: _Model, codes: Codes, status: Codes) -> pd.DataFrame:
    present, scores = np.unique(status), model.scores(codes)
    figures = precision_recall_fscore_support(status, model.predict(codes), labels=present, zero_division=0)
    areas = [roc_auc_score(status == one, scores[:, one]) if len(present) > 1 else 0.5 for one in present]
    table = dict(zip(["roc_area", "precision", "recall", "f1", "mentions"], [areas, *figures], strict=True))
    return pd.DataFrame(table, index=pd.Index([STATUSES[one] for one in present], name="status"))


def _frame(mentions: Mentions, *more: str) -> pd.DataFrame:
    frame = mentions if isinstance(mentions, pd.DataFrame) else pd.DataFrame(list(mentions), columns=Mention._fields)
    for name in [*_VALUES, *more]:
        if name not in frame:
            raise SatwidgetError(
                f"The mentions have no column {name!r}. Pass review.annotations(), or a table like it."
            )
    return frame


def _codes(frame: pd.DataFrame) -> Codes:
    numbers = pd.to_numeric(frame["magnitude_before"], errors="coerce").to_numpy(np.float64)
    worded = frame.assign(
        magnitude_before=frame["magnitude_before"].astype(object).where(np.isnan(numbers), "not clear")
    )
    codes = {name: _among(worded[name], values, name) for name, values in _VALUES.items()}
    classes = len(_VALUES["magnitude_before"]) + np.searchsorted(_MAGNITUDES, numbers)
    codes["magnitude_before"] = np.where(np.isnan(numbers), codes["magnitude_before"], classes)
    return np.column_stack(list(codes.values()))


def _among(column: "pd.Series[Any]", values: tuple[str, ...], name: str) -> Codes:
    codes = pd.Index(values).get_indexer(pd.Index(column.astype(str).str.strip().str.lower()))
    if (codes < 0).any():
        raise SatwidgetError(
            f"Mention {int((codes < 0).argmax()) + 1:,} has a {name} that is none of: {', '.join(values)}."
        )
    return codes

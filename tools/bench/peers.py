"""The peers' side of `make bench`: peers.py JOB ARGUMENT... prints the job's result as JSON.

Imports, reading and numba's compilation are never timed. Forests grow on all cores.
"""

# The peers have an environment of their own, which `make lint` does not install.
# mypy: disable-error-code="import-not-found, import-untyped"

import json
import math
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any, TypedDict, TypeVar

import numpy as np
import pandas as pd
from lightgbm import LGBMRegressor
from numba import njit
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

T = TypeVar("T")
SKLEARN = f"scikit-learn {version('scikit-learn')}"
SD = math.sqrt(1 - 0.9**2)


class Result(TypedDict):
    peer: str
    seconds: float
    quality: float


def measure(peer: str, work: Callable[[], T], quality: Callable[[T], float] = lambda _: 0) -> Result:
    """Time the best of five runs, or of as many as start within five seconds, as main.go does."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 5:
        start = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - start)
    return Result(peer=peer, seconds=min(times), quality=float(quality(value)))


def read(*paths: str) -> tuple[list[NDArray[np.float64]], NDArray[np.bool_]]:
    """Return tables of one shape as matrices, with labels numbered alike, and which columns hold labels."""
    whole = pd.concat([pd.read_csv(path, keep_default_na=False, na_values=[""]) for path in paths])
    is_label = np.array([dtype.kind not in "iuf" for dtype in whole.dtypes])
    for name in whole.columns[is_label]:
        whole[name] = whole[name].astype("category").cat.codes.replace(-1, np.nan)
    return np.split(whole.to_numpy(float), len(paths)), is_label


class Article:
    """The article's generator, with all chains moving together."""

    def __init__(self, path: str) -> None:
        [x], self.is_label = read(path)
        self.x = np.where(np.isnan(x), np.where(self.is_label, -1, np.nan_to_num(np.nanmedian(x, axis=0))), x)
        self.forests: list[Any] = []

    def fit(self) -> "Article":
        self.forests = []
        for j, is_label in enumerate(self.is_label):
            # With its own column blanked, a forest takes whole rows, and sampling need not cut the column out.
            features = self.x.astype(np.float32)
            features[:, j] = 0
            learner = RandomForestClassifier if is_label else RandomForestRegressor
            model = learner(n_estimators=100, max_features=None, n_jobs=-1, random_state=j)
            self.forests.append(model.fit(features, self.x[:, j]))
        return self

    def sample(self, rows: int) -> NDArray[np.float32]:
        rng = np.random.default_rng(1)
        chains = rng.uniform(self.x.min(axis=0), self.x.max(axis=0), (rows, len(self.forests))).astype(np.float32)
        for _ in range(12):
            for j, model in enumerate(self.forests):
                # Chains are interchangeable, so regroup them to give each tree one slice.
                picks = rng.integers(100, size=rows, dtype=np.uint8)
                chains = chains.take(picks.argsort(kind="stable"), axis=0)
                start = 0
                for tree, count in zip(model.estimators_, np.bincount(picks, minlength=100), strict=True):
                    block = chains[start : start + count]
                    answers = tree.tree_.predict(block)
                    block[:, j] = model.classes_[answers.argmax(axis=1)] if self.is_label[j] else answers[:, 0]
                    start += count
        return chains


def fit(train: str) -> list[Result]:
    return [measure(SKLEARN, Article(train).fit)]


def sample(train: str, rows: str) -> list[Result]:
    return [measure(SKLEARN, partial(Article(train).fit().sample, int(rows)))]


def synth(train: str) -> list[Result]:
    article = Article(train)
    return [measure(f"the article's fit and sample, {SKLEARN}", lambda: article.fit().sample(len(article.x)))]


def forest(train: str, test: str, target: str) -> list[Result]:
    def xy(path: str) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        [table], _ = read(path)
        return np.delete(table, int(target), axis=1), table[:, int(target)]

    x, y = xy(train)
    models = {
        SKLEARN: RandomForestRegressor(n_estimators=100, min_samples_leaf=5, n_jobs=-1, random_state=1),
        f"LightGBM {version('lightgbm')}": LGBMRegressor(
            boosting_type="rf",
            n_estimators=100,
            min_child_samples=5,
            num_leaves=min(max(len(y) // 5, 2), 131_072),  # so that only the leaf size stops a tree
            subsample=0.632,  # the share of distinct rows in a bootstrap sample
            subsample_freq=1,
            n_jobs=-1,
            random_state=1,
            verbose=-1,
        ),
    }
    return [measure(name, partial(model.fit, x, y), lambda m: m.score(*xy(test))) for name, model in models.items()]


def mean_error(
    truth: NDArray[np.float64], gaps: NDArray[np.float64], filled: NDArray[np.float64], is_label: NDArray[np.bool_]
) -> float:
    """Average over removed cells: the error in standard deviations or, for labels, whether it is wrong."""
    spread = np.nanstd(truth, axis=0)
    errors = np.where(is_label, filled.round() != truth, abs(filled - truth) / np.where(spread > 0, spread, 1))
    return float(errors[np.isnan(gaps) & ~np.isnan(truth)].mean())


def error(*truth_gaps_filled: str) -> float:
    (truth, gaps, filled), is_label = read(*truth_gaps_filled)
    return mean_error(truth, gaps, filled, is_label)


def impute(*truth_gaps: str) -> list[Result]:
    """IterativeImputer knows only numbers, so it fills in a label's number, which is then rounded."""
    (truth, gaps), is_label = read(*truth_gaps)
    trees = RandomForestRegressor(n_estimators=30, n_jobs=-1, random_state=1)
    work = partial(IterativeImputer(trees, max_iter=3, keep_empty_features=True, random_state=1).fit_transform, gaps)
    return [measure(f"IterativeImputer, {SKLEARN}", work, lambda filled: mean_error(truth, gaps, filled, is_label))]


def chain_with_normal(n: int) -> NDArray[np.float64]:
    draws, x, y = np.empty((2, n)), 5.0, 5.0
    for i in range(n):
        x = np.random.normal(5 + 0.9 * (y - 5), SD)
        y = np.random.normal(5 + 0.9 * (x - 5), SD)
        draws[0, i], draws[1, i] = x, y
    return draws


def chain_with_generator(rng: np.random.Generator, n: int) -> NDArray[np.float64]:
    draws, x, y = np.empty((2, n)), 5.0, 5.0
    for i in range(n):
        x = rng.normal(5 + 0.9 * (y - 5), SD)
        y = rng.normal(5 + 0.9 * (x - 5), SD)
        draws[0, i], draws[1, i] = x, y
    return draws


def gaussian(draws: str) -> list[Result]:
    chains = {
        "np.random.normal": njit(chain_with_normal),
        "np.random.Generator": partial(njit(chain_with_generator), np.random.default_rng(1)),
    }
    for chain in chains.values():
        chain(1)  # compiles it
    return [
        measure(f"numba {version('numba')}, `{name}`", partial(chain, int(draws)), lambda xy: np.cov(xy)[0, 1])
        for name, chain in chains.items()
    ]


def diagnostics(path: str) -> list[Result]:
    import arviz as az  # slow to import, and needed here alone

    draws = np.fromfile(path, dtype="<f8").reshape(-1, 4, 1000)
    run = az.from_dict({"posterior": {"q": draws.transpose(1, 2, 0)}})

    def diagnose() -> float:
        az.rhat(run)
        az.ess(run, method="tail", prob=(0.05, 0.95))
        az.mcse(run, method="mean")
        return float(az.ess(run, method="bulk")["q"].mean())

    return [measure(f"ArviZ {version('arviz')}", diagnose, float)]


if __name__ == "__main__":
    jobs: list[Callable[..., object]] = [fit, sample, synth, forest, error, impute, gaussian, diagnostics]
    print(json.dumps({job.__name__: job for job in jobs}[sys.argv[1]](*sys.argv[2:])))

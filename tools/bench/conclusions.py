"""Fits an analyst's models to real and synthetic tables, and prints the table in docs/scores.md.

conclusions.py GIBBS [TABLE.csv]...

The simulated studies always run. A public table's study runs if a file of its name is given.
"""

# The peers have an environment of their own, which `make lint` does not install.
# mypy: disable-error-code="import-not-found, import-untyped"

import io
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.special import expit

ROUNDS = 20
ROWS = 2000  # of a simulated table
CLEAR = 3  # standard errors from 0, for a coefficient whose size is compared


def cox(formula: str, table: pd.DataFrame) -> Any:
    """Take a formula of the form `time, event ~ terms`."""
    outcome, terms = formula.split(" ~ ")
    time, event = outcome.split(", ")
    return smf.phreg(f"{time} ~ {terms}", table, status=event).fit()


def linear(formula: str, table: pd.DataFrame) -> Any:
    return smf.ols(formula, table).fit()


def logistic(formula: str, table: pd.DataFrame) -> Any:
    return smf.logit(formula, table).fit(disp=False)


def poisson(formula: str, table: pd.DataFrame) -> Any:
    return smf.poisson(formula, table).fit(disp=False)


class Study(NamedTuple):
    model: Callable[[str, pd.DataFrame], Any]
    formula: str

    def fit(self, table: pd.DataFrame) -> pd.DataFrame:
        """Return each coefficient but the intercept, with its standard error."""
        fitted = self.model(self.formula, table)
        both = pd.DataFrame({"size": np.array(fitted.params), "error": np.array(fitted.bse)}, fitted.model.exog_names)
        return both.drop("Intercept", errors="ignore")


# Each has a formula for the analyst, and the true linear predictor.
SIMULATED = {
    "Label × number": (Study(logistic, "y ~ a + b + male + treated * c"), "-1 + .9*a + .2*b + .4*treated*(c - 1)"),
    "Label × label": (Study(logistic, "y ~ a + male * treated + ill"), "-1 + .6*a + .5*ill + .8*male*treated"),
    "Number × number": (Study(linear, "y ~ a * b + c + treated"), ".5*a + .1*c + .2*treated + .1*a*b"),
    "Three classes × number": (Study(linear, "y ~ a + arm * b"), ".5*a + .3*(arm == 'B') + .25*(arm == 'C')*b"),
    "Square": (Study(logistic, "y ~ a + I(a**2) + b + arm"), "-1 + .3*a + .2*a**2 + .5*b + .5*(arm == 'B')"),
    "Counts": (Study(poisson, "y ~ a + b + ill + treated * c"), ".3*a + .1*b + .3*ill + .2*treated*c"),
    "Survival": (Study(cox, "y, event ~ a + b + ill + treated * c"), ".5*a + .15*b + .4*ill + .25*treated*(c - 1.5)"),
}

PUBLIC = {
    "insurance": Study(linear, "charges ~ age + sex + children + region + smoker * bmi"),
    "rotterdam": Study(cox, "dtime, death ~ age + meno + size + grade + nodes + np.log1p(pgr) + hormon + chemo"),
    "nafld1": Study(cox, "futime, status ~ age + male + bmi"),
    "CPS1985": Study(linear, "np.log(wage) ~ education + experience + I(experience**2) + gender + union + region"),
    "NMES1988": Study(linear, "np.log1p(visits) ~ health + chronic + gender + school + insurance + hospital"),
    "SwissLabor": Study(logistic, "I(1*(participation == 'yes')) ~ income + age + I(age**2) + youngkids + foreign"),
}


def simulate(study: Study, truth: str, r: np.random.Generator) -> pd.DataFrame:
    """Return six numbers that correlate by 0.2, four labels, and the study's outcome."""
    t = pd.DataFrame(r.multivariate_normal(np.zeros(6), 0.2 + 0.8 * np.eye(6), ROWS), columns=list("abcdef"))
    t = t.assign(treated=r.binomial(1, 0.5, ROWS), male=r.binomial(1, 0.5, ROWS), ill=r.binomial(1, expit(t.a - 1.5)))
    t["arm"] = r.choice(list("ABC"), ROWS)
    predictor = t.eval(truth, engine="python").to_numpy(float)
    if study.model is cox:
        death, leaving = r.exponential(np.exp(-predictor)), r.uniform(0, 3, ROWS)
        t["y"], t["event"] = np.minimum(death, leaving) + 0.01, (death < leaving).astype(int)
    elif study.model is poisson:
        t["y"] = r.poisson(np.exp(predictor))
    elif study.model is logistic:
        t["y"] = r.binomial(1, expit(predictor))
    else:
        t["y"] = r.normal(predictor)
    return t.round(3)


def synthesize(gibbs: str, table: pd.DataFrame, seed: int) -> pd.DataFrame:
    line = [gibbs, "synth", "-", "--quiet", "--seed", str(seed)]
    done = subprocess.run(line, input=table.to_csv(index=False), stdout=subprocess.PIPE, text=True, check=True)
    return pd.read_csv(io.StringIO(done.stdout))


def overlap(a: pd.DataFrame, b: pd.DataFrame) -> float:
    """Return the shared length of two 95% intervals over the length of each, averaged. Below 0 they lie apart."""
    reach_a, reach_b = 1.96 * a["error"], 1.96 * b["error"]
    high = np.minimum(a["size"] + reach_a, b["size"] + reach_b)
    low = np.maximum(a["size"] - reach_a, b["size"] - reach_b)
    return float(((high - low) * (1 / reach_a + 1 / reach_b) / 4).mean())


def report(gibbs: str, name: str, study: Study, source: Callable[[np.random.Generator], pd.DataFrame]) -> None:
    real, synthetic, resampled = [], [], []
    for seed in range(ROUNDS):
        r = np.random.default_rng(seed)
        table = source(r)
        real.append(study.fit(table))
        synthetic.append(study.fit(synthesize(gibbs, table, seed)))
        resampled.append(study.fit(table.sample(frac=1, replace=True, random_state=r, ignore_index=True)))
    ours, yardstick = (np.mean(list(map(overlap, real, fits))) for fits in (synthetic, resampled))
    total, synthetic_total = (pd.concat(fits).groupby(level=0).sum() for fits in (real, synthetic))
    kept = (synthetic_total["size"] / total["size"])[total["size"].abs() > CLEAR * total["error"]]
    cells = [name, study.model.__name__, f"{ours:.2f}", f"{yardstick:.2f}", f"{kept.min():.2f} to {kept.max():.2f}"]
    print("|", " | ".join(cells), f"| `{kept.idxmin()}` |", flush=True)


def main(gibbs: str, *paths: str) -> None:
    if unknown := [path for path in paths if Path(path).stem not in PUBLIC]:
        sys.exit(f"No study for {', '.join(unknown)}. There are studies for {', '.join(PUBLIC)}.")
    print("| Study | Model | Overlap | Bootstrap | Size kept | Least kept |\n|---|---|--:|--:|--:|---|")
    for name, (study, truth) in SIMULATED.items():
        report(gibbs, name, study, partial(simulate, study, truth))
    for path in map(Path, paths):
        report(gibbs, path.stem, PUBLIC[path.stem], partial(lambda table, _: table, pd.read_csv(path)))


if __name__ == "__main__":
    main(*sys.argv[1:])

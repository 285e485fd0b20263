# /// script
# requires-python = ">=3.11"
# dependencies = ["metric-learn==0.7.0", "scikit-learn==1.7.*"]
# ///
"""Time metric-learn's LMNN, which needs an older scikit-learn and so an environment of its own.

Usage: uv run --script _lmnn_peer.py PROBLEM.npz ANSWER.npz
"""

import sys
import time
import warnings

import numpy as np
from metric_learn import LMNN
from threadpoolctl import threadpool_limits


def main(problem_path: str, answer_path: str) -> None:
    warnings.simplefilter("ignore", FutureWarning)  # of the change that later breaks it
    problem = np.load(problem_path)
    model = LMNN(n_neighbors=int(problem["n_neighbors"]), random_state=0)
    seconds = []
    with threadpool_limits(int(problem["threads"])):
        for _ in range(int(problem["repeats"])):
            start = time.perf_counter()
            model.fit(problem["X"], problem["y"])
            seconds.append(time.perf_counter() - start)
    np.savez(answer_path, seconds=seconds, components=model.components_)


if __name__ == "__main__":
    main(*sys.argv[1:])

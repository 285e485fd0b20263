"""Saying what is wrong with an answer, from the strongest evidence that there is."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._attempt import Attempt, attempt
from ._clues import clue_in
from ._compare import as_numbers, has_nan
from ._key import Key, agrees, arguments_of, passes, tolerance_of
from ._patterns import Outcome, pattern_in
from ._repair import find_slip, unused_parameters, unused_variables
from ._scripts import scripted
from ._slips import CLASSIC, LAST
from ._values import decode, reading_length

SECONDS_AN_EDIT = 0.25
TRAITS: dict[str, Callable[[np.ndarray], Any]] = {
    "is empty": lambda a: a.size == 0,
    "holds a nan": lambda a: np.isnan(a).any(),
    "is all zeros": lambda a: a.size > 0 and not a.any(),
    "holds a very large number": lambda a: (np.abs(a) >= 500).any(),
    "is not 0": lambda a: a.ndim == 0 and a != 0,
    "is not 1": lambda a: a.ndim == 0 and a != 1,
    "holds a tie": lambda a: a.ndim == 1 and len(np.unique(a)) < len(a),
}


def advise(key: Key, attempts: list[Attempt], answer: Any = None) -> str:
    """Without the `answer` itself, which may be in another process, only its results speak."""
    failed = [i for i, case in enumerate(key["cases"]) if not passes(attempts[i], key, case)]
    if known := _known_mistake(key, attempts, failed):  # another slip may give the same results
        return f"{known} {_from_code(key, answer, failed, CLASSIC)}".strip()
    if key["parameters"] is None:  # a pattern in one value would give the right one away
        return ""
    outcomes, tolerance = _outcomes(key, attempts), tolerance_of(key)
    found = [pattern_in(outcomes, tolerance), _from_code(key, answer, failed)]
    if not any(found):
        unused = unused_parameters(answer) + unused_variables(answer)
        found = [f"Your code never uses `{name}`." for name in unused]
        found += [clue_in(outcomes, tolerance), _shared_by_failures(key, failed)]
    return " ".join(filter(None, found))


def _known_mistake(key: Key, attempts: list[Attempt], failed: list[int]) -> str:
    """The message of the author's mistake that gives the answer's own result on every case."""

    def alike(tried: Attempt, result: dict[str, Any]) -> bool:
        if tried.error is not None or "raises" in result:
            return tried.error is not None and tried.error.kind == result.get("raises")
        return agrees(tried.value, result["returns"], key)

    if all(attempts[i].error is not None or attempts[i].changed is not None for i in failed):
        return ""  # too many different mistakes raise the same exception to name one
    for mistake in key["mistakes"]:
        if all(map(alike, attempts, mistake["results"])):
            return str(mistake["message"])
    # A second fault may show as a crash or a nan on some cases. All the others must still match.
    telling = [i for i, t in enumerate(attempts) if t.error is None and not has_nan(t.value)]
    if len(set(telling) & set(failed)) > 1:
        for mistake in key["mistakes"]:
            if all(alike(attempts[i], mistake["results"][i]) for i in telling):
                return str(mistake["message"])
    return ""


def _outcomes(key: Key, attempts: list[Attempt]) -> list[Outcome]:
    """The results in which to look for a pattern. There are none if most calls failed."""
    outcomes = [
        Outcome(arguments_of(key, case), tried.value, decode(case["expected"]))
        for tried, case in zip(attempts, key["cases"], strict=True)
        if tried.error is None
    ]
    is_most = 2 * len(outcomes) > len(attempts)
    return outcomes if is_most and not key.get("class") else []


def _from_code(key: Key, answer: Any, failed: list[int], up_to: int = LAST) -> str:
    if key["parameters"] is None:
        return ""
    cases = key["cases"]
    failed = sorted(failed, key=lambda i: reading_length(decode(cases[i]["arguments"])))
    typical = cases[failed[len(failed) // 2]]  # the shortest is often odd, and the longest slow

    def n_left(edited: Any) -> int | None:
        """How many cases still fail, or None if the edit mends too few to be trusted."""

        def is_right(case: dict[str, Any], may_change: bool = False) -> bool:
            called = scripted(edited) if key.get("class") else edited
            tried = attempt(called, case["arguments"], SECONDS_AN_EDIT, 1, may_change)
            return passes(tried, key, case)

        if not is_right(typical, may_change=True):  # a quick test, which few edits pass
            return None
        left = 0
        for i in failed:
            left += not is_right(cases[i])
            if 4 * left > len(failed):
                return None
        return left if all(is_right(c) for i, c in enumerate(cases) if i not in failed) else None

    return find_slip(answer, arguments_of(key, typical), n_left, up_to)


def _shared_by_failures(key: Key, failed: list[int]) -> str:
    """An unusual trait that every failing case has, and no other."""
    cases = [arguments_of(key, case) for case in key["cases"]]
    if len(cases) - len(failed) < 2:
        return ""
    for name in cases[0]:
        values = [as_numbers(case[name]) for case in cases]
        for trait, has in TRAITS.items():
            if [i for i, value in enumerate(values) if value is not None and has(value)] == failed:
                return f"It fails just where `{name}` {trait}."
    return ""

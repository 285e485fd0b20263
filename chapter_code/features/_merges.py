"""Learning and applying byte-pair merges.

A chunk is held as a string with one character for each token: token number t is `chr(t)`. A pair
is then a string of two characters, and `str.replace` merges it, from left to right.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import add

N_BYTES = 256


def learn_merges(frequencies: Mapping[str, int]) -> Iterator[str]:
    """Yield the commonest pair, merge it into a new token, and repeat while there are pairs."""
    chunks, weights = list(frequencies), list(frequencies.values())
    counts: dict[str, int] = defaultdict(int)  # how often each pair occurs in the whole text
    holders = defaultdict(list)  # the chunks to look in for each pair
    for i, chunk in enumerate(chunks):
        for pair in pairs(chunk):
            counts[pair] += weights[i]
            holders[pair].append(i)

    queue = sorted((-count, pair) for pair, count in counts.items())
    for number, best in enumerate(commonest(queue, counts), start=N_BYTES):
        yield best
        new, created = chr(number), set()
        for i in holders.pop(best):
            chunk, weight = chunks[i], weights[i]
            at = chunk.find(best)
            while at >= 0:  # x a b y becomes x new y, so only the pairs on either side change
                x, y = chunk[at - 1 : at], chunk[at + 2 : at + 3]
                for lost, gained in (x + best[0], x + new), (best[1] + y, new + y):
                    if len(lost) == 2:  # at the end of a chunk there is no neighbour
                        counts[lost] -= weight
                        counts[gained] += weight
                        holders[gained].append(i)
                        created.add(gained)
                chunk = chunk[:at] + new + chunk[at + 2 :]
                at = chunk.find(best, at)
            chunks[i] = chunk
        for pair in created:
            heapq.heappush(queue, (-counts[pair], pair))


def commonest(queue: list[tuple[int, str]], counts: Mapping[str, int]) -> Iterator[str]:
    """Keep taking the commonest pair from a heap of (-count, pair). A tie goes to the lowest."""
    while queue:
        negative_count, pair = heapq.heappop(queue)
        if counts[pair] == -negative_count > 0:
            yield pair
        elif counts[pair] > 0:  # its count has fallen since it was queued; none ever rises
            heapq.heappush(queue, (-counts[pair], pair))


def apply_merges(chunk: str, token_of: Mapping[str, str]) -> str:
    """Make the merges that apply to a chunk, in the order in which they were learned."""
    while known := [pair for pair in pairs(chunk) if pair in token_of]:
        earliest = min(known, key=lambda pair: token_of[pair])
        chunk = chunk.replace(earliest, token_of[earliest])
    return chunk


def pairs(chunk: str) -> Iterator[str]:
    """Each two neighbouring tokens."""
    return map(add, chunk, chunk[1:])

"""A linear layer, which takes nine tenths of a transformer's time.

BLAS rearranges the weights for every product, and some builds leave a processor's widest registers
unused. So with AVX2 or AVX-512, the weights are laid out once, and a loop of our own multiplies.
"""

import numba
import numpy as np
from llvmlite import binding

from .._core.compiled import njit
from .._core.lanes import LANES, add_product, in_every_lane, load, store
from .._core.types import Array, Matrix, Vector

IS_FOR_THIS_PROCESSOR = not getattr(numba.config, "CPU_NAME", None)
FEATURES = binding.get_host_cpu_features() if IS_FOR_THIS_PROCESSOR else {}
HAS_WIDE_REGISTERS = bool(FEATURES.get("avx2") and FEATURES.get("fma"))
# A tile of the result fills three quarters of the registers: 24 of AVX-512's, or 12 of AVX2's.
ROWS, COLUMNS = 6, 4 * LANES if FEATURES.get("avx512f") else LANES


class Linear:
    def __init__(self, weight: Matrix, bias: Vector) -> None:
        """`weight` has a row for each output, as in the published files."""
        self.bias, self._is_tiled = bias, len(bias) % COLUMNS == 0 and HAS_WIDE_REGISTERS
        strips = weight.reshape(-1, COLUMNS if self._is_tiled else len(bias), weight.shape[1])
        self._strips = np.ascontiguousarray(strips.swapaxes(1, 2))  # strip, input and output

    def __call__(self, x: Matrix, out: Matrix | None = None) -> Matrix:
        """Both arrays must be contiguous, and in single precision."""
        if out is None:
            out = np.empty((len(x), len(self.bias)), np.float32)
        if self._is_tiled:
            _multiply(x, self._strips, self.bias[None], out)
        else:
            np.matmul(x, self._strips[0], out=out)
            out += self.bias
        return out


@njit(cache=True, nogil=True)
def _multiply(x: Matrix, strips: Array, bias: Matrix, out: Matrix) -> None:
    """Each row of a tile has a variable of its own, since an array would not stay in registers."""
    last = len(x) - 1  # past the end, this row is simply worked out again
    for n in range(len(strips)):  # a strip stays in the cache while all the rows go by
        strip, column = strips[n], n * COLUMNS
        for a in range(0, len(x), ROWS):
            b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
            e, f = min(a + 4, last), min(a + 5, last)
            sum_a = sum_b = sum_c = sum_d = sum_e = sum_f = load(bias, 0, column, COLUMNS)
            for i in range(len(strip)):
                weights = load(strip, i, 0, COLUMNS)
                sum_a = add_product(sum_a, in_every_lane(x[a, i], COLUMNS), weights)
                sum_b = add_product(sum_b, in_every_lane(x[b, i], COLUMNS), weights)
                sum_c = add_product(sum_c, in_every_lane(x[c, i], COLUMNS), weights)
                sum_d = add_product(sum_d, in_every_lane(x[d, i], COLUMNS), weights)
                sum_e = add_product(sum_e, in_every_lane(x[e, i], COLUMNS), weights)
                sum_f = add_product(sum_f, in_every_lane(x[f, i], COLUMNS), weights)
            store(out, a, column, sum_a)
            store(out, b, column, sum_b)
            store(out, c, column, sum_c)
            store(out, d, column, sum_d)
            store(out, e, column, sum_e)
            store(out, f, column, sum_f)

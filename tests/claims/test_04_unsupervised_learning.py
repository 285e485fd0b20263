import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from tests.claims.chapter import Chapter, each_seed

pytestmark = pytest.mark.slow


@each_seed
def test_blurring_matches_the_proxy_task_and_deskewing_and_clusters_beat_both(seed):
    page = Chapter("04").run("images, digits = load_mnist()")
    page["vae"] = page["linear"]  # the VAE's line is no part of this claim
    page.run(
        "def filling_loss",
        "def accuracy",
        "saved = pd.DataFrame",
        change={
            "default_rng(0)": f"default_rng({seed})",
            "random_state=seed": f"random_state=seed + {seed}",
        },
    )
    mean = page["saved"].mean()
    assert abs(mean["proxy features"] - mean["blurred pixels"]) < 0.02
    assert mean["blurred pixels"] > mean["pixels"]
    assert mean["deskewed and blurred"] > mean["proxy features"] + 0.04
    lead = page["saved"].eval("`proxy features, chosen by clusters` - `deskewed and blurred`")
    assert lead[30] > 0.03 and lead[300] < 0.01
    assert mean["proxy features, chosen by clusters"] > mean["blurred pixels"] + 0.05


@each_seed
def test_the_mean_of_nearby_pixels_fills_gaps_better_than_the_network(seed):
    page = Chapter("04").run("images, digits = load_mnist()")
    page.run("def filling_loss", change={"default_rng(0)": f"default_rng({seed})"})
    X = page["X_test"]
    kept = page["rng"].random(X.shape) < 0.5
    ink, seen = (gaussian_filter(A.reshape(-1, 28, 28), (0, 1, 1)) for A in (X * kept, 1.0 * kept))
    nearby = (ink / seen).reshape(X.shape)
    assert np.mean((nearby - X)[~kept] ** 2) < page["filling_loss"](page["weights"], X, kept)

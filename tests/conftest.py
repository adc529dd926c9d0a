import joblib
import matplotlib as mpl
import pytest

mpl.use("Agg")


@pytest.fixture(autouse=True)
def one_worker():
    """Starting workers costs more than most tests do; those that need them ask for them."""
    with joblib.parallel_config(n_jobs=1):
        yield

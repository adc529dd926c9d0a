import joblib
import matplotlib as mpl
import pytest

from routebook import printing

mpl.use("Agg")


@pytest.fixture(autouse=True)
def one_worker():
    """Starting workers costs more than most tests do; those that need them ask for them."""
    with joblib.parallel_config(n_jobs=1):
        yield


@pytest.fixture(scope="module")
def chromium():
    try:
        printing.browser_path()
    except ValueError as missing:
        pytest.skip(str(missing))
    with printing.browser() as browser:
        yield browser

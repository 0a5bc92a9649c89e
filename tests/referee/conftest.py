import pytest

from tests.referee import brute


@pytest.fixture(autouse=True)
def _free_the_brute_force_caches():
    yield
    brute.forget()

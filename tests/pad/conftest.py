import pytest

from tests.pad.scripts import running


@pytest.fixture(scope="module")
def call():
    """Makes one of the calls in host.js."""
    with running() as call:
        yield call

"""Code that was written against a release keeps working."""

import pytest

from tests.released.names import RELEASED, broken


@pytest.mark.parametrize("module", RELEASED)
def test_every_released_name_still_works(module):
    assert broken(module) == []

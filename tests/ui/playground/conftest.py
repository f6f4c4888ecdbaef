import pytest
from visitor import Visitor


@pytest.fixture
def me():
    visitor = Visitor()
    yield visitor
    visitor.widget.close()

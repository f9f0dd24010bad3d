import pytest

from tests.support.demo import RunningDemo


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with RunningDemo(tmp_path_factory.mktemp("demo"), "--port", 0) as demo:
        yield demo.ready()

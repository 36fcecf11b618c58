from benchmarks.visitors import crowd
from tests.browser.driver import server


def test_visitors_at_one_server_each_get_their_own_answers():
    with server() as (address, _):
        assert crowd(address, 6)[..., 1].all()

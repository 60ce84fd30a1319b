import gc

from synthworld import api
from synthworld.core.gc_pause import uncollected
from synthworld.wallet.generate.drafts import Showing


def test_a_build_keeps_the_drafts_of_one_round_at_most(tmp_path):
    def drafts_left_by(size):
        gc.collect()
        with uncollected():
            api.build("wallet", tmp_path / str(size), api.Request(size=size))
            return sum(type(each) is Showing for each in gc.get_objects())

    assert drafts_left_by(500) <= 1.5 * drafts_left_by(1)

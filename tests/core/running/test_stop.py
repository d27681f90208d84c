import pickle

from cardsearch.core.running.stop import StopFlag


def test_a_flag_that_is_sent_elsewhere_has_an_address_of_its_own():
    flag = StopFlag()
    address = flag.address
    assert pickle.loads(pickle.dumps(flag)).address != address

import pytest

from engine.errors import InputError
from harnesses.llm.budget import Budget, Spend
from harnesses.llm.errors import CallCancelled, CapReached


def impatient():
    return True


def test_earlier_spending_counts_and_the_message_names_whose_cap_it_is():
    study = Budget(10, spent_usd=8)
    for run, words in [(Budget(5, spent_usd=4), "run's"), (Budget(parent=study), r"study's.*to \$11\.00")]:
        with pytest.raises(CapReached, match=words), run.reserve(Spend(3), impatient):
            pass


def test_a_call_waits_for_another_runs_reservation_until_it_is_released():
    study = Budget(10)
    first, second = Budget(parent=study), Budget(parent=study)
    with first.reserve(Spend(6), impatient):
        with pytest.raises(CallCancelled), second.reserve(Spend(6), impatient):
            pass
        first.charge(Spend(1))
    with second.reserve(Spend(9), impatient):
        assert (first.spent.usd, second.spent.usd, study.spent.usd) == (1, 0, 1)


@pytest.mark.parametrize("usd", [-1, float("nan")])
def test_a_cap_must_be_an_amount(usd):
    with pytest.raises(InputError):
        Budget(usd)

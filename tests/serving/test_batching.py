import asyncio

import pytest
from pxml_ray.serving.batching import MAX_BATCH_WORK, Batcher
from pxml_ray.serving.predictor import FieldError, Options, Predictor
from pxml_ray.serving.schema import Features, Text

from pxml_ray.errors import InputError


@pytest.fixture
def sizes():
    return []


@pytest.fixture
def ask(text_model, sizes):
    batcher, predictor = Batcher(lambda _, size: sizes.append(size)), Predictor(text_model, "1")
    return lambda *inputs, **options: batcher.answer(predictor, list(inputs), Options(**options))


def together(*requests):
    async def gather():
        return await asyncio.gather(*requests, return_exceptions=True)

    return asyncio.run(gather())


def test_requests_with_the_same_options_share_a_call(ask, sizes, text_model):
    found = together(ask("w1x0"), ask("w2x0", top_k=2), ask(), ask("w3x0", "w4x0"))
    assert found == [text_model.answers(*each) for each in [(["w1x0"],), (["w2x0"], 2), ([],), (["w3x0", "w4x0"],)]]
    assert sizes == [3, 1]


def test_a_lone_request_is_answered_in_the_next_turn_of_the_loop(ask, sizes):
    async def two_turns():
        request = asyncio.ensure_future(ask("w1x0"))
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        assert sizes == [1]
        await request

    asyncio.run(two_turns())


def test_a_bad_request_fails_alone(ask, text_model):
    unchecked = Text.model_construct(text="tea", exclude=[1.5])
    first, wide, odd, last = together(
        ask("w1x0"), ask(Features(indices=[10**9], values=[1.0])), ask(unchecked), ask("n1")
    )
    assert (type(wide), type(odd)) == (FieldError, InputError)
    assert first + last == text_model.answers(["w1x0", "n1"])


def test_a_client_that_leaves_costs_the_others_nothing(ask, sizes, text_model):
    async def one_leaves():
        leaving, staying = (asyncio.ensure_future(ask(text)) for text in ("w1x0", "w2x0"))
        await asyncio.sleep(0)
        leaving.cancel()
        return await staying

    assert (asyncio.run(one_leaves()), sizes) == (text_model.answers(["w2x0"]), [1])


def test_batches_are_bounded_and_a_large_request_goes_alone(ask, sizes):
    third, large = MAX_BATCH_WORK // 3, MAX_BATCH_WORK + 1
    found = together(*(ask(*["w1x0"] * size) for size in (third, large, third, third)))
    assert (list(map(len, found)), sorted(sizes)) == ([third, large, third, third], [third, 2 * third, large])

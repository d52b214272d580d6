import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def test_typing_and_the_slider_show_the_models_answers_as_text(page, api, named_model):
    asked, errors = [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(api.url)
    text = "w1x0 w9x1 </textarea><img src=x>"
    page.get_by_label("Text").fill(text)
    for weight in 0, 2:
        page.get_by_role("slider").fill(str(weight))
        (answer,) = api.predict(text, top_k=10, tail_weight=weight, with_counts=True)
        expect(page.locator("td bdi")).to_have_text(answer["names"])
        expect(page.locator("td:nth-child(2)")).to_have_text([f"{p:.1%}" for p in answer["probabilities"]])
        expect(page.locator("td:nth-child(3)")).to_have_text(list(map(str, answer["counts"])))
    assert page.locator("img").count() == 0
    page.get_by_label("Text").fill("unheard")
    expect(page.locator("#status")).to_contain_text("knows none")
    assert ({url.removeprefix(api.url) for url in asked}, errors) == ({"/", "/v1/model", "/v1/predict"}, [])


def test_a_label_opens_to_show_what_raised_it(page, api, named_model):
    page.goto(api.url)
    page.get_by_label("Text").fill("w1x0 n3")
    page.locator("summary").first.click()
    expect(page.locator("mark").first).to_contain_text("w1x0")
    expect(page.locator("details small")).to_contain_text("linear")


def test_the_page_asks_for_the_token_and_takes_items(page, api_for, item_model, token_file):
    page.goto(api_for(item_model, token_file=token_file).url)
    page.get_by_label("Token").fill("a-long-enough-token")
    page.get_by_label("Items").fill("teapot\n<b>kayak</b>\n")
    expect(page.locator("#status")).to_have_text("Unknown items: <b>kayak</b>")
    expect(page.locator("td bdi").first).to_have_text(item_model.answers([["teapot"]])[0]["labels"][0])


def test_the_page_takes_features_and_shows_a_refusal(page, api_for, text_model):
    page.goto(api_for(replace(text_model, vocabulary=None)).url)
    page.get_by_label("Features").fill("0:0.5 99999:1")
    expect(page.locator("#status")).to_contain_text("indices go up to")

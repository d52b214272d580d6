from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from playwright.sync_api import expect

from pxml_ray import PfastreXML
from pxml_ray.data import Dataset, Names

expect.set_options(timeout=30_000)
KINDS = "texts", "records", "log", "features", "table"
TOKEN = "a-long-enough-token"


@pytest.fixture(scope="module")
def server(api_for, named_model, library):
    """The client of a model of this kind."""

    def fit(*rows, **options):
        return PfastreXML(backend="threads", n_jobs=1, n_trees=1, **options).fit(*rows).model_

    def records():
        fields = {"category_column": ["publisher"], "number_column": ["year"], "vector_column": ["vector"]}
        return fit(library.records[:100], library.labels[:100], char_ngrams=0, **fields)

    def log():
        baskets = [["teapot", "cups", "caddy"], ["tent", "stove, small", "7"]] * 20
        events = [(user, item) for user, basket in enumerate(baskets) for item in basket]
        model = fit(Dataset.from_log(*zip(*events, strict=True), order="rows"))
        return replace(model, display_names=Names.of([f"<img src=x> {name}" for name in model.label_names]))

    def table():
        X = np.random.default_rng(0).normal(5, 1, (200, 3))
        return fit(X, [[f"high {row.argmax()}"] for row in X])

    def features():
        return fit(np.tile(np.eye(30), (3, 1)), [[row % 5] for row in range(90)])

    makers = dict(zip(KINDS, [lambda: named_model, records, log, features, table], strict=True))
    return cache(lambda kind: api_for(makers[kind]()))


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page()


@pytest.fixture
def page(tab):
    yield tab
    tab.unroute_all()
    assert tab.page_errors() == []
    assert tab.locator("img").count() == 0


def names(page):
    return page.locator(".name:visible")


def sent(page, action):
    """The body of the request for labels that `action` causes."""
    with page.expect_request("**/v1/predict") as asked:
        action()
    return asked.value.post_data_json


@pytest.mark.parametrize("width", [1200, 390])
@pytest.mark.parametrize("kind", KINDS)
def test_each_state_of_the_page(page, server, kind, width):
    api, status = server(kind), page.get_by_role("status")
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(api.url)
    expect(status).to_have_text("Labels appear as you type.")

    (answer,) = api.post(sent(page, page.get_by_text("Try an example").click)).json()["predictions"]
    assert answer["labels"]
    assert not answer.get("note")
    expect(names(page)).to_have_text(answer.get("names", answer["labels"]))
    page.locator("summary").first.click()
    expect(page.locator(".why li").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    held = []
    page.route("**/v1/predict", lambda route: held.append(route))
    page.locator("#box-0").press("Space")
    expect(status).to_have_text("Waiting for the server…")
    expect(names(page)).to_have_count(0)
    page.route("**/v1/predict", lambda route: route.abort("connectionrefused"))
    page.locator("#box-0").press("Space")
    expect(status).to_contain_text("cannot be reached")
    page.unroute_all()
    page.get_by_text("Try again").click()
    expect(page.locator(".why li").first).to_be_visible()


@pytest.mark.parametrize("kind", KINDS)
def test_the_examples_in_the_docs_are_answered(server, kind):
    api = server(kind)
    schemas = api.get("/openapi.json").json()["components"]["schemas"]
    for route in "predict", "explain", *["related"] * (kind == "log"):
        (example,) = schemas[f"{route.title()}Request"]["examples"]
        assert api.post(example, f"/v1/{route}").status_code == 200
    assert schemas["PredictRequest"]["examples"][0]["inputs"] == [api.get("/v1/model").json()["example"]]


def test_the_slider_marks_what_moved_and_keeps_explanations_open(page, server):
    api, text = server("texts"), "W1x0, w9x1 </textarea><img src=x>"
    page.goto(api.url)
    slider = page.get_by_role("slider", name="Favour rare labels")
    slider.fill("0")
    page.get_by_label("Text").fill(text)
    before, after = (api.predict(text, top_k=10, tail_weight=weight)[0] for weight in (0, 2))
    expect(names(page)).to_have_text(before["names"])
    expect(page.locator("#order")).to_have_text("The likeliest come first.")
    page.locator("summary", has=page.get_by_text("tag 1", exact=True)).click()
    expect(page.locator("blockquote")).to_have_text(text)
    expect(page.locator("mark").first).to_have_text("W1x0")

    slider.fill("2")
    expect(names(page)).to_have_text(after["names"])
    expect(page.locator(".probability").first).to_have_text(f"{after['probabilities'][0]:.1%}")
    expect(page.locator(".moved")).to_have_count(sum(map(str.__ne__, before["labels"], after["labels"], strict=True)))
    expect(page.locator("#order")).to_contain_text("“rare” are moved up")
    expect(page.locator("details[open]")).to_contain_text("Rarer labels get more")
    assert all(request.url.startswith(api.url) for request in page.requests()[-8:])


def test_the_list_follows_a_drag_that_never_pauses(page, server):
    page.goto(server("texts").url)
    page.get_by_label("Text").fill("w1x0")
    expect(names(page).first).to_be_visible()
    drag = "it => setInterval(() => it.dispatchEvent(new Event('input'), it.value = it.value > 0 ? 0 : 0.05), 1)"
    page.get_by_role("slider").evaluate(drag)
    expect(page.locator("#order")).to_contain_text("since the slider was at 1")
    page.goto("about:blank")


def test_an_empty_answer_says_why(page, server):
    page.goto(server("texts").url)
    page.get_by_label("Text").fill("unheard")
    expect(page.get_by_role("status")).to_contain_text("knows none")
    page.route("**/v1/predict", lambda route: route.continue_(post_data=route.request.post_data_json | {"allow": []}))
    page.get_by_label("Text").fill("w1x0")
    expect(page.get_by_role("status")).to_contain_text("no label to suggest")


def test_a_text_far_longer_than_the_training_rows_gets_a_note(page, server):
    page.goto((api := server("texts")).url)
    _, longest = api.get("/v1/model").json()["familiar_lengths"]
    page.get_by_label("Text").fill("w1x0".ljust(longest + 1))
    expect(page.get_by_role("status")).to_contain_text("much longer than those the model was trained on")
    page.get_by_label("Text").fill("w1x0".ljust(longest))
    expect(page.get_by_role("status")).to_be_empty()


def test_a_record_has_a_box_for_each_field(page, server, library):
    page.goto(server("records").url)
    expect(page.locator("#boxes label")).to_have_text(["title", "abstract", "publisher", "year", "vector"])
    page.get_by_label("title").fill(library.records[0]["title"])
    page.locator("summary").first.click()
    expect(page.locator("blockquote")).to_have_text(f"title: {library.records[0]['title']}")
    page.get_by_label("year").fill("last")
    expect(page.get_by_role("status")).to_contain_text("'last'")


def test_items_are_split_at_commas_unless_they_are_known(page, server):
    page.goto(server("log").url)
    page.get_by_label("Items").fill("teapot, cups, <img src=x>\nstove, small\n")
    expect(page.get_by_role("status")).to_have_text("Unknown items: <img src=x>")
    page.locator("summary", has_text="caddy").click()
    expect(page.locator("mark").first).to_contain_text("<img src=x> ")
    page.get_by_label("Items").fill("kayak")
    expect(page.get_by_role("heading", level=2)).to_have_text("Popular now")


def test_features_are_read_as_in_a_data_file(page, server):
    page.goto(server("features").url)
    box, status = page.get_by_label("Features"), page.get_by_role("status")
    assert sent(page, lambda: box.fill("14,3 9:1 25:0.5"))["inputs"] == [{"indices": [9, 25], "values": [1, 0.5]}]
    expect(status).to_contain_text("own labels: 14, 3")
    for text, problem in {
        "99999:1": "go up to 29",
        "1:x": "not a pair",
        "1 2": "all 30",
        "1 2:1\n3 4:1": "several",
    }.items():
        box.fill(text)
        expect(status).to_contain_text(problem)
    page.goto(server("table").url)
    assert sent(page, lambda: box.fill("4, 7.5, 5"))["inputs"] == [{"indices": [0, 1, 2], "values": [4, 7.5, 5]}]
    expect(names(page).first).to_have_text("high 1")


def test_a_token_guards_the_page_and_the_examples_names(page, api_for, named_model, token_file):
    api = api_for(named_model, token_file=token_file)
    page.goto(api.url)
    expect(page.get_by_role("status")).to_have_text("This server needs its token.")
    page.get_by_label("Token").fill("wrong")
    expect(page.get_by_role("status")).to_have_text("That token is wrong.")
    page.get_by_label("Token").fill(TOKEN)
    expect(page.get_by_role("status")).to_have_text("Labels appear as you type.")
    example = api.get("/v1/model", headers={"Authorization": f"Bearer {TOKEN}"}).json()["example"]
    assert example not in api.get("/openapi.json").text

def test_the_endpoint_explains_as_the_library_does(api, named_model):
    body = api.post({"inputs": ["w1x0 n3", {"text": "w1x0", "exclude": ["tag 1"]}, ""], "top_k": 2}, path="/v1/explain")
    expected = named_model.explain(["w1x0 n3", "w1x0", ""], 2, exclude=[[], ["tag 1"], []])
    assert body.json()["explanations"] == expected
    assert (expected[0][0]["label"], expected[0][0]["features"][0]["feature"]) == ("tag 1", "w1x0")


def test_an_unknown_label_or_too_many_inputs_are_refused(api):
    for body, field in ({"inputs": ["a"], "labels": ["<b>"]}, "labels"), ({"inputs": ["a"] * 33}, "inputs"):
        response = api.post(body, path="/v1/explain")
        assert (response.status_code, response.json()["detail"][0]["loc"]) == (422, ["body", field])

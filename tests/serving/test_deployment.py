import json
import os
import re
import signal
import socket

import pytest
import requests
from pxml_ray.serving import served
from pxml_ray.serving.schema import MAX_BODY_BYTES, MAX_INPUTS
from ray import serve

from pxml_ray import tracking
from pxml_ray.errors import InputError


def post(url, body, content_type="application/json"):
    with requests.Session() as session:
        session.trust_env = False
        data = body if isinstance(body, str) else json.dumps(body)
        return session.post(f"{url}/v1/predict", data, headers={"Content-Type": content_type}, timeout=60)


@pytest.fixture(scope="module")
def folder(text_model, tmp_path_factory):
    text_model.save(folder := tmp_path_factory.mktemp("served") / "tagger")
    return folder


@pytest.fixture(scope="module")
def url(shared_ray, text_model, tmp_path_factory):
    workdir = tmp_path_factory.mktemp("registry")
    client = tracking.open_store(tracking.store_uri(workdir=workdir), create=True)
    tracking.register_champion(tracking.Run.start(client, "tags", "fit", {}), text_model, "tags")
    with served("models:/tags@champion", port=0, workdir=workdir) as url:
        yield url


def test_the_served_answer_equals_the_in_process_one(url, text_model, tagged_texts):
    texts = [*tagged_texts[1].X, "", "no known word"]
    expected = text_model.answers(texts, 3)
    assert post(url, {"inputs": texts, "top_k": 3}).json() == {"predictions": expected, "model_version": "1"}
    assert (expected[-1]["labels"], expected[-1]["scores"]) == ([], [])


def test_texts_and_features_mix_and_keep_their_order(url, text_model):
    row = text_model.features(["w3x0 w5x1"])
    features = {"indices": row.indices[::-1].tolist(), "values": row.data[::-1].tolist()}
    response = post(url, {"inputs": ["w1x0", features, "w2x0", {"indices": [], "values": []}]})
    assert response.json()["predictions"] == text_model.answers(["w1x0", "w3x0 w5x1", "w2x0", ""])
    assert post(url, {"inputs": []}).json()["predictions"] == []


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "inputs"),
        ({"inputs": "tea"}, "inputs"),
        ({"inputs": ["tea"] * (MAX_INPUTS + 1)}, "inputs"),
        ({"inputs": ["tea", 3]}, "inputs.1"),
        ({"inputs": ["tea"], "top_k": 0}, "top_k"),
        ({"inputs": ["tea"], "top_k": 10**30}, "top_k"),
        ({"inputs": ["tea"], "topk": 2}, "topk"),
        ({"inputs": [{"indices": [0], "values": [float("nan")]}]}, "inputs.0.features.values.0"),
        ({"inputs": [{"indices": [0], "values": [1e39]}]}, "inputs.0.features.values.0"),
        ({"inputs": [{"indices": [-1], "values": [1]}]}, "inputs.0.features.indices.0"),
        ({"inputs": ["tea", {"indices": [2**70], "values": [1]}]}, "inputs.1.features.indices"),
        ({"inputs": [{"indices": [0, 1], "values": [1]}]}, "inputs.0.features"),
        ({"inputs": [{"indices": [1, 1], "values": [1, 2]}]}, "inputs.0.features"),
        ('{"inputs": [', "12"),
    ],
)
def test_bad_input_gets_a_422_that_names_the_field(url, body, field):
    response = post(url, body)
    assert response.status_code == 422
    assert ".".join(map(str, response.json()["detail"][0]["loc"])) == f"body.{field}"


@pytest.mark.parametrize("body", [r'{"inputs": ["\ud83d"]}', r'{"inputs": [], "\ud83d": 1}', "[" * 100_000])
def test_broken_json_is_no_server_error(url, body):
    assert post(url, body).status_code < 500


def test_other_bodies_are_refused(url):
    assert post(url, {"inputs": ["x" * MAX_BODY_BYTES]}).status_code == 413
    assert post(url, {"inputs": ["tea"]}, "application/x-www-form-urlencoded").status_code == 415


def test_a_running_serve_is_not_taken_over(url, folder):
    with pytest.raises(InputError, match="already runs"), served(folder, port=0):
        pass
    assert list(serve.status().applications) == ["pxml"]


def test_a_busy_port_is_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port} is in use"), served(folder, port):
            pass


def test_pxml_serve_listens_on_loopback_and_sigterm_leaves_no_process(folder, text_model, background_pxml, survivors):
    with background_pxml("serve", folder.name, "--port", "0", cwd=folder.parent) as process:
        url, port = re.search(r"(http://127.0.0.1:(\d+))/v1/predict", process.stdout.readline()).groups()
        answer = post(url, {"inputs": ["w3x0"]}).json()
        children = process.children(recursive=True)
        listening = [s.laddr for child in children for s in child.net_connections() if s.status == "LISTEN"]
        os.kill(process.pid, signal.SIGTERM)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == 143
    assert not re.search("Traceback|SIGTERM received", errors)
    assert answer == {"predictions": text_model.answers(["w3x0"]), "model_version": "tagger"}
    assert [address.ip for address in listening if address.port == int(port)] == ["127.0.0.1"]
    assert survivors(children) == []

import pickle

import pytest
import requests
from pxml_ray.serving import Settings
from pxml_ray.serving.access import Access

from pxml_ray.errors import InputError


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", None, "192.0.2.1", "localhost.example"])
def test_a_host_beyond_loopback_needs_a_token_or_a_gateway(host, token_file):
    with pytest.raises(InputError, match="without a token"):
        Access.of(Settings(model="m")).check_host(host)
    Access.of(Settings(model="m", token_file=token_file)).check_host(host)
    Access.of(Settings(model="m", behind_gateway=True)).check_host(host)


@pytest.mark.parametrize("token", ["", "short", "long enough, but with spaces"])
def test_a_weak_token_is_refused(token, monkeypatch):
    monkeypatch.setenv("PXML_TOKEN", token)
    with pytest.raises(InputError, match="PXML_TOKEN must be 16 or more"):
        Access.of(Settings(model="m"))


def test_the_token_itself_is_not_handed_to_ray(token_file):
    assert b"enough" not in pickle.dumps(Access.of(Settings(model="m", token_file=token_file)))


def test_every_route_of_v1_needs_the_token(api_for, text_model, token_file):
    api = api_for(text_model, token_file=token_file)
    for path, operations in api.get("/openapi.json").json()["paths"].items():
        for method, operation in operations.items():
            status = requests.request(method, api.url + path, data="{", timeout=60).status_code
            assert (status, "security" in operation) == ((401, True) if path.startswith("/v1") else (200, False))
    headers = ["Bearer a-long-enough-token", "bearer a-long-enough-token", "Bearer é", "Basic a-long-enough-token"]
    assert [api.post({"inputs": []}, Authorization=each).status_code for each in headers] == [200, 200, 401, 401]


def test_without_a_token_only_loopback_names_are_answered(api, api_for, text_model):
    hosts = ["localhost:9000", "[::1]:80", "127.0.0.1", "rebound.test:8000"]
    assert [api.post({"inputs": []}, Host=host).status_code for host in hosts] == [200, 200, 200, 403]
    assert api_for(text_model, behind_gateway=True).post({"inputs": []}, Host="tags.test").status_code == 200

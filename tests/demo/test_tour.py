import re

from pxml_ray import Model, tracking
from pxml_ray.demo.tour import compare_and_serve


def test_the_demo_shows_both_models_and_how_to_go_on(shared_ray, tagged_texts, tmp_path, capsys):
    train, test = tagged_texts
    phrase = "w0x0 w7x1 [/bold]"
    compare_and_serve(train, test, 2, phrase, tmp_path)
    out = capsys.readouterr().out

    champion = Model.load(tracking.model_folder("models:/phenotypes@champion", workdir=tmp_path)[0])
    assert re.search(rf"PSnDCG@5 +[\d.]+ +{100 * champion.evaluate(test)['PSnDCG@5']:.1f}", out)
    best = champion.answers([phrase])[0]["labels"][0]
    assert re.search(rf"tag \d+ +\d+ +{best} +{train.Y[:, list(train.label_names).index(best)].nnz}\b", out)
    assert f'"{phrase}"' in out
    assert f"pxml serve models:/phenotypes@champion --workdir {tmp_path}" in out

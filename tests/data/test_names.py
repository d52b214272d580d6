import pickle

from hypothesis import given, settings
from hypothesis import strategies as st

from pxml_ray.data import Names

strings = st.lists(st.text("ab07é\n\ud800", max_size=3), unique=True, max_size=30)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 80), strings, strings)
def test_behaves_like_a_list(n_numbered, added, wanted):
    plain = list(dict.fromkeys([*map(str, range(n_numbered)), *added]))
    names = pickle.loads(pickle.dumps(Names(n_numbered).extended(added)))
    assert list(names) == plain
    assert names[-2:] == plain[-2:]
    assert names.find(wanted).tolist() == [plain.index(name) if name in plain else -1 for name in wanted]
    assert names.starts_with(Names.of(plain[:5]))
    assert names.starts_with(Names.of(wanted)) == (plain[: len(wanted)] == wanted)


def test_numbered_names_take_no_space():
    names = Names(90_000_000).extended(["tea"])
    assert (names[-2], names[-1], names.text.nbytes) == ("89999999", "tea", 4)

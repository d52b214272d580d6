from pxml_ray.workers.relay import Relay

NODES = {f"actor {node}{number}": node for node in "abcdefghij" for number in (1, 2)}


def test_each_wave_doubles_the_nodes_that_hold_the_arrays_and_asks_one_actor_on_each():
    asked, waves = [], []
    relay = Relay("c", lambda actor: asked.append(actor) or actor)
    while len(relay.holders) < 10:
        relay.advance(NODES)
        relay.advance(NODES)
        waves.append(len(relay.fetching))
        for call in list(relay.fetching):
            relay.arrived(call)
    assert waves == [1, 2, 4, 2]
    assert asked == [f"actor {node}1" for node in "abdefghij"]


def test_a_slow_node_holds_up_no_other():
    relay = Relay("head", lambda actor: actor)
    relay.advance(NODES)
    relay.arrived("actor a1")
    for _ in range(4):
        relay.advance(NODES)
        for call in relay.fetching.keys() - {"actor b1"}:
            relay.arrived(call)
    assert relay.holders == {"head", *"acdefghij"}

from engine.text import InputError, plain


def test_a_message_that_quotes_something_endless_keeps_its_start_and_its_advice():
    message = InputError("a.scenario", 1, f"there is no {'x' * 40_000}: write light.X,Y").message
    assert message.startswith("there is no xxx")
    assert message.endswith("xxx: write light.X,Y")
    assert len(message) < 1200


def test_a_long_run_of_accents_is_put_in_order_only_piece_by_piece():
    above, below = "\u0301", "\u0316"
    assert plain((above + below) * 1000) == (below * 250 + above * 250) * 4

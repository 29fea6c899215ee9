from satwidget.errors import SatwidgetError
from satwidget.widgets import Player
from tests.samples import SECRET
from tests.widgets.browser import Browser


def ending_of(play):
    browser = Browser(Player("Play", play))
    browser.ask("play")
    return browser.ask("ending")["result"]


def test_a_new_view_finds_it_playing_and_can_pause_it():
    browser = Browser(Player("Play", lambda halt: f"Paused: {halt.wait(20)}"))
    browser.ask("play")
    assert browser.ask("player")["result"] == {"title": "Play", "is_playing": True}
    browser.ask("pause")
    assert browser.ask("ending")["result"] == "Paused: True"
    assert not browser.ask("player")["result"]["is_playing"]


def test_it_gives_our_own_refusal_and_no_word_of_another_error(monkeypatch):
    def refuse(_halt):
        raise SatwidgetError("No.")

    monkeypatch.setattr("threading.excepthook", lambda _: None)
    assert ending_of(refuse) == "Stopped. No."
    assert ending_of(lambda _: {}[SECRET]) == "Stopped by an unexpected error. Call play() in a cell to see it."

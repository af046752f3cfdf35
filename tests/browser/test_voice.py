"""Hop reads aloud. A headless browser has no voices, so the test supplies some and listens."""

from playwright.sync_api import expect

VOICES = """
window.voices = [];
window.heard = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text } };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (line) => heard.push([line.voice.name, line.text]);
"""
REMOTE = {"name": "remote", "lang": "en-US", "localService": False, "default": True}
FRENCH = {"name": "french", "lang": "fr-FR", "localService": True, "default": False}
OWN = {"name": "own", "lang": "en_GB", "localService": True, "default": False}


def install(page, *voices):
    change = "all => { voices = all; speechSynthesis.dispatchEvent(new Event('voiceschanged')) }"
    page.evaluate(change, list(voices))


def take_turn_and_listen(player):
    page = player.page
    page.evaluate("heard = []; shown = false; document.addEventListener('remark', () => shown = 1)")
    player.take_turn()
    page.wait_for_function("() => shown")
    return page.evaluate("heard")


def test_he_speaks_only_when_asked_and_only_with_the_devices_own_voice(player):
    page, switch = player.page, player.button("Hop reads aloud")
    bubble = page.locator("#bubble")
    page.add_init_script(VOICES)
    player.start()
    install(page, REMOTE, FRENCH)
    expect(switch).to_be_hidden()
    install(page, REMOTE, FRENCH, OWN)
    assert take_turn_and_listen(player) == []

    switch.click()
    assert page.evaluate("heard") == [["own", bubble.text_content()]]
    assert take_turn_and_listen(player) == [["own", bubble.text_content()]]

    line = bubble.text_content()
    page.reload()
    install(page, OWN)
    expect(bubble).to_have_text(line)
    expect(switch).to_have_attribute("aria-pressed", "true")
    player.button("Sound").click()
    assert take_turn_and_listen(player) == []

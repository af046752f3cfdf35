"""Getting two players into one battle."""


def invite(host, rules="lake", name="", first="Me", assistant=True):
    """Returns the link."""
    host.page.goto(f"/friend?rules={rules}")
    host.page.get_by_label("Your name").fill(name)
    host.page.get_by_label(first, exact=True).check()
    if not assistant:
        host.page.get_by_label("Allow the Salvo assistant").uncheck()
    host.button("Create game").click()
    return host.page.locator("#link").input_value()


def join(guest, link, name=""):
    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill(name)
    guest.button("Join").click()
    guest.page.wait_for_selector("#setup")


def begin(*players):
    for player in players:
        player.page.wait_for_load_state()
        player.button("Start battle").click()
    for player in players:
        player.page.wait_for_selector("#battle")


def wait_for_turn(player):
    player.page.wait_for_function("() => document.title.startsWith('Your turn')")


def water_of(player):
    """Squares that are sure to miss this player's boats."""
    aboard = {square for boat in player.boats() for square in boat}
    return [square for square in player.unfired() if square not in aboard]

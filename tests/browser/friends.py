"""Getting two players into one battle."""


def invite(host, rules="lake", name="", first="Me", assistant=True, clock="No clock"):
    """Returns the link."""
    host.page.goto(f"/friend?rules={rules}")
    host.page.get_by_label("Your name").fill(name)
    host.page.get_by_label(first, exact=True).check()
    host.page.get_by_label("Time for each turn").select_option(label=clock)
    if not assistant:
        host.page.get_by_label("Allow the Salvo assistant").uncheck()
    host.button("Create game").click()
    return host.page.locator("#link").input_value()


def join(guest, link, name=""):
    guest.page.goto(link)
    guest.page.get_by_label("Your name").fill(name)
    guest.button("Join").click()
    guest.page.wait_for_selector("#setup")


def hide(player, fleet):
    """Puts the boats in known places, through the API: a player's cookie serves as a token."""
    cookies = {cookie["name"]: cookie["value"] for cookie in player.page.context.cookies()}
    answer = player.page.request.put(
        player.page.url.replace("/games/", "/api/v1/games/") + "/layout",
        headers={"Authorization": f"Bearer {cookies['sea_battle_player']}"},
        data={"boats": [boat.split(",") for boat in fleet.split(";")]},
    )
    assert answer.ok
    player.page.reload()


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
    lake = player.page.locator('[data-lake="yours"] [data-square]')
    squares = lake.evaluate_all("all => all.map(square => square.dataset.square)")
    return [square for square in squares if square not in aboard]

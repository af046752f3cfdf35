"""Making a challenge, and its link. Opening the link starts nothing."""

from contextlib import suppress
from typing import Annotated, Any

from fastapi import Form, Query
from starlette.requests import Request
from starlette.responses import Response

from app.engine.errors import Malformed, NotAllowed
from app.engine.layout import Layout, read_layout_text
from app.engine.messages import message
from app.engine.rules import Rules
from app.i18n import say
from app.i18n.nicknames import name_in_words
from app.service.challenges import KEPT_DAYS, may_be_a_challenge
from app.service.games.games import LONGEST_NAME, tidy_name
from app.web.address import public_base, reachable_by_others
from app.web.pages.challenge.card import challenge_card
from app.web.pages.forms import Typed
from app.web.pages.parts.players import isolated
from app.web.pages.rendering import go_to, page, templates
from app.web.pages.review.screen import PATIENCE
from app.web.pages.routing import page_router
from app.web.pages.rules.codes import code_of
from app.web.pages.setup.choice import CurrentChoice
from app.web.pages.setup.editor import EditorForm, FleetEditor
from app.web.pages.visitor import CurrentGame, CurrentPlayer, is_htmx
from app.web.security.costs import NEW_GAME, THINKING, costs
from app.web.state import service_of

router = page_router()
templates.globals.update(isolated=isolated, may_be_a_challenge=may_be_a_challenge)


class HidingForm(EditorForm):
    rules: str = ""
    name: Typed = ""
    refused: str = ""
    request_id: Typed = ""


@router.get("/challenge")
async def hiding_page(
    request: Request,
    player: CurrentPlayer,
    choice: CurrentChoice,
    form: Annotated[HidingForm, Query()],
) -> Response:
    rules = choice.rules
    layout = _layout(rules, form.boats) or await service_of(request).dealer.shuffle(rules)
    editor = FleetEditor.resumed(rules, layout, form.grip, form.refused)
    name = form.name or await service_of(request).names.of(player)
    return page(request, "challenge/hide.html", editor=editor, **_name_field(name))


@router.post("/challenge")
async def arrange_challenge(
    request: Request, choice: CurrentChoice, form: Annotated[HidingForm, Form()]
) -> Response:
    rules = choice.updated(form.rules).rules
    if form.do == "shuffle":
        editor = FleetEditor(rules, await service_of(request).dealer.shuffle(rules))
    else:
        editor = FleetEditor.after_form(rules, form)
    if is_htmx(request):
        return page(request, "setup/editor.html", editor=editor)
    return _back_to_hiding(request, editor, form.name)


@router.post("/challenges")
@costs(NEW_GAME)
async def challenge_with_a_fleet(
    request: Request,
    player: CurrentPlayer,
    choice: CurrentChoice,
    form: Annotated[HidingForm, Form()],
) -> Response:
    rules = choice.updated(form.rules).rules
    layout = read_layout_text(rules, form.boats)
    if _name_errors(form.name):
        return _back_to_hiding(request, FleetEditor(rules, layout), form.name)
    challenges = service_of(request).challenges
    made = await challenges.of_fleet(player, rules, layout, form.name, form.request_id)
    await service_of(request).names.remember(player, form.name)
    return go_to(request, f"/c/{made}")


@router.get("/games/{id}/challenge")
async def offer_page(
    request: Request, player: CurrentPlayer, game: CurrentGame, name: Typed = ""
) -> Response:
    if game.view.phase != "over":
        return go_to(request, f"/games/{game.id}")
    if not may_be_a_challenge(game):
        raise NotAllowed("still_private")
    if made := await service_of(request).challenges.existing(player, game):
        return go_to(request, f"/c/{made}")
    name = name or name_in_words(game.your_name) or await service_of(request).names.of(player)
    return page(request, "challenge/offer.html", game=game, **_name_field(name))


@router.post("/games/{id}/challenge")
@costs(NEW_GAME)
async def challenge_with_a_game(
    request: Request,
    player: CurrentPlayer,
    game: CurrentGame,
    name: Annotated[Typed, Form()] = "",
    request_id: Annotated[Typed, Form()] = "",
) -> Response:
    if _name_errors(name):
        return go_to(request, f"/games/{game.id}/challenge", name=name)
    made = await service_of(request).challenges.of_game(player, game.id, name, request_id)
    await service_of(request).names.remember(player, name)
    return go_to(request, f"/c/{made}")


@router.get("/games/{id}/scores")
@costs(THINKING)
async def rest_of_the_challenge_card(request: Request, game: CurrentGame) -> Response:
    is_wanted = is_htmx(request) and game.view.phase == "over"
    if is_wanted and (card := await challenge_card(request, game, PATIENCE)):
        return page(request, "challenge/card.html", game=game, challenge=card)
    return go_to(request, f"/games/{game.id}")


@router.get("/c/{code}")
async def challenge_page(
    request: Request, player: CurrentPlayer, code: str, name: Typed = ""
) -> Response:
    board = await service_of(request).challenges.board(code, player)
    return page(
        request,
        "challenge/board.html" if board.is_yours or board.your_game else "challenge/take.html",
        board=board,
        obstacle=board.obstacle and say(message(board.obstacle)),
        link=f"{public_base(request)}/c/{board.id}",
        reachable=reachable_by_others(request),
        kept_days=KEPT_DAYS,
        **_name_field(name or await service_of(request).names.of(player)),
    )


@router.post("/c/{code}")
@costs(NEW_GAME)
async def take_challenge(
    request: Request, player: CurrentPlayer, code: str, name: Annotated[Typed, Form()] = ""
) -> Response:
    challenges = service_of(request).challenges
    if _name_errors(name):
        return go_to(request, f"/c/{(await challenges.board(code, player)).id}", name=name)
    game_id = await challenges.take(code, player, name)
    await service_of(request).names.remember(player, name)
    return go_to(request, f"/games/{game_id}")


@router.post("/c/{code}/withdraw")
async def withdraw_challenge(request: Request, player: CurrentPlayer, code: str) -> Response:
    await service_of(request).challenges.withdraw(code, player.id)
    return go_to(request, "/games")


def _layout(rules: Rules, text: str) -> Layout | None:
    with suppress(Malformed):
        return read_layout_text(rules, text)
    return None


def _back_to_hiding(request: Request, editor: FleetEditor, name: str) -> Response:
    rules, boats = code_of(editor.rules), editor.layout.text(editor.rules.grid)
    return go_to(request, "/challenge", rules=rules, boats=boats, name=name, **editor.fields())


def _name_errors(name: str) -> dict[str, str]:
    try:
        tidy_name(name)
    except Malformed as refusal:
        return {"name": say(refusal.message)}
    return {}


def _name_field(name: str) -> dict[str, Any]:
    return {"form": {"name": name}, "errors": _name_errors(name), "longest_name": LONGEST_NAME}

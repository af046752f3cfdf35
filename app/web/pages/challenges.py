"""Challenges: making one, its link, and its scores. Opening the link starts nothing."""

from contextlib import suppress

from fastapi import Request, Response

from app.engine import NotAllowed
from app.engine.layout import read_layout_text
from app.engine.messages import message
from app.i18n import _, say
from app.i18n.nicknames import name_in_words
from app.service.contests.challenges import KEPT_DAYS
from app.service.core import NotFound, Player, Unavailable
from app.service.games import Reveal, SeatView
from app.service.games.modes import CHALLENGE
from app.web.address import public_base
from app.web.pages.core.choice import CurrentChoice
from app.web.pages.core.drafts import draft_for, keep_draft
from app.web.pages.core.forms import Posted, Typed, name_errors, name_fields
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import ModePages, PageRouter, Panel, page_slots
from app.web.pages.core.visitor import CurrentGame, CurrentPlayer, is_htmx, player_of
from app.web.pages.game.first_screen import edited
from app.web.pages.game.review.skill import score_so_far
from app.web.pages.parts.codes import code_of
from app.web.pages.parts.editor import EditorForm, FleetEditor, layout_or_none
from app.web.security.costs import NEW_GAME, costs
from app.web.state import service_of

router = PageRouter()
router.modes[CHALLENGE] = ModePages(title=lambda _id: _("A challenge"))
router.shows("give_up", "parts/one_try.html", CHALLENGE)


@router.fills("result_card", CHALLENGE)
async def _card(request: Request, game: SeatView) -> Panel | None:
    """The scores. None once the challenge is gone."""
    scored = game.skill is not None or await score_so_far(request, game) is not None
    with suppress(NotFound, Unavailable):
        board = await service_of(request).challenges.view(game.origin_id, await player_of(request))
        values = {"board": board, "is_whole": scored or game.fleet_is_secret}
        return Panel("challenge/card.html", values)
    return None


@router.fills("result_share")
async def _link(request: Request, game: SeatView) -> Panel | None:
    with suppress(NotAllowed, Unavailable):
        if game.mode.reveal is not Reveal.AT_THE_END:  # any other fleet can always be passed on
            await service_of(request).challenges.existing(await player_of(request), game.id)
        return Panel("challenge/link.html")
    return None


@router.fills_page("my_games")
async def _mine(request: Request) -> Panel:
    made = await service_of(request).challenges.made_by(await player_of(request))
    return Panel("challenge/mine.html", {"challenges": made})


class HidingForm(EditorForm):
    rules: str = ""
    name: Typed = ""
    request_id: Typed = ""


@router.get("/challenge")
async def hiding_page(request: Request, player: CurrentPlayer, choice: CurrentChoice) -> Response:
    rules, draft = choice.rules, draft_for(request, "/challenge")
    layout = layout_or_none(rules, draft.get("boats", ""))
    layout = layout or await service_of(request).dealer.shuffle(rules)
    editor = FleetEditor.resumed(rules, layout, draft.get("grip", ""), draft.get("refused", ""))
    name = draft.get("name") or await service_of(request).names.of(player)
    response = page(request, "challenge/hide.html", editor=editor, **name_fields({"name": name}))
    return _keeping_the_fleet(request, response, FleetEditor(rules, layout), draft.get("name", ""))


@router.post("/challenge")
async def arrange_challenge(
    request: Request, choice: CurrentChoice, form: Posted[HidingForm]
) -> Response:
    editor = await edited(request, choice.updated(form.rules).rules, form)
    if not is_htmx(request):
        return _back_to_hiding(request, editor, form.name)
    response = page(request, "setup/editor.html", editor=editor)
    return _keeping_the_fleet(
        request, response, FleetEditor(editor.rules, editor.layout), form.name
    )


@router.post("/challenges")
@costs(NEW_GAME)
async def challenge_with_a_fleet(
    request: Request, player: CurrentPlayer, choice: CurrentChoice, form: Posted[HidingForm]
) -> Response:
    rules = choice.updated(form.rules).rules
    layout = read_layout_text(rules, form.boats)
    if name_errors({"name": form.name}):
        return _back_to_hiding(request, FleetEditor(rules, layout), form.name)
    challenges = service_of(request).challenges
    made = await challenges.of_fleet(player, rules, layout, form.name, form.request_id)
    return await _named(request, player, form.name, f"/c/{made}")


@router.get("/games/{id}/challenge")
async def offer_page(request: Request, player: CurrentPlayer, game: CurrentGame) -> Response:
    if game.view.phase != "over":
        return go_to(request, f"/games/{game.id}")
    if made := await service_of(request).challenges.existing(player, game.id):
        return go_to(request, f"/c/{made}")
    name = draft_for(request, request.url.path).get("name") or name_in_words(game.your_name)
    name = name or await service_of(request).names.of(player)
    return page(request, "challenge/offer.html", game=game, **name_fields({"name": name}))


@router.post("/games/{id}/challenge")
@costs(NEW_GAME)
async def challenge_with_a_game(
    request: Request,
    player: CurrentPlayer,
    game: CurrentGame,
    request_id: Posted[Typed] = "",
    name: Posted[Typed] = "",
) -> Response:
    if name_errors({"name": name}):
        return _back_with_the_name(request, f"/games/{game.id}/challenge", name)
    made = await service_of(request).challenges.of_game(player, game.id, name, request_id)
    return await _named(request, player, name, f"/c/{made}")


@router.get("/c/{code}")
async def challenge_page(request: Request, player: CurrentPlayer, code: str) -> Response:
    name = draft_for(request, request.url.path).get("name")
    board = await service_of(request).challenges.view(code, player)
    return page(
        request,
        "challenge/board.html" if board.is_yours or board.your_game else "challenge/take.html",
        slots=await page_slots(request, "own_challenge") if board.is_yours else {},
        board=board,
        obstacle=board.obstacle and say(message(board.obstacle)),
        link=f"{public_base(request)}/c/{board.id}",
        kept_days=KEPT_DAYS,
        **name_fields({"name": name or await service_of(request).names.of(player)}),
    )


@router.post("/c/{code}")
@costs(NEW_GAME)
async def take_challenge(
    request: Request, player: CurrentPlayer, code: str, name: Posted[Typed] = ""
) -> Response:
    challenges = service_of(request).challenges
    if name_errors({"name": name}):
        return _back_with_the_name(request, f"/c/{(await challenges.view(code, player)).id}", name)
    game_id = await challenges.take(code, player, name)
    return await _named(request, player, name, f"/games/{game_id}")


@router.post("/c/{code}/end")
async def end_challenge(request: Request, player: CurrentPlayer, code: str) -> Response:
    await service_of(request).challenges.end(code, player.id)
    return go_to(request, f"/c/{code}")


@router.post("/c/{code}/withdraw")
async def withdraw_challenge(request: Request, player: CurrentPlayer, code: str) -> Response:
    await service_of(request).challenges.withdraw(code, player.id)
    return go_to(request, "/games")


def _back_to_hiding(request: Request, editor: FleetEditor, name: str) -> Response:
    response = go_to(request, "/challenge", rules=code_of(editor.rules))
    return _keeping_the_fleet(request, response, editor, name)


def _keeping_the_fleet(
    request: Request, response: Response, editor: FleetEditor, name: str
) -> Response:
    boats = editor.layout.text(editor.rules.grid)
    return keep_draft(request, response, "/challenge", boats=boats, name=name, **editor.fields())


def _back_with_the_name(request: Request, path: str, name: str) -> Response:
    return keep_draft(request, go_to(request, path), path, name=name)


async def _named(request: Request, player: Player, name: str, path: str) -> Response:
    """Remember the name that a form was sent with, and go on to this page."""
    await service_of(request).names.remember(player, name)
    return keep_draft(request, go_to(request, path), path)

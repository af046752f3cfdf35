"""Playing a friend, by link or on one device."""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.engine.errors import Malformed, NotAllowed
from app.engine.layout import read_layout_text
from app.service.lobby import LONGEST_NAME, tidy_name
from app.web.pages.dock import Dock
from app.web.pages.rendering import go_to, page
from app.web.pages.screens import answer, look
from app.web.pages.visitor import Form, choice_of, form_of, secret_of, set_cookie, whole_number
from app.web.pages.words.explaining import explain
from app.web.pages.words.players import isolated
from app.web.pages.words.rule_sets import RULE_SETS
from app.web.state import service_of

_FRESH_FORM = {"where": "link", "first": "coin", "assistant": "on"}


async def offer(request: Request) -> Response:
    return _friend_form(request, _FRESH_FORM, {})


async def create(request: Request) -> Response:
    form, lobby = await form_of(request), service_of(request).lobby
    if errors := _name_errors(form):
        return _friend_form(request, form, errors)
    choice = choice_of(request)._replace(first="coin").updated(form)
    secret, assistant = secret_of(request), "assistant" in form
    names = form.get("name", ""), form.get("other_name", "")
    if form.get("where") == "here":
        table = await lobby.on_one_device(secret, choice.rules, choice.first, names, assistant)
    else:
        table = await lobby.invite_friend(secret, choice.rules, choice.first, names[0], assistant)
    return go_to(request, f"/games/{table.id}")


async def invitation(request: Request) -> Response:
    """Only Join takes the seat, so a chat app's preview of the link never does."""
    return await _invitation_page(request, {}, {})


async def join(request: Request) -> Response:
    form = await form_of(request)
    if not (errors := _name_errors(form)):
        with suppress(NotAllowed):  # the page below says that the game is full
            table = await service_of(request).lobby.join(
                request.path_params["invite"], secret_of(request), form.get("name", "")
            )
            return go_to(request, f"/games/{table.id}")
    return await _invitation_page(request, form, errors)


async def set_up(request: Request) -> Response:
    form, table = await form_of(request), await look(request)
    play, secret, rules = service_of(request).play, secret_of(request), table.view.rules
    if whole_number(form.get("seat")) != table.seat:  # the other player's tab, on one device
        return await answer(request, table)
    shown = read_layout_text(rules, form.get("boats", ""))
    dock = Dock.resumed(rules, shown, {"grip": form.get("grip", "")}).after(form)
    with suppress(NotAllowed):  # already started: the answer shows that
        if form.get("do") == "start":
            return await answer(request, await play.start(table.id, secret, shown))
        if form.get("do") == "shuffle":
            return await answer(request, await play.shuffle(table.id, secret))
        if dock.layout != table.view.your_layout:
            table = await play.arrange(table.id, secret, dock.layout)
    return await answer(request, table, **dock.fields())


async def take_device(request: Request) -> Response:
    version = whole_number((await form_of(request)).get("version")) or 0
    table = await service_of(request).play.take_device(
        request.path_params["id"], secret_of(request), version
    )
    response = await answer(request, table)
    # A changed cookie makes browsers drop the pages kept for Back, and the boats on them.
    set_cookie(request, response, "turn", str(table.version))
    return response


async def rematch(request: Request) -> Response:
    table = await service_of(request).lobby.rematch(request.path_params["id"], secret_of(request))
    return go_to(request, f"/games/{table.id}")


async def call_off(request: Request) -> Response:
    await service_of(request).lobby.call_off(request.path_params["id"], secret_of(request))
    return go_to(request, "/new")


def _name_errors(form: Form) -> dict[str, str]:
    errors = {}
    for field in ("name", "other_name"):
        try:
            tidy_name(form.get(field, ""))
        except Malformed as refusal:
            errors[field] = refusal.message
    return errors


def _friend_form(request: Request, form: Form, errors: Form) -> Response:
    return page(
        request,
        "friends/offer.html",
        422 if errors else 200,
        rules=choice_of(request).updated(form).rules,
        rule_sets=RULE_SETS,
        form=form,
        errors=errors,
        longest_name=LONGEST_NAME,
    )


async def _invitation_page(request: Request, form: Form, errors: Form) -> Response:
    invite = request.path_params["invite"]
    invited = await service_of(request).lobby.invitation(invite, secret_of(request))
    if invited.seated:
        return go_to(request, f"/games/{invited.game_id}")
    return page(
        request,
        "friends/full.html" if invited.full else "friends/invitation.html",
        422 if errors else 200,
        invited=invited,
        host=isolated(invited.host_name) or "A friend",
        explanation=explain(invited.rules),
        form=form,
        errors=errors,
        longest_name=LONGEST_NAME,
    )


routes = [
    Route("/friend", offer),
    Route("/friend", create, methods=["POST"]),
    Route("/join/{invite}", invitation),
    Route("/join/{invite}", join, methods=["POST"]),
    Route("/games/{id}/set-up", set_up, methods=["POST"]),
    Route("/games/{id}/take-device", take_device, methods=["POST"]),
    Route("/games/{id}/rematch", rematch, methods=["POST"]),
    Route("/games/{id}/call-off", call_off, methods=["POST"]),
]

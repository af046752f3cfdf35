"""Choosing rules, learning them and printing them."""

from math import ceil

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.engine.errors import ImpossibleRules
from app.engine.rules import VOLLEY_SIZES
from app.web.address import public_base
from app.web.pages.house_rules import form_for, read_house_rules
from app.web.pages.my_games import recent_games
from app.web.pages.pictures.examples import examples_for
from app.web.pages.rendering import go_to, page
from app.web.pages.rule_codes import code_of, rules_from
from app.web.pages.visitor import Form, choice_of, form_of
from app.web.pages.words.explaining import explain, tips_for
from app.web.pages.words.rule_sets import RULE_SETS
from app.web.state import service_of

_HOUSE = "house"
_DETOURS = {
    "how": "/how-to-play?rules={}",
    "print": "/print?rules={}",
    "link": "/how-to-play?rules={}#share",
}
_PRINTED_TURNS_PER_COLUMN = 14


async def picker(request: Request) -> Response:
    choice = choice_of(request)
    offered = any(rule_set.rules == choice.rules for rule_set in RULE_SETS)
    form = {
        **form_for(choice.rules),
        "set": code_of(choice.rules) if offered else _HOUSE,
        "first": choice.first,
        "for": request.query_params.get("for", ""),
    }
    return _picker(request, form, {})


async def choose(request: Request) -> Response:
    form = await form_of(request)
    try:
        picked = form.get("set", _HOUSE)
        rules = read_house_rules(form) if picked == _HOUSE else rules_from(picked)
        await service_of(request).dealer.shuffle(rules)  # proves that the fleet fits
    except ImpossibleRules as refusal:
        return _picker(request, form, {refusal.axis: refusal.message})
    if detour := _DETOURS.get(form.get("show", "")):
        return go_to(request, detour.format(code_of(rules)))
    destination = "/friend" if form.get("for") == "friend" else "/new"
    response = go_to(request, destination, rules=code_of(rules))
    choice_of(request).updated(form)._replace(rules=rules).remember(request, response)
    return response


async def how_to_play(request: Request) -> Response:
    rules, games = choice_of(request).rules, await recent_games(request)
    return page(
        request,
        "rules/how.html",
        rules=rules,
        explanation=explain(rules),
        tips=tips_for(rules),
        examples=examples_for(rules),
        link=f"{public_base(request)}/new?rules={code_of(rules)}",
        under_way=[game for game in games if game.phase != "over" and game.rules == rules],
    )


async def print_sheets(request: Request) -> Response:
    rules = choice_of(request).rules
    await service_of(request).dealer.shuffle(rules)  # no sheets for a fleet that cannot fit
    shots = rules.volley_size(len(rules.fleet), rules.grid.size)
    fewest_shots = shots if isinstance(rules.shots, int) else 1
    columns = 3 if shots <= 3 else 2
    return page(
        request,
        "rules/print.html",
        rules=rules,
        explanation=explain(rules),
        columns=columns,
        turns=min(ceil(rules.grid.size / fewest_shots), columns * _PRINTED_TURNS_PER_COLUMN),
    )


def _picker(request: Request, form: Form, errors: Form) -> Response:
    return page(
        request,
        "rules/picker.html",
        422 if errors else 200,
        rule_sets=RULE_SETS,
        volley_sizes=VOLLEY_SIZES,
        form=form,
        errors=errors,
    )


routes = [
    Route("/rules", picker),
    Route("/rules", choose, methods=["POST"]),
    Route("/how-to-play", how_to_play),
    Route("/print", print_sheets),
]

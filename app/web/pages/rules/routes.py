"""Choosing rules, learning them and printing them."""

from collections.abc import Sequence
from contextlib import suppress
from math import ceil
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

from fastapi import Request, Response
from pydantic import Field

from app.engine import Chart, Malformed, Rules
from app.engine.errors import ImpossibleRules
from app.engine.pictures import PICTURE_SIDE
from app.engine.presets import DEFAULT_RULES
from app.engine.rules import BOAT_LENGTHS, VOLLEY_SIZES
from app.i18n import say
from app.service.core import Unavailable
from app.service.games.games import LONGEST_NAME
from app.service.rule_books import NamedRules, NameRefused, with_named
from app.web.address import public_base
from app.web.pages.core.choice import Choice, CurrentChoice, house_rules_of, keep_house_rules
from app.web.pages.core.drafts import draft_for, keep_draft
from app.web.pages.core.forms import Asked, Posted, RulesCode, Typed, filled_in
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import RecentGames, is_htmx, player_of
from app.web.pages.parts.charts import their_fleet
from app.web.pages.parts.codes import code_of, rules_from
from app.web.pages.parts.explaining import explain, tips_for
from app.web.pages.parts.lake import Lake
from app.web.pages.parts.rule_sets import RULE_SETS, RuleSet, in_brief, usual_rule_sets
from app.web.pages.rules.examples import Example, examples_for
from app.web.pages.rules.house import BENDY_LENGTHS, HouseForm, fields_for
from app.web.security.costs import NEW_GAME, THINKING, charge, costs
from app.web.state import service_of

router = PageRouter()

_HOUSE = "house"
_DETOURS = {"how": "/how-to-play?{}", "print": "/print?{}", "link": "/how-to-play?{}#share"}
# They send a player here to choose.
_ASKING_FORMS = {
    "friend": "/friend",
    "board": "/board/rules",
    "rooms": "/rooms",
    "challenge": "/challenge",
}
_PRINTED_TURNS_PER_COLUMN = 14


class HousePicture(NamedTuple):
    lake: Lake | None  # None if the rules cannot be played
    words: str  # what they are, or why not


class PickerForm(HouseForm):
    rule_set: RulesCode = Field("", alias="set")
    first: Typed = ""
    asked_by: Typed = Field("", alias="for")
    kept: str = Field("", max_length=4000)  # the asking form's own fields, as a query string
    show: Typed = Field("", exclude=True)
    edit: RulesCode = Field("", exclude=True)  # rules to fill the form in with
    replacing: Typed = ""  # the id of the kept rules that are being changed
    name: Typed = Field("", exclude=True)  # to keep them by

    @property
    def is_house(self) -> bool:
        return self.rule_set in ("", _HOUSE)

    def naming(self, name: str, rules: Rules, kept: Sequence[NamedRules]) -> tuple[str, str]:
        """The name to keep the rules by, and the set that they replace. Not from hidden fields."""
        if self.is_house:
            return name, self.replacing
        is_linked = not RuleSet(rules).is_preset and all(each.rules != rules for each in kept)
        return name if is_linked else "", ""


@router.get("/rules")
@costs(THINKING)
async def picker(request: Request, choice: CurrentChoice, form: Asked[PickerForm]) -> Response:
    """The address holds a form that has been filled in, so Back and reloads lose nothing."""
    form, draft, kept = form.in_step(), draft_for(request, "/rules"), await _kept(request)
    fields, errors = filled_in(form), {}
    if form.rule_set:
        fields |= draft
        try:
            rules = await _playable_rules(request, form)
            name, replacing = form.naming(draft.get("name", ""), rules, kept)
            with_named(kept, name, rules, replacing)
        except ImpossibleRules as refusal:
            errors[refusal.axis] = say(refusal.message)
        except NameRefused as refusal:
            errors["name"] = say(refusal.message)
    else:
        fields |= _first_fields(request, choice, form.edit, kept)
    usual = usual_rule_sets()
    in_sight = [each.rules for each in usual] + [each.rules for each in kept]
    return page(
        request,
        "rules/picker.html",
        422 if errors else 200,
        usual=usual,
        has_chosen_another=fields["set"] not in (_HOUSE, *map(code_of, in_sight)),
        others=[rule_set for rule_set in RULE_SETS if rule_set not in usual],
        house=(house := HouseForm.model_validate(fields)),
        picture=await _picture(request, house),
        kept=kept,
        linked=_linked(fields["set"], kept),
        asking=urlencode({"for": form.asked_by, "kept": form.kept}) if form.asked_by else "",
        longest_name=LONGEST_NAME,
        bendy_lengths=BENDY_LENGTHS,
        picture_side=PICTURE_SIDE,
        volley_sizes=VOLLEY_SIZES,
        boat_lengths=BOAT_LENGTHS,
        grid=DEFAULT_RULES.grid,
        form=fields,
        errors=errors,
    )


async def _kept(request: Request) -> tuple[NamedRules, ...]:
    with suppress(Unavailable):  # the other rules can be chosen without the store
        return await service_of(request).rule_books.of(await player_of(request))
    return ()


def _first_fields(
    request: Request, choice: Choice, edit: str, kept: Sequence[NamedRules]
) -> dict[str, Any]:
    """The form as it opens: on the rules in use, or on those that are to be changed."""
    named = {each.rules: each for each in kept}
    house = rules_from(edit) if edit else house_rules_of(request) or choice.rules
    is_house = edit or (
        choice.rules == house and not RuleSet(house).is_preset and house not in named
    )
    fields = fields_for(house) | {"set": _HOUSE if is_house else code_of(choice.rules)}
    if edit and house in named:
        fields |= {"name": named[house].name, "replacing": named[house].id}
    return fields | {"first": choice.first}


@router.get("/rules/picture")
@costs(THINKING)
async def house_picture(request: Request, form: Asked[HouseForm]) -> Response:
    """For rules.js, as the form is changed."""
    if not is_htmx(request):
        return go_to(request, "/rules")
    picture = await _picture(request, form.in_step())
    return page(request, "rules/redrawn.html", picture=picture, house=form)


async def _picture(request: Request, form: HouseForm) -> HousePicture:
    try:
        rules = form.house_rules()
        layout = await service_of(request).dealer.shuffle(rules)
    except ImpossibleRules as refusal:
        return HousePicture(None, say(refusal.message))
    return HousePicture(Lake.in_full_view("yours", rules, layout), in_brief(rules))


@router.post("/rules")
@costs(THINKING)
async def choose(request: Request, remembered: CurrentChoice, form: Posted[PickerForm]) -> Response:
    """Rules that are chosen for a friend, a room or the board leave the first screen's alone."""
    form = form.in_step()
    if form.show == "add":
        return _back_to(request, form.with_drawing_added(), "#shapes")
    try:
        rules = await _playable_rules(request, form)
        name, replacing = form.naming(form.name, rules, await _kept(request))
        if name.strip():
            charge(request, NEW_GAME)
            player = await player_of(request)
            await service_of(request).rule_books.keep(player, name, rules, replacing)
    except (ImpossibleRules, NameRefused):
        return _back_to(request, form)
    choice = remembered.updated(first=form.first)._replace(rules=rules)
    if detour := _DETOURS.get(form.show):
        response = go_to(request, detour.format(choice.rules_query))
    else:
        fields = dict(parse_qsl(form.kept)) | {"rules": code_of(rules)}
        response = go_to(request, _ASKING_FORMS.get(form.asked_by, "/new"), **fields)
    house = rules if form.is_house else None
    if not (detour or form.asked_by):
        choice.remember(request, response, house)
    elif house:
        keep_house_rules(request, response, house)
    return keep_draft(request, response, "/rules")


def _back_to(request: Request, form: PickerForm, part: str = "") -> Response:
    fields = urlencode({"set": _HOUSE} | filled_in(form), doseq=True)
    response = go_to(request, f"/rules?{fields}{part}")
    return keep_draft(request, response, "/rules", **({"name": form.name} if form.name else {}))


@router.post("/rules/delete-{kept}")
async def delete_kept(request: Request, kept: str) -> Response:
    await service_of(request).rule_books.delete(await player_of(request), kept)
    return go_to(request, "/rules")


@router.get("/how-to-play")
@costs(THINKING)
async def how_to_play(
    request: Request, choice: CurrentChoice, games: RecentGames, invite: str = ""
) -> Response:
    """`invite` is the invitation whose rules these are, to go back to."""
    rules, whole_lake = choice.rules, None
    if rules.land or not rules.all_straight:
        layout = await service_of(request).dealer.shuffle(rules)
        whole_lake = Example(Lake.in_full_view("yours", rules, layout))
    return page(
        request,
        "rules/how.html",
        whole_lake=whole_lake,
        fleet=their_fleet(Chart(rules), "yours"),
        choice=choice,
        rules=rules,
        explanation=explain(rules),
        tips=tips_for(rules),
        invite=invite if invite.isascii() and invite.isalnum() else "",
        examples=examples_for(rules),
        link=f"{public_base(request)}/new?{choice.rules_query}",
        under_way=[game for game in games if game.phase != "over" and game.rules == rules],
    )


@router.get("/print")
@costs(THINKING)
async def print_sheets(request: Request, choice: CurrentChoice) -> Response:
    rules = choice.rules
    await service_of(request).dealer.require_fit(rules)  # no sheets for a fleet that cannot fit
    shots = rules.volley_size(len(rules.fleet), rules.grid.size)
    fewest_shots = shots if isinstance(rules.shots, int) else 1
    columns = 3 if shots <= 3 else 2
    return page(
        request,
        "rules/print.html",
        choice=choice,
        rules=rules,
        explanation=explain(rules),
        columns=columns,
        turns=min(
            ceil(rules.water.bit_count() / fewest_shots), columns * _PRINTED_TURNS_PER_COLUMN
        ),
    )


async def _playable_rules(request: Request, form: PickerForm) -> Rules:
    rules = form.house_rules() if form.is_house else rules_from(form.rule_set)
    await service_of(request).dealer.require_fit(rules)
    return rules


def _linked(chosen: str, kept: Sequence[NamedRules]) -> RuleSet | None:
    """Somebody else's House Rules, which get a card of their own while they are chosen."""
    with suppress(Malformed):
        linked = RuleSet(rules_from(chosen))
        if not linked.is_preset and linked.rules not in [each.rules for each in kept]:
            return linked
    return None

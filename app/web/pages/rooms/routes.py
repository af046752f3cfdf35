"""Opening a room, and finding one by its code."""

from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import Depends, Request, Response
from pydantic import BaseModel, Field

from app.engine import Rules
from app.i18n import say
from app.service.core import NotFound
from app.service.games.views import Calling
from app.service.rooms.model import KEEP_DAYS, MOST_MEMBERS, Format, Setup
from app.service.rooms.rooms import Visit
from app.web.pages.core.choice import CurrentChoice
from app.web.pages.core.forms import Asked, Pasted, Posted, RulesCode, Typed, filled_in
from app.web.pages.core.rendering import go_to, page
from app.web.pages.core.routing import PageRouter
from app.web.pages.core.visitor import CurrentPlayer, player_of
from app.web.pages.parts.codes import code_of, rules_from
from app.web.security.costs import NEW_GAME, ROOM_CODES, costs, guessing
from app.web.state import service_of


async def visit_to(request: Request, code: str) -> Visit:
    """Those whom the room knows are never guessing, so a neighbour's typos cannot lock them out."""
    visit = await service_of(request).rooms.visit(code, await player_of(request))
    if visit and (visit.is_host or visit.member):
        return visit
    with guessing(request, ROOM_CODES):
        if visit is None:
            raise NotFound("unknown_room")
    return visit


CurrentVisit = Annotated[Visit, Depends(visit_to)]


router = PageRouter()

_CLOCKS = 15, 30, 60


class RoomForm(BaseModel):
    format: Format | None = None
    rules: RulesCode = ""
    turn_seconds: int = Setup.model_fields["turn_seconds"].default
    typed_names: Typed = ""
    call_shots: Calling | Literal[""] = ""
    room: Typed = ""  # the code of the room whose settings went to the rules picker
    do: Typed = Field(default="", exclude=True)
    request_id: Typed = Field(default="", exclude=True)

    @classmethod
    def of(cls, setup: Setup) -> "RoomForm":
        return cls(
            format=setup.format,
            rules=code_of(setup.rules),
            turn_seconds=setup.turn_seconds,
            typed_names="on" * setup.typed_names,
            call_shots=setup.call_shots or "",
        )

    def setup(self, usual_rules: Rules) -> Setup:
        return Setup(
            format=self.format or Format.RACE,
            rules=rules_from(self.rules) if self.rules else usual_rules,
            turn_seconds=self.turn_seconds,
            typed_names=bool(self.typed_names),
            call_shots=self.call_shots or None,
        )

    def to_the_rules_picker(self, request: Request) -> Response:
        asking = {"for": "rooms", "kept": urlencode(filled_in(self))}
        return go_to(request, "/rules", rules=self.rules, **asking)

    def as_shown(self, usual_rules: Rules) -> dict[str, Any]:
        """For rooms/setup_fields.html."""
        setup = self.setup(usual_rules)
        return {
            "form": filled_in(self) | {"format": setup.format},
            "setup": setup,
            "formats": Format,
            "clocks": _CLOCKS,
        }


@router.get("/rooms")
async def offer(
    request: Request, player: CurrentPlayer, choice: CurrentChoice, form: Asked[RoomForm]
) -> Response:
    if form.room:
        code = (await visit_to(request, form.room)).room.code
        return go_to(request, f"/r/{code}/settings?{request.url.query}")
    return page(
        request,
        "rooms/offer.html",
        visits=await service_of(request).rooms.rooms_of(player),
        most=MOST_MEMBERS,
        keep_days=KEEP_DAYS,
        **form.as_shown(choice.rules),
    )


@router.post("/rooms")
@costs(NEW_GAME)
async def open_room(
    request: Request, player: CurrentPlayer, choice: CurrentChoice, form: Posted[RoomForm]
) -> Response:
    if form.do == "more":
        return form.to_the_rules_picker(request)
    code = await service_of(request).rooms.open(player, form.setup(choice.rules), form.request_id)
    return go_to(request, f"/r/{code}/host")


@router.get("/r")
async def enter_code(request: Request, code: Pasted = "") -> Response:
    errors = {}
    if code.strip():
        try:
            return go_to(request, f"/r/{(await visit_to(request, code)).room.code}")
        except NotFound as refusal:
            errors["code"] = say(refusal.message)
    status = 404 if errors else 200
    return page(request, "rooms/enter.html", status, form={"code": code}, errors=errors)

"""What the forms of several screens share."""

import secrets
from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias, TypeVar
from urllib.parse import parse_qsl

import fastapi
from fastapi import Request
from pydantic import BaseModel, Field

from app.engine import Malformed
from app.i18n import say
from app.service.games.games import LONGEST_NAME, tidy_name
from app.web.pages.parts.codes import LONGEST_CODE

T = TypeVar("T")

Form: TypeAlias = Mapping[str, str]
Posted: TypeAlias = Annotated[T, fastapi.Form()]  # a field of a form, or a model of all of them
Asked: TypeAlias = Annotated[T, fastapi.Query()]  # the same, in the address
# What a player typed or chose. It is short enough to go back to its form in an address.
Typed: TypeAlias = Annotated[str, Field(max_length=200)]
RulesCode: TypeAlias = Annotated[str, Field(max_length=LONGEST_CODE)]
Pasted: TypeAlias = Annotated[str, Field(max_length=2000)]  # a code, perhaps in a link with a query


def filled_in(form: BaseModel) -> dict[str, Any]:
    """The fields that hold something, by their names in the page."""
    return form.model_dump(by_alias=True, exclude_defaults=True)


async def form_of(request: Request) -> Form:
    """For a form whose fields cannot be declared one by one."""
    return dict(parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True))


def whole_number(text: str | None) -> int | None:
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 10 else None


def new_request_id() -> str:
    return secrets.token_hex(8)


def name_errors(form: Form) -> dict[str, str]:
    """What is wrong with the players' names in a form, by field."""
    errors = {}
    for field in ("name", "other_name"):
        try:
            tidy_name(form.get(field, ""))
        except Malformed as refusal:
            errors[field] = say(refusal.message)
    return errors


def name_fields(form: Form, **errors: str) -> dict[str, Any]:
    """What a template with a name field is given."""
    return {"form": form, "errors": name_errors(form) | errors, "longest_name": LONGEST_NAME}

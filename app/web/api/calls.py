"""What the API's routes have in common: the service, the seat's token, and documented errors."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.web.api.answers import Error

_MEANINGS = {
    401: "The token is missing.",
    403: "A browser sent this from another site.",
    404: "It is unknown, or not yours.",
    409: "That is not allowed now.",
    413: "The body is too large.",
    422: "The request is malformed, or asks for the impossible.",
    429: "Too fast. Wait for as many seconds as `Retry-After` says.",
    503: "The store or the solver is unavailable.",
}
_bearer = HTTPBearer(
    scheme_name="token", description="From creating or joining the game.", auto_error=False
)


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """For a route's `responses`."""
    return {status: {"model": Error, "description": _MEANINGS[status]} for status in statuses}


def new_router() -> APIRouter:
    return APIRouter(
        responses=errors(413, 429),
        generate_unique_id_function=lambda route: route.name,
        strict_content_type=False,  # the gate refuses cross-site posts, whatever their type
    )


async def _token(sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> str:
    if sent is None:
        raise HTTPException(401, headers={"WWW-Authenticate": "Bearer"})
    return sent.credentials


Token = Annotated[str, Depends(_token)]
GameId = Annotated[str, Path(alias="id")]

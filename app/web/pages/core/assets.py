"""The files under static/, read and compressed once.

Their addresses carry a fingerprint of the whole folder, so browsers may keep them for good.
"""

import gzip
import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from fastapi import Request, Response
from starlette.exceptions import HTTPException

from app.web.pages.core.routing import PageRouter

_MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
_ALREADY_COMPRESSED = "image/png", "font/woff2"
_CSS_IMPORT = re.compile(rb'@import "(.+?)";')


class _Asset(NamedTuple):
    plain: bytes
    gzipped: bytes
    media_type: str


def folder(name: str) -> Path:
    """templates/ and static/ lie inside an installed package, and beside it in a checkout."""
    package = Path(__file__).parents[3]
    return package / name if (package / name).is_dir() else package.parent / name


def _with_imports(sheet: Path) -> bytes:
    """One request fetches a whole style sheet. So a `url()` is relative to the outermost one."""
    return _CSS_IMPORT.sub(
        lambda found: _with_imports(sheet.parent / found[1].decode()), sheet.read_bytes()
    )


def _read(path: Path) -> _Asset:
    content = _with_imports(path) if path.suffix == ".css" else path.read_bytes()
    return _Asset(
        content, gzip.compress(content, mtime=0), _MEDIA_TYPES.get(path.suffix, "text/plain")
    )


@cache
def _assets() -> dict[str, _Asset]:
    root = folder("static")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): _read(path) for path in files}


@cache
def fingerprint() -> str:
    """It changes with any file, and so tells one release's scripts from another's."""
    return sha256(b"".join(asset.plain for asset in _assets().values())).hexdigest()[:10]


def asset_url(name: str) -> str:
    return f"/static/{fingerprint()}/{name}"


def asset_urls(kind: Literal["css", "js"], screens: Iterable[str]) -> list[str]:
    """These screens' style sheets or scripts. A screen need not have both."""
    names = (f"{kind}/{screen}.{kind}" for screen in screens)
    return [asset_url(name) for name in names if name in _assets()]


async def _serve(request: Request) -> Response:
    asked = request.path_params["path"]
    release, _, name = asked.partition("/")
    return asset_response(request, asked if asked in _assets() else name, release == fingerprint())


def asset_response(request: Request, name: str, for_good: bool = False) -> Response:
    if not (asset := _assets().get(name)):
        raise HTTPException(404)
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if for_good else "no-cache",
        "Vary": "Accept-Encoding",
    }
    takes_gzip = "gzip" in request.headers.get("accept-encoding", "")
    if asset.media_type in _ALREADY_COMPRESSED or not takes_gzip:
        return Response(asset.plain, 200, headers, asset.media_type)
    return Response(asset.gzipped, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)


router = PageRouter()
router.add_route("/static/{path:path}", _serve, include_in_schema=False)

"""The files under static/, read and compressed once.

Their addresses carry a fingerprint of the whole folder, so browsers may keep them for good.
"""

import gzip
import re
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from app.web.compression import accepts_gzip

_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_CSS_IMPORT = re.compile(rb'@import "(.+?)";')


class _Asset(NamedTuple):
    plain: bytes
    gzipped: bytes
    media_type: str


def folder(name: str) -> Path:
    """templates/ and static/ lie inside an installed package, and beside it in a checkout."""
    package = Path(__file__).parents[2]
    return package / name if (package / name).is_dir() else package.parent / name


def _read(path: Path) -> _Asset:
    content = path.read_bytes()
    if path.suffix == ".css":  # one request for the whole style sheet
        content = _CSS_IMPORT.sub(lambda m: (path.parent / m[1].decode()).read_bytes(), content)
    return _Asset(content, gzip.compress(content), _MEDIA_TYPES.get(path.suffix, "text/plain"))


@cache
def _assets() -> dict[str, _Asset]:
    root = folder("static")
    files = sorted(path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): _read(path) for path in files}


@cache
def _fingerprint() -> str:
    return sha256(b"".join(asset.plain for asset in _assets().values())).hexdigest()[:10]


def asset_url(name: str) -> str:
    return f"/static/{_fingerprint()}/{name}"


async def _serve(request: Request) -> Response:
    asked = request.path_params["path"]
    fingerprint, _, name = asked.partition("/")
    asset = _assets().get(asked) or _assets().get(name)
    if not asset:
        raise HTTPException(404)
    current = fingerprint == _fingerprint()
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable" if current else "no-cache",
        "Vary": "Accept-Encoding",
    }
    if not accepts_gzip(request.scope):
        return Response(asset.plain, 200, headers, asset.media_type)
    return Response(asset.gzipped, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)


routes = [Route("/static/{path:path}", _serve)]

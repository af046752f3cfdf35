"""The keys of Web Push: the site's own pair, and those that a browser gives."""

import base64
from typing import ClassVar

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from app.service.core import Document

CURVE = ec.SECP256R1()
_POINT_BYTES = 65  # uncompressed
_AUTH_BYTES = 16


class SiteKey(Document):
    """The private key that signs every alert (RFC 8292), in hexadecimal.

    It is made at the first start and kept for good, as browsers' subscriptions are bound to it.
    """

    kind: ClassVar[str] = "push-key"
    id: str = "site"
    secret: str = ""

    def made(self) -> "SiteKey":
        """Itself, with a new key if it has none."""
        fresh = ec.generate_private_key(CURVE).private_numbers().private_value
        return self.replace(secret=self.secret or f"{fresh:064x}")

    def private(self) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(int(self.secret, 16), CURVE)

    def public(self) -> str:
        key = self.private().public_key()
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        return base64.urlsafe_b64encode(point).decode().rstrip("=")


def from_base64url(text: str) -> bytes:
    """With or without its padding. Raises `ValueError`."""
    bare = text.rstrip("=")
    return base64.b64decode(bare + "=" * (-len(bare) % 4), b"-_", validate=True)


def are_valid(p256dh: str, auth: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point := from_base64url(p256dh))
        return (len(point), len(from_base64url(auth))) == (_POINT_BYTES, _AUTH_BYTES)
    except ValueError:
        return False

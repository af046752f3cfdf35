"""One attempt to add a device, from the showing of its code to the answer."""

from collections.abc import Mapping
from typing import ClassVar, Literal, NamedTuple

from app.service.core import Document, Transaction
from app.service.devices.keyring import Description
from app.storage import Entry

LINK_SECONDS = 600


class Guest(NamedTuple):
    """The device that entered the code."""

    device: str
    player: str
    description: Description
    number: str  # both screens show it, so that the host says yes to the right device


class Link(Document):
    """The device that shows a code, and the one that entered it. Its id is the hash of the code.

    It is deleted after ten minutes.
    """

    kind: ClassVar[str] = "device-link"
    host: str  # the device that shows the code
    salt: str
    expires: float
    guest: Guest | None = None
    state: Literal["shown", "asked", "linked", "refused"] = "shown"

    @property
    def stamp(self) -> str:
        """It changes whenever the devices' screens should."""
        return f"{self.state}.{self.expires}"

    def entries(self) -> Mapping[str, Entry]:
        devices = (self.host, self.guest.device) if self.guest else (self.host,)
        return {_links_of(device): Entry(self.expires) for device in devices}

    def delete_at(self) -> float:
        return self.expires


async def links_of(transaction: Transaction, device_id: str) -> list[Link]:
    """Newest first."""
    return await transaction.listed(Link, _links_of(device_id))


async def delete_links_of(transaction: Transaction, device_id: str) -> None:
    for link in await links_of(transaction, device_id):
        transaction.delete(link)


def _links_of(device_id: str) -> str:
    return f"device-links-of/{device_id}"

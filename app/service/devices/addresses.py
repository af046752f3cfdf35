"""The address at which the server was last started. Browsers keep cookies by address."""

from typing import ClassVar

from app.service.core import Document


class ServerAddress(Document):
    """The address at the last start. There is one, which is kept for good."""

    kind: ClassVar[str] = "address"
    id: str = "server"
    url: str = ""  # with no port, which a cookie ignores
    is_public: bool = False  # the host set it, so it was not read off a machine
    machine: str = ""  # a hash of its name, where servers share the store

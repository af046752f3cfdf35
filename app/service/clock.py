"""Running time: the time of day, less all the time in which no server ran.

Turn clocks count in it, so an outage costs no player a second. While any clock runs, the servers
note each second that they are alive, and a longer silence is added to the downtime.
"""

import time
from typing import ClassVar

from app.service.documents import Document, Documents

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 2.0


class Uptime(Document):
    kind: ClassVar[str] = "uptime"
    id: str = "servers"
    last_beat: float | None = None
    downtime: float = 0.0


class Clock:
    def __init__(self, documents: Documents, shared: bool) -> None:
        self._documents = documents
        self._uptime = Uptime()
        self._just_started_alone = not shared  # then even a short silence was an outage

    @property
    def downtime(self) -> float:
        """Add it to a running time for the time of day. It is current after `now`."""
        return self._uptime.downtime

    async def now(self) -> float:
        beat = self._uptime.last_beat
        if beat is None or time.time() - beat > BEAT_SECONDS:
            self._uptime = await self._documents.update(Uptime(), self._beat)
            self._just_started_alone = False
        return time.time() - self.downtime

    def _beat(self, uptime: Uptime) -> Uptime:
        now = time.time()
        if uptime.last_beat is None:
            return uptime.but(last_beat=now)
        silence = now - uptime.last_beat
        if silence > SILENCE_SECONDS or (self._just_started_alone and silence > 0):
            return uptime.but(last_beat=now, downtime=uptime.downtime + silence)
        return uptime.but(last_beat=now) if silence > BEAT_SECONDS else uptime

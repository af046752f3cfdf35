"""The time of day, and running time: the time of day less all the time in which no server ran.

Turn clocks count in running time, so an outage costs no player a second. While any clock runs, the
servers note each second that they are alive, and a longer silence is added to the downtime.
"""

import time
from collections.abc import Callable
from typing import ClassVar, TypeAlias

from app.service.core.documents import Document, Documents

Now: TypeAlias = Callable[[], float]  # seconds since the epoch

DAY = 24 * 60 * 60
BEAT_SECONDS = 1.0
SILENCE_SECONDS = 2.0


def system_time() -> float:
    return time.time()  # noqa: TID251


class Uptime(Document):
    """The last second at which a server was alive while a clock ran, and the total downtime.

    There is one, which is kept for good.
    """

    kind: ClassVar[str] = "uptime"
    id: str = "servers"
    last_beat: float | None = None
    downtime: float = 0.0


class RunningClock:
    def __init__(self, documents: Documents, now: Now, shared: bool) -> None:
        self._time_of_day = now
        self._documents = documents
        self._uptime = Uptime()
        self._just_started_alone = not shared  # then even a short silence was an outage

    @property
    def downtime(self) -> float:
        """The time of day less the running time, as of the last reading."""
        return self._uptime.downtime

    async def now(self) -> float:
        """The running time. It keeps the clock beating, so it may wait for a write."""
        return await self._now(BEAT_SECONDS)

    async def peek(self) -> float:
        """The same without a write, while a deadline has the scheduler beating the clock."""
        return await self._now(SILENCE_SECONDS)

    async def _now(self, most_silence: float) -> float:
        beat = self._uptime.last_beat
        if beat is None or self._time_of_day() - beat > most_silence:
            self._uptime = await self._documents.update(Uptime(), self._beat)
            self._just_started_alone = False
        return self._time_of_day() - self.downtime

    def _beat(self, uptime: Uptime) -> Uptime:
        now = self._time_of_day()
        if uptime.last_beat is None:
            return uptime.replace(last_beat=now)
        silence = now - uptime.last_beat
        if silence > SILENCE_SECONDS or (self._just_started_alone and silence > 0):
            return uptime.replace(last_beat=now, downtime=uptime.downtime + silence)
        return uptime.replace(last_beat=now) if silence > BEAT_SECONDS else uptime

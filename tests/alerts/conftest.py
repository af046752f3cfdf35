from contextlib import ExitStack

import pytest

from app.service.alerts.model import Alert
from app.service.alerts.triggers import GRACE_SECONDS
from tests.pages.visitor import Visitor
from tests.support.inline import Clock, Site
from tests.support.push import PushService
from tests.support.server import wait_until


class Lake:
    """A server whose clock stands still, so that an alert goes only when a test lets time pass."""

    def __init__(self, stack):
        self._stack = stack
        self.push = stack.enter_context(PushService())
        (clock := Clock()).stop_at(Clock()())
        services = (self.push.origin,)
        self.site = stack.enter_context(Site(clock=clock, push_services=services, strangers=True))
        self.service, self.clock = self.site.service, clock

    def visitor(self, **headers):
        visitor = self._stack.enter_context(Visitor(self.site.url))
        visitor.headers.update(headers)
        visitor.get("/games")
        return visitor

    def with_alerts(self, **headers):
        visitor = self.visitor(**headers)
        visitor.phone = self.push.phone()
        visitor.post("/alerts", data=visitor.phone.fields).raise_for_status()
        return visitor

    def queued(self):
        async def read():
            keys = await self.service.core.store.keys(Alert.kind)
            return await self.service.core.documents.get_many(Alert, [k[6:] for k in keys])

        return self.site.call(read())

    def let_pass(self, seconds=GRACE_SECONDS, until_sent=True):
        """Returns once all that has fallen due is dealt with."""

        def is_settled():
            self.site.call(self._wake())
            is_busy = (
                a.due() <= self.clock() or (until_sent and a.sending_until) for a in self.queued()
            )
            return not any(is_busy)

        self.clock.advance(seconds)
        wait_until(is_settled)

    async def _wake(self):
        self.service.core.scheduler.wake()


@pytest.fixture(scope="module")
def lake():
    with ExitStack() as stack:
        yield Lake(stack)


@pytest.fixture
def ann(lake):
    return lake.with_alerts()


@pytest.fixture
def ben(lake):
    return lake.with_alerts()

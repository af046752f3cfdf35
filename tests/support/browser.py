"""A player at a real browser, who uses only what the page shows."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import Browser, Page, Playwright, expect

from tests.support.chromium import find_chromium
from tests.support.forms import submission

# The sizes of the page, which a browser's bars leave smaller than the screen.
PHONE = {"width": 360, "height": 560}
NARROW = {"width": 320, "height": 568}
SIDEWAYS = {"width": 640, "height": 320}
TABLET = {"width": 820, "height": 1100}
DESKTOP = {"width": 1280, "height": 720}
_OTHER_PHONES = ({"width": w, "height": h} for w, h in ((375, 553), (390, 664), (412, 780)))
SIZES = PHONE, NARROW, *_OTHER_PHONES, SIDEWAYS, TABLET, DESKTOP
PATIENCE_MS = 30_000  # only a fault should ever use it up

_STAY_OFFLINE = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
)
# The address bar's pop-ups cost a second of CPU for each player, and RenderDocument rebuilds the
# frame for each page. Naming any feature replaces Playwright's own list, so the rest repeat what it
# turns off to keep Chromium quiet and prompt.
_UNWANTED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,RenderDocument,"
    "AimEnabled,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,MediaRouter,"
    "NetworkTimeServiceQuerying,OptimizationHints,PaintHolding"
)
_SHOWS_A_LATER_VERSION = "was => Number(document.getElementById('version')?.value) > was"
# One round trip for a whole volley, since a game has dozens.
_TAKE_TURN = """wanted => {
  const byId = (id) => document.getElementById(id);
  const lake = document.querySelector('[data-lake="theirs"]');
  const open = [...lake.querySelectorAll("[data-square]:not([data-mark], [aria-disabled])")];
  const preferred = wanted.flatMap((name) => open.filter((square) => square.value === name));
  const version = Number(byId("version").value);
  const volley = [...new Set([...preferred, ...open])].slice(0, byId("fire")?.dataset.shots ?? 1);
  for (const square of volley) square.click();
  byId("fire")?.click();
  return version;
}"""
_RESULT = "() => document.querySelector('[data-result]')?.dataset.result"
_PLAY_TO_THE_END = f"""async () => {{
  const [result, takeTurn, isAnswered] = [{_RESULT}, {_TAKE_TURN}, {_SHOWS_A_LATER_VERSION}];
  document.body.hidden = true; // drawing every turn would double the cost
  while (!result()) {{
    const [version, deadline] = [takeTurn([]), performance.now() + {PATIENCE_MS}];
    do {{
      if (performance.now() > deadline) throw new Error(`No answer after version ${{version}}.`);
      await new Promise((resume) => setTimeout(resume, 4));
    }} while (!isAnswered(version));
  }}
  document.body.hidden = false;
  return result();
}}"""
# The battle screen, less what only records where the player's attention is.
_SCREEN = """() => {
  const copy = document.getElementById("battle").cloneNode(true);
  copy.querySelector("#cues").remove();
  const own = (name) => !["tabindex", "data-htmx-powered"].includes(name);
  const attributes = (e) => e.getAttributeNames().filter(own).sort().map((n) => e.getAttribute(n));
  const text = (e) => e.children.length ? "" : e.textContent.trim();
  return [...copy.querySelectorAll("*")].map((e) => [e.tagName, ...attributes(e), text(e)].join());
}"""
_VIOLATIONS = """async (runOnly) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], ...runOnly && { runOnly } });
  return violations.map(({ id, nodes }) => [id, nodes.map((node) => node.target)]);
}"""

LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text()

expect.set_options(timeout=PATIENCE_MS)


def launch(playwright: Playwright, program: str | None = None) -> Browser:
    return playwright.chromium.launch(
        executable_path=program or find_chromium(),
        args=[
            *_STAY_OFFLINE,
            "--disable-gpu",
            f"--disable-features={_UNWANTED_FEATURES}",
            "--enable-bfcache",  # the headless shell has no back-forward cache unless asked
        ],
        ignore_default_args=["--disable-back-forward-cache"],
    )


class Player:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.faults: list[str] = []  # script errors, and whatever the security policy blocked
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: self._note(line.text))

    def _note(self, text: str) -> None:
        if "Content Security Policy" in text:
            self.faults.append(text)

    def button(self, name: str):
        return self.page.get_by_role("button", name=name)

    def link(self, name: str):
        return self.page.get_by_role("link", name=name)

    def square(self, name: str, lake: str = "theirs"):
        return self.page.locator(f'[data-lake="{lake}"] [data-square="{name}"]')

    def marks(self, lake: str = "theirs") -> dict[str, str]:
        marked = self.page.locator(f'[data-lake="{lake}"] [data-mark]')
        return dict(marked.evaluate_all("all => all.map(s => [s.dataset.square, s.dataset.mark])"))

    def unfired(self) -> list[str]:
        """The squares that a tap would fire at."""
        unmarked = self.page.locator('[data-lake="theirs"] .sq:not([data-mark], [aria-disabled])')
        return unmarked.evaluate_all("all => all.map(s => s.dataset.square)")

    def boats(self) -> list[list[str]]:
        hulls = self.page.locator('[data-lake="yours"] .hull:not(.illegal)')
        return hulls.evaluate_all("all => all.map(hull => hull.dataset.boat.split(' '))")

    def shots(self) -> list[str]:
        """Your volleys in the order of firing, by the history."""
        turns = self.page.locator("#turns .yours").evaluate_all(
            "all => all.map(turn => [...turn.querySelectorAll('b')].map(b => b.textContent))"
        )
        return [volley for turn in reversed(turns) for volley in turn]

    def version(self) -> int:
        return self.page.evaluate("() => Number(document.getElementById('version').value)")

    def screen(self) -> list[str]:
        return self.page.evaluate(_SCREEN)

    def result(self) -> str | None:
        return self.page.evaluate(_RESULT)

    def submit(self, address: str, button: str, **changes: str) -> str:
        """Send that page's form with this player's cookies, and draw nothing. Gives where it leads.

        For getting somewhere, when the way there is not what a test is about.
        """
        action, fields = submission(self.page.request.get(address).text(), button)
        answer = self.page.request.post(action, form=fields | changes, max_redirects=0)
        assert answer.status == 303, answer.text()
        return answer.headers["location"]

    def start(self, rules: str = "lake", level: str = "easy") -> None:
        """Open a new battle against Hop."""
        self.page.goto(self.submit(f"/new?rules={rules}&level={level}", "Start battle"))

    def start_by_tapping(self, rules: str = "lake", level: str = "easy") -> None:
        self.page.goto(f"/new?rules={rules}&level={level}")
        self.button("Start battle").click()
        self.page.wait_for_selector('[data-lake="theirs"]')
        self.page.wait_for_load_state()

    def fire(self, *squares: str) -> None:
        """Tap the squares, and Fire if there is such a button. Returns once it is answered."""
        version = self.version()
        for name in squares:
            self.square(name).click()
        if self.page.locator("#fire").count():
            self.page.locator("#fire").click()
        self._wait_for_version_after(version)

    def take_turn(self, wanted: list[str] | None = None) -> None:
        """One volley, at the first unfired squares or at the first of `wanted`."""
        self._wait_for_version_after(self.page.evaluate(_TAKE_TURN, wanted or []))

    def _wait_for_version_after(self, version: int) -> None:
        self.page.wait_for_function(_SHOWS_A_LATER_VERSION, arg=version, polling=10)

    def play_to_the_end(self) -> str:
        return self.page.evaluate(_PLAY_TO_THE_END)

    def give_up(self) -> None:
        self.page.get_by_role("button", name="Give up", exact=True).click()
        self.button("Yes, give up").click()
        self.page.wait_for_selector("[data-result]")

    def open_menu(self, group: str = "") -> None:
        self.button("Menu").click()
        if group:
            self.page.locator("#menu summary", has_text=group).first.click()

    def layout_faults(self, sizes=SIZES) -> list[str]:
        """Cut lines, overlaps and sideways scrolls, at each size that the game is made for."""
        found = []
        for size in sizes:
            self.page.set_viewport_size(size)
            faults = self.page.evaluate(LAYOUT_FAULTS)
            found += [f"{size['width']}x{size['height']}: {fault}" for fault in faults]
        return found

    def accessibility_faults(self) -> list[str]:
        """What axe finds, in the light theme, and in the dark by its rules about colour."""
        if not self.page.evaluate("() => 'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        found = []
        for theme, rules in ("light", None), ("dark", ["color-contrast", "link-in-text-block"]):
            self.page.emulate_media(color_scheme=theme)
            for rule, targets in self.page.evaluate(_VIOLATIONS, rules):
                found.append(f"{theme}: {rule} at {targets[:3]}")
        return found

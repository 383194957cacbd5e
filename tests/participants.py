"""Scripted participants, who work through the built experiment in a browser."""

import json
import shutil
from contextlib import contextmanager, suppress
from unittest.mock import patch

from playwright.sync_api import Error, sync_playwright

from learnability.experiment import archive

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_JSPSYCH = {}

# Runs in the page. It listens to the sound check, and then knows just the `known` strings. Where
# each word needs a key, it presses them in the order of `presses`, each after its delay.
LISTEN = """
async ({ known, screens, attends, presses }) => {
  const $ = (selector) => document.querySelector(selector);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const on = (task) => $(`#session .${task}, #session.${task}`);
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
  if (!window.played) {
    Object.assign(window, { played: [], answered: new WeakSet() });
    const { tones } = Sound, { present } = Words;
    Sound.tones = (count) => ((window.tonesHeard = count), tones(count));
    Words.present = (words, ...more) => {
      played.push(words.map((word) => STUDY.words[word] ?? "#").join(" "));
      return present(words, ...more);
    };
  }
  function press(key) {
    for (const type of ["keydown", "keyup"]) {
      document.activeElement.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
    }
  }
  const deadline = Date.now() + 300000;
  for (let done = 0; !on("closing") || $(".page").textContent.includes("finding you"); ) {
    await sleep(4);
    if (Date.now() > deadline) throw new Error(`Stuck at: ${document.body.innerText}`);
    if (on("closing")) continue;
    const legend = $(".legend"), asks = on("asking"), starts = legend && $(".keys");
    const buttons = all("#session :is([data-choice], [type=submit])");
    const screen = asks || starts ? legend : buttons[0];
    if (!screen || answered.has(screen)) continue;
    if (done === screens) break;
    if (on("sound_check") && screen.disabled) $("#session .primary").click();
    if (screen.disabled) continue;
    answered.add(screen);
    done += 1;
    if (asks) {
      const [key, delay] = presses.shift();
      await sleep(delay);
      press(key);
    } else if (starts) press(" ");
    else {
      const labels = buttons.map((button) => button.textContent);
      const shown = STUDY.exposure !== "written" ? played.at(-1)?.slice(2).split(" # ")
        : on("choice") ? labels : [$(".sentence")?.textContent];
      let place = 0;
      if (on("sound_check")) place = window.tonesHeard - 1;
      const isAsked = (label) => label === $(".sentence").textContent;
      if (on("attention")) place = labels.findIndex((label) => isAsked(label) === attends);
      if (on("choice")) place = known.includes(shown[0]) ? 0 : 1;
      if (on("grammar")) place = labels.indexOf(known.includes(shown[0]) ? "Yes" : "No");
      if (on("rating")) place = known.includes(shown[0]) ? buttons.length - 1 : 1;
      buttons[place].click();
    }
  }
  return played;
}
"""

# Runs in every page, and reports whatever sticks out of the window's sides or its own box.
WATCH_WIDTH = """
function look() {
  for (const each of document.querySelectorAll("body *:not(svg *)")) {
    const { left, right, width } = each.getBoundingClientRect();
    const isCut = each.matches("p, button") && each.scrollWidth > each.clientWidth + 1;
    if (width && (left < -1 || right > innerWidth + 1 || isCut)) {
      console.error(`Off the screen: ${each.outerHTML.slice(0, 100)}`);
    }
  }
}
new MutationObserver(look).observe(document, { childList: true, subtree: true });
document.addEventListener("load", look, true);
"""

# Runs in the page. It answers from what is on the screen, as a person would, and stops at the
# screen after `screens` of them, or when the session ends.
ANSWER = """
async ({ accepted, typed, screens }) => {
  const $ = (selector) => document.querySelector(selector);
  const on = (task) => $(`#session .${task}, #session.${task}`);
  const answered = new WeakSet(), seen = [], deadline = Date.now() + 300000;
  while (!on("debriefing")) {
    await new Promise((wake) => setTimeout(wake, 2));
    if (Date.now() > deadline) throw new Error(`Stuck at: ${document.body.innerText}`);
    const buttons = [...document.querySelectorAll("#session .jspsych-btn")];
    const ready = buttons.length && !buttons[0].disabled && !answered.has(buttons[0]);
    if (!ready || on("debriefing")) continue;
    if (seen.length === screens) break;
    answered.add(buttons[0]);
    const text = $(".sentence")?.textContent ?? null;
    const task = ["vocabulary", "training", "grammar", "production"].find(on) ?? "other";
    const pictures = [".subject image", ".object image", ".stage figure img"].map($)
      .map((picture) => picture?.outerHTML.match(/(\\w+)\\.svg/)[1] ?? null);
    seen.push({ task, text, pictures });
    if (task === "production") {
      const name = (animal) => $(`.animals img[src*=${animal}] + figcaption`).textContent;
      $("#answer").value = typed[text].replace(/N([12])/g, (_, n) => name(pictures[n - 1]));
    } else if ($("#answer")) $("#answer").value = "=1+1 <b>guessed</b>";
    buttons[task === "grammar" && !accepted.includes(text) ? 1 : 0].click();
  }
  return seen;
}
"""


def build(fill_site, *arguments, folder):
    """The archive and the unpacked site, by the steps' own functions. Gives the site."""
    fetch = archive._fetch_jspsych

    def fetch_once(site):
        if not _JSPSYCH:
            fetch(site)
            _JSPSYCH.update({path.name: path.read_bytes() for path in site.glob("jspsych/*")})
        (site / "jspsych").mkdir(exist_ok=True)
        for name, content in _JSPSYCH.items():
            (site / "jspsych" / name).write_bytes(content)

    with (
        patch.object(archive, "_fetch_jspsych", fetch_once),
        archive.building(folder / "scratch") as site,
        (folder / "site.jzip").open("wb+") as file,
    ):
        archive.pack(fill_site(*arguments, site), site, file, folder / "state")
        archive.unpack(file, folder / "site")
    return folder / "site"


@contextmanager
def browser(profile, offline=True):
    """Chromium, which keeps its storage in `profile`."""
    with (
        sync_playwright() as playwright,
        with_profile(playwright.chromium, profile, offline) as own,
    ):
        yield own


@contextmanager
def with_profile(chromium, profile, offline=True):
    context = chromium.launch_persistent_context(
        profile,
        executable_path=shutil.which("chromium"),
        offline=offline,
        args=QUIET,
        viewport={"width": 1280, "height": 720},
    )
    context.set_default_timeout(60_000)
    yield context
    with suppress(Error):  # a test may have killed it
        context.close()


def open_site(context, site, speed=1000):
    page = context.new_page()
    page.goto(f"{(site / 'index.html').as_uri()}?speed={speed}")
    return page


def start_session(page, slot, participant):
    page.get_by_label("Slot").fill(str(slot))
    page.get_by_label("Participant id").fill(participant)
    page.get_by_role("button", name="Start").click()


def listen(page, known=(), screens=None, attends=True, presses=()):
    """Answer so many screens of a study of sequences, or all. Give what has been presented."""
    script = {"known": known, "screens": screens, "attends": attends, "presses": presses}
    return page.evaluate(LISTEN, script)


class Script:
    """Accepts some (verb, structure) cells and types one structure for each verb.

    It knows the language from its row of the assignment sheet only.
    """

    def __init__(self, row, accepts=(), produces=None):
        def frame(verb, structure):
            return row[f"{structure}_order"].replace("-", " ").replace("V", row[f"{verb}_word"])

        self.accepted = [
            frame(*cell).replace("N1", "blergen").replace("N2", "nagid") for cell in accepts
        ]
        self.typed = {row[f"{v}_word"]: frame(v, s) for v, s in (produces or {}).items()}

    def answer(self, page, screens=None):
        """Answer so many screens, or all, and return what was on each."""
        return page.evaluate(ANSWER, vars(self) | {"screens": screens})


@contextmanager
def saving(page, folder):
    """Keep the file that the page saves within the block. Its rows fill the list given."""
    rows = []
    with page.expect_download(timeout=120_000) as waiting:
        yield rows
    path = folder / waiting.value.suggested_filename
    waiting.value.save_as(path)
    rows.extend(json.loads(path.read_text(encoding="utf-8")))

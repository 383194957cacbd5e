"""Scripted participants, who work through the built experiment in Chromium."""

import json
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# Runs in the page. It answers from what is on the screen, as a person would, and stops at the
# screen after `screens` of them, or when the session ends.
ANSWER = """
async ({ accepted, typed, screens }) => {
  const $ = (selector) => document.querySelector(selector);
  const on = (task) => $(`#session .${task}, #session.${task}`);
  const answered = new WeakSet(), seen = [];
  while (!on("debriefing")) {
    await new Promise((wake) => setTimeout(wake, 2));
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


@contextmanager
def browser(profile):
    """Chromium with no network, which keeps its storage in `profile`."""
    with sync_playwright() as playwright:
        context = playwright.chromium.launch_persistent_context(
            profile,
            executable_path=shutil.which("chromium"),
            offline=True,
            viewport={"width": 1280, "height": 720},
        )
        context.set_default_timeout(60_000)
        yield context
        context.close()


def open_site(context, site, speed=1000):
    page = context.new_page()
    page.goto(f"{(site / 'index.html').as_uri()}?speed={speed}")
    return page


def enrol(page, slot, participant):
    page.get_by_label("Slot").fill(str(slot))
    page.get_by_label("Participant id").fill(participant)
    page.get_by_role("button", name="Start").click()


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

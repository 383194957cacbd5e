"""What happens in a lab, on a short experiment. The paper's is run in tests/workflow/."""

import csv
import json
import shutil

import psutil
import pytest
from participants import Script, build, open_site, saving, start_session, with_profile
from playwright.sync_api import expect
from projects import require

from learnability.errors import InputError
from learnability.experiment.materials import ExperimentSettings, read_materials
from learnability.experiment.verb_site import fill_site
from learnability.people.reading.judgments import read_judgments
from learnability.people.settings import JudgmentSettings
from learnability.verbs.counts import Counts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("site")]
MARKUP = '<img src=x onerror="document.title=1"> & </script>'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    require("chromium", "npm", "espeak-ng")
    folder = tmp_path_factory.mktemp("short")
    (folder / "texts.md").write_text(f"# consent\n{MARKUP}\n# continue\n{MARKUP}\n")
    settings = ExperimentSettings(slots=2, gap_ms=0, texts=folder / "texts.md")
    counts = Counts(["V1"], ["S1", "S2"], [[2, 0]], [[0, 1]])
    return build(fill_site, "short", counts, settings, read_materials(settings), folder=folder)


@pytest.fixture(scope="module")
def sheet(site):
    rows = csv.DictReader((site / "assignment.csv").read_text().splitlines())
    return {row["condition"]: row for row in rows}


def download(page, folder):
    with saving(page, folder) as rows:
        page.get_by_role("button", name="Download").click()
    return rows


def test_a_killed_browser_loses_nothing_and_a_labs_text_stays_text(chromium, site, sheet, tmp_path):
    row = sheet["discriminative"]
    script = Script(row, produces={"V1": "S1"})
    with with_profile(chromium.browser_type, tmp_path / "profile") as context:
        page = open_site(context, site)
        start_session(page, row["slot"], "007")
        expect(page.locator(".page")).to_have_text(MARKUP)
        script.answer(page, screens=17)
        for process in psutil.Process().children(recursive=True):  # which this test started
            if f"--user-data-dir={tmp_path / 'profile'}" in " ".join(process.cmdline()):
                process.kill()
    with with_profile(chromium.browser_type, tmp_path / "profile") as context:
        page = open_site(context, site)
        before = download(page, tmp_path)
        page.get_by_role("button", name="Resume").click()
        script.answer(page, screens=10)
        expect(page.locator("input[type=submit]")).to_have_value(MARKUP)
        with saving(page, tmp_path) as after:
            script.answer(page)
    assert (tmp_path / "short-007-scripted-unfinished.json").exists()
    assert [(row["complete"], row["participant"]) for row in before] == [(False, "007")] * 19
    assert [row | {"complete": True} for row in before] == after[:19]
    assert [(row["trial_index"], row["repeats"]) for row in after if row["resumed"]] == [(19, 1)]


def test_feedback_is_true_even_when_a_reload_cuts_it_short(context, site, sheet):
    row = sheet["discriminative"]
    page = open_site(context, site)
    start_session(page, row["slot"], "P1")
    Script(row).answer(page, screens=15)
    page.goto(page.url.replace("=1000", "=2"))
    Script(row).answer(page, screens=1)
    for answer in ("Grammatical", "Ungrammatical"):
        place = page.locator(".sentence").inner_text().split().index(row["V1_word"])
        truth = "grammatical" if place == row["S1_order"].split("-").index("V") else "ungrammatical"
        page.get_by_role("button", name=answer, exact=True).click()
        expect(page.locator(".feedback")).to_be_visible()  # so the answer is on the disk
        page.reload()
        page.locator("#session button").click()
        verdict = "Yes, you were correct." if answer.lower() == truth else "you were incorrect."
        expect(page.locator(".feedback")).to_contain_text(f"{verdict} This sentence is {truth}!")
        expect(page.locator(".feedback")).to_have_count(0)


def test_ids_slots_and_tabs_cannot_overwrite_anyone(context, site, sheet):
    first, script = open_site(context, site), Script(sheet["generative"])
    start_session(first, 1, "P1")
    script.answer(first, screens=3)
    second = open_site(context, site)
    for slot, name, message in ((2, "p1", "P1 is already here"), (2, "../x", "starts with a")):
        start_session(second, slot, name)
        expect(second.get_by_role("alert")).to_contain_text(message)
    asked = []
    second.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    with second.expect_event("dialog"):
        start_session(second, 1, "P2")
    assert asked == ["Slot 1 was given to P1. Use it again?"]
    start_session(second, 1, "P1")
    expect(second.get_by_role("alert")).to_contain_text("press Resume")
    second.get_by_role("button", name="Resume").click()
    script.answer(second, screens=4)
    first.locator("#session button").click()
    expect(first.get_by_role("alert")).to_contain_text("in another tab")
    expect(open_site(context, site).locator("tbody tr")).to_contain_text(["after screen 6"])


def test_no_reload_shows_a_participant_the_list_and_declining_records_nothing(context, site, sheet):
    page = open_site(context, site)
    start_session(page, 1, "P1")
    expect(page.locator(".page")).to_have_text(MARKUP)
    page.reload()
    page.get_by_role("button", name="I do not agree").click()
    for _ in range(2):
        expect(page.locator(".page")).to_contain_text("Nothing has been recorded")
        page.reload()
    assert page.evaluate("Records.open().then(Records.all)") == []
    page = open_site(context, site)
    start_session(page, sheet["generative"]["slot"], "P1")
    Script(sheet["generative"], produces={"V1": "S1"}).answer(page)
    page.reload()
    expect(page.locator(".page")).to_contain_text("Thank you")
    expect(page.locator("#start")).to_be_hidden()


def test_a_removed_id_and_slot_are_remembered_and_a_forgotten_tab_overwrites_nobody(
    context, site, sheet
):
    forgotten, page = open_site(context, site), open_site(context, site)
    start_session(forgotten, 1, "P1")
    expect(forgotten.locator(".page")).to_be_visible()
    start_session(page, 2, "P1")
    Script(sheet["generative"]).answer(page, screens=2)
    forgotten.get_by_role("button", name="I agree").click()
    expect(forgotten.get_by_role("alert")).to_contain_text("in another tab")
    page, asked = open_site(context, site), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    expect(page.locator("tbody td").nth(1)).to_have_text("2")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("tbody tr")).to_contain_text("removed")
    start_session(page, 1, "P1")
    expect(page.get_by_role("alert")).to_contain_text("P1 is already here")
    start_session(page, 2, "P2")
    expect(page.locator(".page")).to_be_visible()
    assert asked[-1] == "Slot 2 was given to P1. Use it again?"


def test_keys_answer_and_neither_tab_nor_a_double_click_does_harm(context, site, sheet, tmp_path):
    row, page = sheet["generative"], open_site(context, site, speed=2)
    start_session(page, row["slot"], "P1")
    Script(row).answer(page, screens=1)
    page.locator("#session button").click()
    expect(page.locator("#session button")).to_be_disabled()
    page.evaluate("document.addEventListener('keydown', (e) => (window.held = e.defaultPrevented))")
    page.keyboard.press("Tab")
    assert page.evaluate("held")
    page.goto(page.url.replace("=2", "=1000"))
    Script(row).answer(page, screens=18)
    page.get_by_role("button", name="Grammatical", exact=True).dblclick(delay=80)
    page.keyboard.press("j")
    page.wait_for_function(
        "Records.all().then(([{rows}]) => rows.at(-1).response == 'ungrammatical')"
    )
    rows = download(open_site(context, site), tmp_path)
    assert [r["response"] for r in rows if r["task"] == "grammar"] == [
        "grammatical",
        "ungrammatical",
    ]


def test_a_session_that_the_first_release_kept_carries_on(context, site, tmp_path):
    design = json.loads((site / "study.js").read_text()[14:-2])["slots"]["1"]
    about = {"participant": "Old", "slot": 1, "data_source": "scripted", "started": "2026-01-01"}
    record = {
        "about": about | design,
        "complete": False,
        "rows": [{"task": "consent", "time_elapsed": 5}],
    }
    page = open_site(context, site)
    page.evaluate(
        "(r) => (localStorage['learnability/short/scripted/old'] = r)", json.dumps(record)
    )
    page.reload()
    page.get_by_role("button", name="Resume").click()
    page.locator("#session button").click()
    expect(page.locator(".page")).to_contain_text("Learning the words")


@pytest.mark.parametrize(
    ("automated", "speed", "source"),
    [("false", 1, "collected"), ("false", 2, "scripted"), ("true", 1, "scripted")],
)
def test_only_a_person_at_full_length_counts_as_collected(
    context, site, tmp_path, automated, speed, source
):
    context.add_init_script(
        f"Object.defineProperty(navigator, 'webdriver', {{value: {automated}}})"
    )
    page = open_site(context, site, speed)
    start_session(page, 1, "P1")
    page.get_by_role("button", name="I agree").click()
    expect(page.locator(".page")).to_contain_text("Learning the words")
    assert download(open_site(context, site), tmp_path)[0]["data_source"] == source


def test_two_tabs_cannot_take_one_slot(context, site):
    first, second = open_site(context, site), open_site(context, site)
    start_session(first, 1, "P1")
    expect(first.locator(".page")).to_be_visible()
    asked = []
    second.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    start_session(second, 1, "P2")
    expect(second.locator(".page")).to_be_visible()
    assert asked == ["Slot 1 was given to P1, who has not got past the consent page. Use it again?"]
    first.get_by_role("button", name="I agree").click()
    expect(first.get_by_role("alert")).to_contain_text("in another tab")


def test_missing_sound_is_offered_again_and_recorded(context, site, sheet, tmp_path):
    silent = shutil.copytree(site, tmp_path / "silent", ignore=shutil.ignore_patterns("*.wav"))
    page, script = open_site(context, silent), Script(sheet["generative"], produces={"V1": "S1"})
    start_session(page, sheet["generative"]["slot"], "P1")
    script.answer(page, screens=1)
    page.locator("[data-choice]").click()
    expect(page.get_by_role("alert")).to_contain_text("could not be played")
    expect(page.locator("#session button:enabled")).to_have_text(["Play again"])
    page.get_by_role("button", name="Play again").press("Enter")
    page.get_by_role("button", name="Go on without").press("Enter")
    page.locator("[data-choice]:enabled").press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("could not be played")
    shutil.copytree(site / "audio", silent / "audio", dirs_exist_ok=True)
    page.get_by_role("button", name="Play again").press("Enter")
    with saving(page, tmp_path / "data") as rows:
        script.answer(page)
    assert [(r["speech_played"], r["replays"]) for r in rows[2:5]] == [
        (False, 1),
        (True, 1),
        (True, 0),
    ]
    expect(open_site(context, silent).locator("tbody")).to_contain_text("did not hear 7% of the")
    cells, path = {("V1", "S1"), ("V1", "S2")}, str(tmp_path / "data")
    with pytest.raises(InputError, match="did not hear 7% of the exposure"):  # 1 of 12 + 3
        read_judgments(JudgmentSettings(path=path), cells=cells)
    (person,) = read_judgments(JudgmentSettings(path=path, unheard=0.1), cells=cells).participants
    assert "7% of the exposure, and had the exposure interrupted 2 times" in person.note


def test_every_clip_plays_where_only_an_element_started_in_a_click_may(
    context, site, sheet, tmp_path
):
    """As in Safari."""
    context.add_init_script("""{
      const { play, load } = HTMLMediaElement.prototype;
      const note = (audio) => (audio.may ||= ["click", "keydown"].includes(window.event?.type));
      HTMLMediaElement.prototype.load = function () { note(this); load.call(this); };
      HTMLMediaElement.prototype.play = function () {
        return this.may ? play.call(this) : Promise.reject(new Error("Not allowed"));
      };
    }""")
    page = open_site(context, site)
    start_session(page, 1, "P1")
    Script(sheet["generative"]).answer(page, screens=5)
    rows = download(open_site(context, site), tmp_path)
    assert [(row["speech_played"], row["replays"]) for row in rows[2:]] == [(True, 0)] * 3


def test_the_experimenter_can_leave_a_session_for_the_list(context, site, sheet):
    page = open_site(context, site)
    start_session(page, 1, "P1")
    Script(sheet["generative"]).answer(page, screens=3)
    page.reload()
    page.get_by_role("link", name="Experimenter").click()
    expect(page.locator("tbody tr")).to_contain_text(["after screen 3"])

"""Online, against a stand-in that keeps JATOS's rules."""

import json
import time
import zipfile

import pytest
from jatos_stand_in import serving
from participants import listen, saving
from playwright.sync_api import expect
from sequence_studies import WORDS, analysed, built

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("online")]
CHANGES = {"seeds": 2, "experiment": {"exposure": "written", "trials": 4, "attention_checks": 0}}


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return built(tmp_path_factory.mktemp("online"), **CHANGES).with_suffix(".jzip")


@pytest.fixture
def server(archive):
    with serving(archive) as server:
        ending = f'"completion_url": "{server.address}/done"'.encode()
        study = server.assets["study.js"]
        server.assets["study.js"] = study.replace(b'"completion_url": null', ending)
        yield server


@pytest.fixture
def visit(server, new_browser):
    """Opens the link, by default in a new browser."""

    def visit(name, says="Taking part", context=None, worker_type="GeneralSingle"):
        page = (context or new_browser(offline=False)).new_page()
        page.goto(server.link(worker_type, PROLIFIC_PID=name))
        shows(page, says)
        return page

    return visit


def shows(page, words):
    expect(page.locator("body")).to_contain_text(words)


def press(page, name):
    page.get_by_role("button", name=name).click()


def until(page, is_so):
    deadline = time.monotonic() + 60
    while not is_so():
        assert time.monotonic() < deadline
        page.wait_for_timeout(20)


def finish(page, server):
    press(page, "Finish")
    page.wait_for_url(f"{server.address}/done")


def test_slots_are_taken_after_consent_and_abandoned_ones_go_to_replacements(server, visit):
    server.seconds_ahead = -7200  # so every participant's clock is wrong
    first, leaver, late, decliner = map(visit, ("one", "leaver", "late", "decliner"))
    press(decliner, "I do not agree")
    shows(decliner, "please return your submission")
    until(first, lambda: server.runs[3].successful is False)
    assert server.people == []
    for page in (first, leaver):  # at once, so that both may ask for slot 1
        press(page, "I agree")
    for page in (first, leaver):
        shows(page, "Reading")
    assert sorted(each["slot"] for each in server.people) == [1, 2]
    assert all(abs(each["seen"] / 1000 + 7200 - time.time()) < 100 for each in server.people)
    assert "leaver" not in json.dumps(server.session)
    press(late, "I agree")
    shows(late, "If you came from Prolific, please return your submission")

    listen(first, WORDS)
    until(first, lambda: any(each.get("done") for each in server.people))
    leaver.close()
    late.reload()
    shows(late, "finding you a place")  # the other has been silent for only a moment
    for each in server.people:
        each["seen"] -= 3 * 60_000
    late.reload()
    listen(late, WORDS, screens=1)
    shows(late, "Reading")
    finished, left, replacement = sorted(
        server.people, key=lambda each: (not each.get("done"), each["run"])
    )
    assert finished["slot"] != left["slot"] == replacement["slot"]


@pytest.mark.parametrize("release", [(3, 8, 1), (3, 10, 3)])
def test_a_closed_tab_carries_on_and_a_second_browser_starts_nothing(
    server, visit, tmp_path, release
):
    server.release = release
    page = visit("one")
    listen(page, WORDS, screens=5)
    until(page, lambda: '"exposure"' in server.results[0] and server.people[0]["begun"])
    page.close()
    other = visit("one", says="already begun this study in another browser")
    page = visit("one", says="carry on from where you stopped", context=page.context)
    listen(page, WORDS)
    shows(page, "Thank you")
    page.reload()  # which uploads a second copy
    finish(page, server)
    assert server.runs[0].successful and [each["done"] for each in server.people] == [True]
    visit("one", says="only once", context=page.context)
    other.reload()
    shows(other, "already finished")

    archive = server.export(tmp_path / "results.jrzip")
    (tmp_path / "plain.txt").write_text("\n".join(server.results))
    zipfile.ZipFile(archive).extractall(tmp_path / "unpacked")
    for export in (archive, "plain.txt", "unpacked"):
        trials = analysed(tmp_path / export, **CHANGES).people_trials
        assert trials[["participant", "seed", "correct"]].values.tolist() == [["one", 1, 1]] * 4


def test_a_hanging_upload_and_a_refused_start_leave_a_way_out(server, visit, tmp_path):
    patient, hurried = visit("patient"), visit("hurried")
    server.uploads_pass.clear()
    for page in (patient, hurried):
        listen(page, WORDS)
    for page in (patient, hurried):
        shows(page, "could not be sent")
    server.refuses = {"initData", "end"}
    hurried.reload()
    shows(hurried, "The study could not start")
    with saving(hurried, tmp_path / "data"):
        press(hurried, "Download my answers")
    press(hurried, "Continue")
    finish(hurried, server)

    press(patient, "Try again")
    server.uploads_pass.set()
    shows(patient, "Thank you")
    server.export(tmp_path / "data/results.jrzip")
    results = analysed(tmp_path / "data", **CHANGES)
    seeds = results.people_trials.groupby("participant")["seed"].agg(list).to_dict()
    assert seeds == {"patient": [1] * 4, "hurried": [2] * 4}
    assert results.people_ranking["score"].notna().all()


def test_a_rehearsal_needs_the_batch_channel_and_takes_no_slot(server, visit):
    server.refuses = {"open"}
    page = visit("", says="It needs WebSockets", worker_type="Jatos")
    server.refuses = set()
    press(page, "Try again")
    shows(page, "Taking part")
    listen(page, WORDS)
    finish(page, server)
    assert json.loads(server.results[-1])[0]["participant"] == "rehearsal-0"
    assert server.people == []


def test_each_project_has_its_own_study_and_keeps_it(server, tmp_path):
    ours = server.study["uuid"]
    theirs = built(tmp_path, **CHANGES).with_suffix(".jzip")
    server.import_study(theirs, lab="theirs")
    first = server.study["uuid"]
    (tmp_path / "texts.md").write_text("# consent\nApproved.\n")
    built(tmp_path, **CHANGES | {"experiment": CHANGES["experiment"] | {"texts": "texts.md"}})
    server.import_study(theirs, lab="theirs")
    assert ours != first == server.study["uuid"]
    with pytest.raises(PermissionError):
        server.import_study(theirs, lab="ours")

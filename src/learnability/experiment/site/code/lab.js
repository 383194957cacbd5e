// In a lab: the experimenter's page, which starts each session and lists the earlier ones.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const { report, button } = Screens;
  // Kept by this tab alone, so that a reload goes back to its participant and never to the list.
  const RUNNING = `learnability/${STUDY.name}/running`,
    DECLINED = "declined";

  const canResume = (record) =>
    !(record.complete || record.removed) &&
    record.about.data_source === Session.SOURCE &&
    Session.fitsBuild(record);

  async function run(record) {
    report("");
    $("start").hidden = true;
    $("kept").tBodies[0].replaceChildren();
    sessionStorage.setItem(RUNNING, Records.key(record.about));
    await Records.take(record);
    const resumed = record.rows.length > 0;
    if (!resumed && !(await consents(record))) return;
    const onWelcome = () => $("session").querySelector(".jspsych-content").append(wayBack());
    if ((await Session.run(record, { resumed, onWelcome })) === "complete") {
      Records.download(record);
      debrief(record);
    }
  }

  async function consents(record) {
    const row = await Session.askConsent();
    if (row) record.rows.push(row);
    if (!(await (row ? Records.save : Records.erase)(record))) {
      report(Screens.text("other tab"));
      return false;
    }
    if (!row) {
      sessionStorage.setItem(RUNNING, DECLINED);
      Session.show("declined", wayBack());
    }
    return Boolean(row);
  }

  function debrief(record) {
    const again = button("Experimenter: save the file again", () => Records.download(record));
    Session.show("debriefing", again, wayBack());
  }

  function wayBack() {
    return Object.assign(document.createElement("a"), {
      className: "experimenter",
      href: location.href,
      textContent: "Experimenter: back to the list of participants",
      onclick: () => sessionStorage.removeItem(RUNNING),
    });
  }

  async function enrol() {
    const slot = Number($("slot").value),
      participant = $("participant").value.trim().normalize();
    if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(participant)) {
      return report(
        "A participant id starts with a letter or digit, and holds only those, dots, hyphens and underscores.",
      );
    }
    const record = Session.newRecord(participant, slot),
      replaced = [];
    for (let other; (other = await Records.enrol(record, replaced)); ) {
      const { about } = other;
      if (Records.key(about) === Records.key(record.about)) {
        const advice = canResume(other) ? "If this is the same person, press Resume below. If not, use" : "Use";
        return report(
          `${about.participant} is already here, in slot ${about.slot} (${state(other)}). ${advice} another id.`,
        );
      }
      const where = other.removed || other.rows.length ? "" : ", who has not got past the consent page";
      if (!confirm(`Slot ${slot} was given to ${about.participant}${where}. Use it again?`)) return;
      replaced.push(Records.key(about));
    }
    await run(record);
  }

  function state(record) {
    const { about, complete, removed, rows } = record;
    const notes = [removed ? "removed" : complete ? "complete" : `stopped after screen ${rows.length}`];
    if (about.data_source !== "collected") notes.push(about.data_source);
    if (!Session.fitsBuild(record)) notes.push("from another build");
    notes.push(...Session.lapses(record));
    return notes.join(", ");
  }

  async function forget(record) {
    const who = record.about.participant;
    if (confirm(`Remove ${who}'s answers from this browser? Check first that you have the file.`)) {
      await Records.remove(record);
      await showStart();
    }
  }

  // Another tab may have changed the record since the list was made.
  const withLatest = (record, use) =>
    careful(async () => {
      const latest = await Records.load(Records.key(record.about));
      await (latest?.rows.length && (use !== run || canResume(latest)) ? use(latest) : showStart());
    });

  async function showStart() {
    const records = await Records.all(),
      slots = Object.keys(STUDY.slots).length;
    $("summary").textContent =
      `Study ${STUDY.name}. Enter the next free slot, of the ${slots} on assignment.csv.`;
    $("slot").max = slots;
    $("rehearsal").hidden = Session.SOURCE === "collected";
    $("nobody").hidden = records.length > 0;
    $("kept").hidden = records.length === 0;
    const body = $("kept").tBodies[0];
    body.replaceChildren();
    for (const record of records) {
      const { participant, slot, started } = record.about,
        row = body.insertRow();
      const when = new Date(started).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      for (const text of [participant, slot, when, state(record)]) {
        row.insertCell().textContent = text;
      }
      const actions = { Download: Records.download, Remove: forget };
      if (canResume(record)) actions.Resume = run;
      const cell = row.insertCell();
      for (const [name, use] of record.removed ? [] : Object.entries(actions)) {
        cell.append(button(name, withLatest(record, use)));
      }
    }
    $("start").hidden = false;
  }

  const careful = (work) => (event) => {
    event?.preventDefault();
    work().catch((error) =>
      report(
        `This browser cannot keep answers for this page, so the experiment cannot run. Allow site data, and free some space. (${error?.message})`,
      ),
    );
  };

  $("enrol").onsubmit = careful(enrol);
  $("test-sound").hidden = !(STUDY.sounds || STUDY.speech);
  $("test-sound").onclick = async () => {
    const played = await Session.testSound();
    report(played ? "" : "The sound could not be played. Was the whole folder copied?");
  };
  careful(async () => {
    await Records.open();
    const name = sessionStorage.getItem(RUNNING),
      record = await Records.load(name);
    if (!name) await showStart();
    else if (record?.complete) debrief(record);
    else if (record && canResume(record)) await run(record);
    else Session.show(name === DECLINED ? "declined" : "cannot continue", wayBack());
  })();
})();

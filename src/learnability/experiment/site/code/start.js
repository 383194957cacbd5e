// The experimenter's page, and the running of a session.
"use strict";

(() => {
  const $ = (id) => document.getElementById(id);
  const { report } = Screens;
  const SOURCE = Screens.SPEED > 1 || navigator.webdriver ? "scripted" : "collected";
  // Kept by this tab alone, so that a reload goes back to its participant.
  const RUNNING = `learnability/${STUDY.name}/running`;

  function planOf(slot) {
    const { condition, pair, design } = STUDY.slots[slot];
    return { condition, design, ...STUDY.pairs[pair] };
  }

  const canResume = ({ about, complete }) =>
    !complete && about.data_source === SOURCE && STUDY.slots[about.slot]?.design === about.design;

  async function run(record) {
    const { about, rows } = record;
    const screens = Screens.session(planOf(about.slot), rows);
    if (!Records.hasRoom(screens.length - rows.length)) {
      showStart();
      return report(
        "This browser's storage is full. Download earlier participants' files, then remove them here.",
      );
    }
    report("");
    $("start").hidden = true;
    $("session").hidden = false;
    const resumed = rows.length > 0;
    const earlier = rows.at(-1)?.time_elapsed ?? 0;
    let kept = rows.length,
      first = resumed,
      overtaken = false;

    function keep(row) {
      if (row.task === "resume") return;
      if (row.response === "decline" && row.task === "consent") {
        return jsPsych.abortExperiment(Screens.page("declined"));
      }
      if ((Records.load(Records.key(about))?.rows.length ?? 0) > kept) {
        overtaken = true;
        report("This participant has carried on in another tab. Close this one.");
        return jsPsych.abortExperiment();
      }
      rows.push({
        ...row,
        trial_index: rows.length,
        time_elapsed: earlier + row.time_elapsed,
        resumed: first,
      });
      first = false;
      record.complete = rows.length === screens.length;
      try {
        Records.save(record);
        kept = rows.length;
        sessionStorage.setItem(RUNNING, Records.key(about));
      } catch {
        report(
          "The browser has stopped keeping answers. Carry on, but do not reload or close this page.",
        );
      }
      if (record.complete) Records.download(record);
    }

    const jsPsych = initJsPsych({
      display_element: "session",
      default_iti: STUDY.gap_ms / Screens.SPEED,
      on_data_update: keep,
    });
    // After a reload, browsers play no sound until a click.
    const welcome = Screens.buttons(Screens.page("resume"), ["continue"], { task: "resume" });
    welcome.on_load = () => $("session").querySelector(".jspsych-content").append(wayBack());
    if (resumed) sessionStorage.setItem(RUNNING, Records.key(about));
    await jsPsych.run([...(resumed ? [welcome] : []), ...screens.slice(rows.length)]);
    sessionStorage.removeItem(RUNNING);
    if (record.complete && !overtaken) {
      const last = jsPsych.getDisplayElement();
      last.classList.add("debriefing");
      last.innerHTML = Screens.page("debriefing");
      last.append(button("Experimenter: save the file again", () => Records.download(record)));
      last.append(wayBack());
    }
  }

  function wayBack() {
    return Object.assign(document.createElement("a"), {
      className: "experimenter",
      href: location.href,
      textContent: "Experimenter: back to the list of participants",
      onclick: () => sessionStorage.removeItem(RUNNING),
    });
  }

  function enrol(event) {
    event.preventDefault();
    const slot = Number($("slot").value),
      participant = $("participant").value.trim().normalize();
    if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*$/u.test(participant)) {
      return report(
        "A participant id starts with a letter or digit, and holds only those, dots, hyphens and underscores.",
      );
    }
    const { condition, design } = planOf(slot);
    const started = new Date().toISOString();
    const about = {
      participant,
      slot,
      condition,
      data_source: SOURCE,
      study: STUDY.name,
      design,
      speed: Screens.SPEED,
      started,
    };
    const same = Records.load(Records.key(about));
    if (same) {
      if (same.about.slot === slot && canResume(same)) return run(same);
      return report(
        `${same.about.participant} is already here, in slot ${same.about.slot} (${state(same)}). Use another id.`,
      );
    }
    const taken = Records.all().find(
      ({ about: other }) =>
        other.slot === slot && other.design === design && other.data_source === SOURCE,
    );
    if (taken && !confirm(`Slot ${slot} was given to ${taken.about.participant}. Use it again?`))
      return;
    run({ about, complete: false, rows: [] });
  }

  function button(textContent, onclick) {
    return Object.assign(document.createElement("button"), {
      className: "jspsych-btn",
      textContent,
      onclick,
    });
  }

  function state({ about, complete, rows }) {
    const notes = [complete ? "complete" : `stopped after screen ${rows.length}`];
    if (about.data_source !== "collected") notes.push(about.data_source);
    if (STUDY.slots[about.slot]?.design !== about.design) notes.push("from another build");
    return notes.join(", ");
  }

  function forget(record) {
    if (
      confirm(
        `Remove ${record.about.participant} from this browser? Check first that you have the file.`,
      )
    ) {
      Records.remove(record);
      showStart();
    }
  }

  function showStart() {
    const records = Records.all(),
      slots = Object.keys(STUDY.slots).length;
    $("start").hidden = false;
    $("summary").textContent =
      `Study ${STUDY.name}. Enter the next free slot, of the ${slots} on assignment.csv.`;
    $("slot").max = slots;
    $("rehearsal").hidden = SOURCE === "collected";
    $("nobody").hidden = records.length > 0;
    $("kept").hidden = records.length === 0;
    const body = $("kept").tBodies[0];
    body.replaceChildren();
    for (const record of records) {
      const { participant, slot, started } = record.about,
        row = body.insertRow();
      const latest = () => Records.load(Records.key(record.about)) ?? record;
      const when = new Date(started).toLocaleString([], {
        dateStyle: "medium",
        timeStyle: "short",
      });
      for (const text of [participant, slot, when, state(record)])
        row.insertCell().textContent = text;
      row.insertCell().append(
        button("Download", () => Records.download(latest())),
        button("Remove", () => forget(record)),
        ...(canResume(record) ? [button("Resume", () => run(latest()))] : []),
      );
    }
  }

  $("enrol").onsubmit = enrol;
  $("test-sound").onclick = async () => {
    const played = await Screens.speak("adult", STUDY.pairs[0].language.nouns.lion);
    report(played ? "" : "The sound could not be played. Was the whole folder copied?");
  };
  try {
    const running = Records.load(sessionStorage.getItem(RUNNING));
    if (running && canResume(running)) run(running);
    else showStart();
  } catch (error) {
    report(
      `This browser cannot keep answers for this page, so the experiment cannot run. Allow site data. (${error.message})`,
    );
  }
})();

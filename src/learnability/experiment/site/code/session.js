// Running one participant's screens, in the lab or online.
//
// A screen is a jsPsych trial that makes one row. It may also have:
//   follow   trials that come after its row is kept, and make none
//   remind   trials to show if the session resumes just after it
//   isTimed  if what follows must not wait for the disk
"use strict";

const Session = (() => {
  const { report, text } = Screens;
  const Study = STUDY.kind === "sequences" ? SequenceScreens : VerbScreens;
  const SOURCE = Screens.SPEED > 1 || navigator.webdriver ? "scripted" : "collected";
  const NOTE_EVERY_MS = 500;
  const display = document.getElementById("session");

  function newRecord(participant, slot, more = {}) {
    const { condition, design, seed, heard } = STUDY.slots[slot];
    const about = {
      ...{ participant, slot, condition, data_source: SOURCE, study: STUDY.name, design },
      ...(seed && { seed, heard }),
      ...{ speed: Screens.SPEED, started: new Date().toISOString(), ...more },
    };
    return { about, complete: false, rows: [] };
  }

  const fitsBuild = ({ about }) => STUDY.slots[about.slot]?.design === about.design;

  // Show a page that is not one of the screens, with these elements below it.
  function show(name, ...elements) {
    display.hidden = false;
    display.className = `closing ${name === "debriefing" ? name : ""}`;
    display.innerHTML = Screens.page(name);
    display.append(...elements);
  }

  function newJsPsych() {
    Object.assign(display, { hidden: false, className: "", innerHTML: "" });
    return initJsPsych({
      display_element: "session",
      default_iti: STUDY.gap_ms / Screens.SPEED,
      // Our sounds are inside study.js, so Web Audio can load them even from a file.
      override_safe_mode: true,
      use_webaudio: Boolean(STUDY.sounds && STUDY.keys.length),
    });
  }

  // Give a record's first row, or nothing if the person declines.
  async function askConsent() {
    const jsPsych = newJsPsych();
    await jsPsych.run([Screens.consent()]);
    const [row] = jsPsych.data.get().values();
    return row.response === "agree" ? { ...row, resumed: false, repeats: 0, hidden_ms: 0 } : null;
  }

  // Run a record that this tab has taken, and that has its row of consent.
  // Give "complete", or "overtaken" if another tab now has it. `onBlock` is called after each
  // block of screens, `onProgress` whenever the person gets further, and `onWelcome` on resuming.
  async function run(record, { resumed, onBlock = () => {}, onProgress = () => {}, onWelcome }) {
    const { rows } = record,
      earlier = rows.at(-1).time_elapsed;
    const jsPsych = newJsPsych();
    let ending = "complete",
      noted = 0,
      counted = Screens.hiddenMs();

    // What is known of the screen in hand. It outlasts a reload, and so does its time out of sight.
    function progress() {
      const own = (record.progress ??= { hidden_ms: 0 }),
        before = counted;
      counted = Screens.hiddenMs();
      own.hidden_ms += counted - before;
      return own;
    }

    async function save() {
      progress();
      onProgress();
      try {
        if (await Records.save(record)) return report("", "storage");
        ending = "overtaken";
        jsPsych.abortExperiment();
      } catch {
        report(text("not kept"), "storage");
      }
    }

    function note(values, atOnce = false) {
      Object.assign(progress(), values);
      if (!atOnce && Date.now() - noted < NOTE_EVERY_MS) return;
      noted = Date.now();
      save();
    }

    const screens = Study.session(STUDY.slots[record.about.slot], { rows, jsPsych, progress, note });
    const done = () => rows.length - 1;

    async function keep(row) {
      const repeats = record.repeats ?? 0;
      rows.push({
        ...row,
        trial_index: rows.length,
        time_elapsed: earlier + row.time_elapsed,
        resumed: repeats > 0,
        repeats,
        hidden_ms: Math.round(row.hidden_ms ?? progress().hidden_ms),
      });
      Object.assign(record, { repeats: 0, progress: null, complete: done() === screens.length });
      const next = screens[done()]?.data.task;
      await save();
      if (ending === "overtaken") return;
      if (row.task === "exposure" || ["instructions", "break", "question"].includes(next)) onBlock();
    }

    // The next screen waits until this one's row is on the disk.
    const kept = ({ follow = [], remind, isTimed, ...screen }) => [
      {
        ...screen,
        async on_finish(row) {
          if (ending === "overtaken") return;
          screen.on_finish(row);
          const saved = keep(row);
          if (!isTimed) await saved;
        },
      },
      ...follow,
    ];

    // After a reload, browsers play no sound until a click.
    const welcome = {
      ...Screens.buttons(Screens.page("resume"), ["continue"], { task: "resume" }),
      on_load: onWelcome,
      async on_finish() {
        record.repeats = (record.repeats ?? 0) + 1;
        counted = Screens.hiddenMs();
        await save();
      },
    };
    try {
      await Study.load?.(jsPsych);
    } catch {
      show("not loaded", Screens.button(text("try again"), () => location.reload()));
      return "not loaded";
    }
    const opening = resumed ? [welcome, ...(screens[done() - 1]?.remind ?? [])] : [];
    await jsPsych.run([...opening, ...screens.slice(done()).flatMap(kept)]);
    if (ending === "overtaken") report(text("other tab"));
    return ending;
  }

  // What the experimenter should know of how someone met the language. The analysis says the same.
  function lapses({ rows }) {
    const exposure = rows.filter((row) => ["exposure", "vocabulary", "training", "guess", "reaction_time"].includes(row.task));
    const sum = (size) => exposure.reduce((total, row) => total + size(row), 0);
    const unheard = (row) => (row.speech_played === false ? (row.words ?? 1) - (row.words_heard ?? 0) : 0);
    const percent = Math.ceil((100 * sum(unheard)) / sum((row) => row.words ?? 1));
    const seconds = Math.floor(sum((row) => row.hidden_ms ?? 0) / 1000);
    const tests = rows.filter((row) => row.test && row.speech_played === false).length;
    return [
      percent && `did not hear ${percent}% of the exposure`,
      tests && `test trials not heard: ${tests}`,
      seconds && `tab hidden for ${seconds} s`,
      sum((row) => (row.repeats ?? 0) + (row.replays ?? 0)) && "exposure interrupted",
    ].filter(Boolean);
  }

  return { SOURCE, newRecord, fitsBuild, show, askConsent, run, lapses, testSound: Study.testSound };
})();

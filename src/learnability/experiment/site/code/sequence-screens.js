// The screens of a study of sequences: exposure in phases, each followed by any tests.
"use strict";

const SequenceScreens = (() => {
  const { SPEED, escape, text, label, sentence, prompt, page, report } = Screens;
  const { buttons, answers, after, instructions, lasting } = Screens;
  const { isSpoken, places, place } = Words;
  const isWritten = STUDY.exposure === "written";
  const RIGHT_MS = 1200;
  const played = (all) => (isSpoken ? { speech_played: all } : {});

  // The participant starts the tones, as often as they like. Only the right number lets them go on.
  function soundCheck(count) {
    const numbers = ["1", "2", "3", "4", "5"];
    const screen = answers(page("sound check"), numbers, { task: "sound_check" }, numbers);
    let attempts = 1,
      plays = 0;

    function on_load() {
      const choices = [...document.querySelectorAll("#session button")];
      const allow = (may) => choices.forEach((choice) => (choice.disabled = !may));
      const play = Screens.button(text("play tones"), async () => {
        play.disabled = true;
        allow(false);
        plays += 1;
        const heard = await Sound.play(Sound.tones(count));
        report(heard ? "" : text("no sound"), "sound");
        allow(heard);
        play.disabled = false;
      });
      function check(event) {
        if (!choices.includes(event.target) || event.target.textContent === `${count}`) return;
        event.stopPropagation();
        attempts += 1;
        report(text("sound check again"), "sound");
        allow(false);
      }
      allow(false);
      choices[0].parentElement.addEventListener("click", check, true);
      choices[0].parentElement.before(play);
      play.classList.add("primary");
    }

    const right = `<p class="feedback correct" dir="auto">${label("sound check right")}</p>`;
    return {
      ...screen,
      on_load,
      on_finish(row) {
        screen.on_finish(row);
        Object.assign(row, { attempts, plays, speech_played: true });
      },
      post_trial_gap: 0,
      follow: [{ ...buttons(right, [], { task: "feedback" }), trial_duration: RIGHT_MS / SPEED }],
    };
  }

  // After a reload or a failure it carries on where it stopped: at the start of that string, or
  // at that word in an unbroken stream.
  function exposure({ phase, block, words }, { progress, note }) {
    const data = { task: "exposure", phase, block, words: words.length };
    const isUnbroken = !words.includes(-1);
    async function present() {
      const { words_heard: heard = 0, words_repeated: repeated = 0 } = progress();
      const start = isUnbroken || heard === words.length ? heard : words.slice(0, heard).lastIndexOf(-1) + 1;
      note({ words_heard: heard, words_repeated: repeated + heard - start });
      const reach = (count) => note({ words_heard: Math.max(heard, start + count) });
      const rest = words.slice(start);
      const all = !rest.length || (await Words.present(rest, reach, isUnbroken && STUDY.fades));
      if (all) note({ words_heard: words.length }, true);
      // Time out of sight in the rest that follows does not count.
      const { words_heard, words_repeated, hidden_ms } = progress();
      return { ...played(all), words_heard, words_repeated, hidden_ms, hidden: hidden_ms > 0 };
    }
    return after(present, buttons(isSpoken ? prompt("listening") : place(), ["continue"], data));
  }

  // The buttons' names and labels, from left to right.
  function choices(trial, yesFirst) {
    if (STUDY.question === "rating") {
      const numbers = Array.from({ length: STUDY.points }, (_, n) => `${n + 1}`);
      return [numbers, numbers];
    }
    if (STUDY.question === "yes_no") {
      const turn = (pair) => (yesFirst ? pair : pair.reverse());
      return [turn(["grammatical", "ungrammatical"]), turn(["yes", "no"].map(label))];
    }
    const names = trial.target_first ? ["target", "foil"] : ["foil", "target"];
    const isShown = isWritten && trial.target;
    return [names, isShown ? names.map((n) => escape(trial[n])) : ["first", "second"].map(label)];
  }

  function test(trial, yesFirst) {
    const [names, labels] = choices(trial, yesFirst);
    if ("press" in trial) {
      const ask = prompt("attention check") + `<p class="sentence">${labels[trial.press]}</p>`;
      const screen = answers(ask, names, { task: "attention" }, labels);
      return { ...screen, on_finish: (row) => (row.correct = row.response === trial.press) };
    }
    const task = STUDY.question === "yes_no" ? "grammar" : STUDY.question;
    const data = { task, ...trial, ...(task === "rating" && { points: STUDY.points }) };
    const strings = trial.target ? names.map((name) => trial[name]) : [trial.string];
    const written = trial.target ? "" : sentence(trial.string);
    const shown = isWritten ? written : isSpoken ? "" : place();
    const screen = answers(shown + prompt(`${STUDY.question} prompt`), names, data, labels);
    const words = strings.flatMap((string) => [-1, ...places(string)]);
    return isWritten ? screen : after(async () => played(await Words.present(words)), screen);
  }

  function exposureAndTests({ parts, yes_first }, session) {
    return parts.flatMap(({ blocks, trials }) => [
      instructions(
        `${STUDY.exposure} instructions`,
        lasting(Words.total(blocks.flatMap((block) => block.words))),
      ),
      ...blocks.map((block) => exposure(block, session)),
      ...(trials.length ? [instructions(`${STUDY.question} instructions`)] : []),
      ...trials.map((trial) => test(trial, yes_first)),
    ]);
  }

  // Every screen after consent.
  const session = (slot, session) => [
    ...(isSpoken ? slot.tones.map(soundCheck) : []),
    ...(STUDY.keys.length ? KeyScreens.session : exposureAndTests)(slot, session),
    Screens.comments(),
  ];

  const load = (jsPsych) => Promise.all([Words.load(), STUDY.keys.length && KeyScreens.load(jsPsych)]);
  const testSound = () => Sound.play(Sound.tones(2));

  return { session, load, testSound };
})();

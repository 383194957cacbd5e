// Exposure with a key press for each word: a reaction time to it, or a guess at it.
// jsPsych's keyboard plugins present the word, and time the answer.
"use strict";

const KeyScreens = (() => {
  const { SPEED, escape, label, filled, page, lasting } = Screens;
  const { isSpoken, html, place } = Words;
  const USUAL_ANSWER_MS = 700;
  const KEY_NAMES = { " ": "␣", arrowleft: "←", arrowright: "→", arrowup: "↑", arrowdown: "↓" };
  const isGuess = STUDY.question === "guess";
  const keys = STUDY.keys ?? [];
  const wordOf = new Map(keys.map(([word, key]) => [key, word]));
  const cell = ([word, key]) =>
    `<li><span dir="auto">${html(STUDY.words.indexOf(word))}</span>
     <kbd>${escape(KEY_NAMES[key] ?? key.toUpperCase())}</kbd></li>`;
  const legend = `<ul class="legend">${keys.map(cell).join("")}</ul>`;

  // Every screen has the same parts, so that nothing moves but what changes.
  const view = (middle = "", message = "") => `${place(middle)}<p class="verdict">${message}</p>${legend}`;
  const verdict = (name) => `<span class="feedback ${name}">${label(`key ${name}`)}</span>`;
  const common = { post_trial_gap: 0, save_trial_parameters: { stimulus: false } };

  const silent = (stimulus, ms) => ({
    ...common,
    type: jsPsychHtmlKeyboardResponse,
    stimulus,
    ...(ms !== undefined && { choices: "NO_KEYS", trial_duration: ms / SPEED }),
  });

  // The word, until a key is pressed or else for `ms`.
  function presenting(word, message = () => "", ms = undefined) {
    if (!isSpoken) return silent(() => view(html(word), message()), ms);
    return {
      ...silent(Sound.address(word), ms && Math.max(ms, STUDY.durations[word])),
      type: jsPsychAudioKeyboardResponse,
      prompt: () => view("♪", message()),
    };
  }

  // One word's screen, with what follows the answer. `pauses` come before the next word.
  function trial(word, data, pauses, session) {
    const guesses = data.task === "guess",
      tells = STUDY.feedback || data.task === "practice";
    const wasRight = () => session.rows.at(-1).correct;
    const told = () => (tells ? verdict(wasRight() ? "correct" : "incorrect") : "");
    const gapMs = STUDY.gap_ms + pauses * STUDY.pause_ms;
    const gap = gapMs ? [silent(view(), gapMs)] : [];
    const mistake = {
      timeline: [silent(() => view(html(word), told()), STUDY.feedback_ms)],
      conditional_function: () => tells && !wasRight(),
    };
    return {
      ...(guesses ? silent(view("?", label("guess prompt"))) : presenting(word)),
      css_classes: ["asking"],
      choices: [...wordOf.keys()],
      data: { ...data, word: STUDY.words[word] },
      on_finish(row) {
        row.key = row.response?.toLowerCase();
        row.response = wordOf.get(row.key);
        row.correct = row.response === row.word;
        if (!isSpoken) return;
        row.speech_played = session.jsPsych.pluginAPI.audioContext().state === "running";
        Screens.report(row.speech_played ? "" : Screens.text("no sound"), "sound");
      },
      isTimed: true,
      follow: [guesses ? presenting(word, told, STUDY.feedback_ms) : mistake, ...gap],
      // A guess is kept before its word is shown, so a reload may have come between the two.
      remind: [onKeys(), ...(guesses ? [presenting(word, undefined, STUDY.feedback_ms), ...gap] : [moment])],
    };
  }

  // A busy computer can take seconds to start its sound, and the first words would go unheard.
  let soundContext;
  async function soundStarted() {
    for (let polls = 0; soundContext && soundContext().state !== "running" && polls < 60; polls++) {
      await Screens.wait(100);
    }
  }

  // The space bar goes on, so that fingers are on the keys when the first word comes.
  const onKeys = (content = () => "") => ({
    ...silent(() => content() + Screens.hint("space to start") + legend),
    choices: [" "],
    on_finish: soundStarted,
  });
  const moment = { ...silent(view(), 1000), on_finish: soundStarted };
  const ready = (content, data) => ({
    ...onKeys(content),
    data,
    css_classes: [data.task],
    on_finish: (row) => (row.response = "continue"),
    follow: [moment],
  });

  function rest(done, blocks, { rows }) {
    function score() {
      const { phase, block } = rows.at(-1);
      const own = rows.filter((row) => row.phase === phase && row.block === block);
      const percent = Math.round((100 * own.filter((row) => row.correct).length) / own.length);
      return filled("score", percent);
    }
    const content = () => page("break") + filled("blocks left", blocks - done) + (STUDY.feedback ? score() : "");
    return ready(content, { task: "break" });
  }

  function session({ parts, practice }, session) {
    const blocks = parts.flatMap((part) => part.blocks),
      name = `${STUDY.question} instructions`;
    const count = blocks.flatMap((block) => block.words).filter((word) => word >= 0).length;
    const ms = count * (USUAL_ANSWER_MS + STUDY.gap_ms + (isGuess ? STUDY.feedback_ms : 0));
    const start = (name, more = "") => ready(() => page(name) + more, { task: "instructions", page: name });
    const screens = practice.length ? [start("practice instructions")] : [];
    screens.push(...practice.map((word) => trial(word, { task: "practice" }, 0, session)));
    screens.push(start(name, lasting(ms)));
    let number = 0,
      previous = 0;
    for (const [done, { phase, block, words }] of blocks.entries()) {
      if (done) screens.push(rest(done, blocks.length, session));
      for (const [n, word] of words.entries()) {
        if (word >= 0) {
          const data = { task: STUDY.question, trial: ++number, phase, block, after_pause: previous < 0 };
          screens.push(trial(word, data, words[n + 1] < 0 ? 1 : 0, session));
        }
        previous = word;
      }
    }
    return screens;
  }

  // jsPsych has a sound context of its own, which must also be started within a key press.
  async function load(jsPsych) {
    if (!isSpoken) return;
    soundContext = () => jsPsych.pluginAPI.audioContext();
    document.addEventListener("keydown", soundContext, true);
    await Promise.all(STUDY.words.map((_, word) => jsPsych.pluginAPI.getAudioPlayer(Sound.address(word))));
    // The sounds now play through Web Audio. Its clock moves in steps of the device's buffer, which
    // can be hundreds of milliseconds, so the plugin is to time answers by the page's clock.
    jsPsych.pluginAPI.useWebaudio = false;
  }

  return { session, load };
})();

// The jsPsych trials of one session, in the order of Hsu & Griffiths (2009, section 4.3).
// Each screen makes one row of data, so the number of rows says where to carry on.
"use strict";

const Screens = (() => {
  const SPEED = Math.max(1, Number(new URLSearchParams(location.search).get("speed")) || 1);
  const FASTEST_AUDIO = 16,
    LONGEST_SPEECH_MS = 20000;
  const JUDGMENTS = ["grammatical", "ungrammatical"];

  // jsPsych takes HTML, so everything that a lab wrote goes through `escape`.
  const escape = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const label = (name) => escape(STUDY.texts[name].join(" "));
  const sentence = (words) => `<p class="sentence" dir="auto">${escape(words)}</p>`;
  const prompt = (name) => `<p class="prompt">${label(name)}</p>`;
  const figure = (picture, caption) =>
    `<figure><img src="pictures/${picture}.svg" alt=""><figcaption>${caption}</figcaption></figure>`;
  const speakerFigure = (speaker) => figure(speaker, label(speaker));

  // A section's paragraphs. Where there are several, the first is the heading.
  function page(name) {
    const paragraphs = STUDY.texts[name].map(escape);
    const heading = paragraphs.length > 1 ? `<h1>${paragraphs.shift()}</h1>` : "";
    const body = paragraphs.map((text) => `<p>${text}</p>`).join("");
    return `<div class="page" dir="auto">${heading}${body}</div>`;
  }

  function stage(trial, speaker) {
    const scene = Scenes.draw(trial);
    const beside = speaker ? `${speakerFigure(speaker)}${scene}<div class="balance"></div>` : scene;
    return `<div class="stage">${beside}</div>`;
  }

  // Play the clips of some words in turn, and say whether all were played.
  // A rehearsal that is faster than audio can go only starts each clip.
  async function speak(speaker, words) {
    for (const file of STUDY.speech[speaker][words]) {
      const audio = new Audio(file);
      audio.playbackRate = Math.min(SPEED, FASTEST_AUDIO);
      const played = await new Promise((finish) => {
        audio.onended = () => finish(true);
        audio.onerror = () => finish(false);
        audio.play().then(() => SPEED > FASTEST_AUDIO && finish(true), audio.onerror);
        setTimeout(finish, LONGEST_SPEECH_MS, false);
      });
      audio.removeAttribute("src");
      audio.load();
      if (!played) return false;
    }
    return true;
  }

  // A screen of buttons. Their labels can be edited, so the data hold their fixed names.
  function buttons(stimulus, names, data) {
    return {
      type: jsPsychHtmlButtonResponse,
      stimulus,
      choices: names.map(label),
      data,
      css_classes: [data.task],
      save_trial_parameters: { stimulus: false },
      on_finish: (row) => (row.response = names[row.response] ?? null),
    };
  }

  const instructions = (name, more = "") =>
    buttons(page(name) + more, ["continue"], { task: "instructions", page: name });

  // A scene with speech. Its buttons wait until both have ended, in either condition.
  function watched(screen, trial, speaker, words) {
    const seen = {};
    return {
      ...screen,
      async on_load() {
        const start = performance.now();
        const choices = [...document.querySelectorAll("#session button")];
        for (const button of choices) button.disabled = true;
        const scene = Scenes.play(trial, STUDY.scene_ms / SPEED / (trial.animal ? 2 : 1));
        [seen.speech_played] = await Promise.all([speak(speaker, words), scene]);
        seen.ready_ms = Math.round(performance.now() - start);
        if (!seen.speech_played) {
          report("The speech could not be played. Please call the experimenter.");
        }
        for (const button of choices) button.disabled = false;
        if (choices.length === 1) choices[0].focus();
      },
      on_finish(row) {
        screen.on_finish(row);
        Object.assign(row, seen);
      },
    };
  }

  function vocabulary(trial) {
    const data = { task: "vocabulary", ...trial };
    const screen = buttons(stage(trial) + sentence(trial.word), ["continue"], data);
    return watched(screen, trial, "adult", trial.word);
  }

  function listening(trial) {
    const speaker = trial.grammatical ? "adult" : "child";
    const data = { task: "training", ...trial, speaker };
    const screen = buttons(stage(trial, speaker) + sentence(trial.sentence), ["continue"], data);
    return watched(screen, trial, speaker, trial.sentence);
  }

  // One voice says every sentence here, since a second would give the answer away.
  function judgingWithFeedback(trial, rows) {
    const shown = stage(trial) + sentence(trial.sentence);
    const truth = trial.grammatical ? "grammatical" : "ungrammatical";
    const data = { task: "training", ...trial, speaker: "adult" };
    const judgment = buttons(shown + prompt("judgment prompt"), JUDGMENTS, data);
    const verdict = () => (rows.at(-1).response === truth ? "correct" : "incorrect");
    const message = () =>
      `${shown}<p class="feedback ${verdict()}">${label(verdict())} ${label(`was ${truth}`)}</p>`;
    const feedback = {
      ...buttons(message, [], { task: "feedback", correct: () => verdict() === "correct" }),
      css_classes: ["training"],
      trial_duration: STUDY.feedback_ms / SPEED,
      on_load: () => Scenes.play(trial, 0),
    };
    return [{ ...watched(judgment, trial, "adult", trial.sentence), post_trial_gap: 0 }, feedback];
  }

  const grammar = (trial) =>
    buttons(sentence(trial.sentence) + prompt("judgment prompt"), JUDGMENTS, {
      task: "grammar",
      ...trial,
    });

  function typing(preamble, html, data) {
    return {
      type: jsPsychSurveyHtmlForm,
      preamble,
      html,
      data,
      css_classes: [data.task],
      button_label: label("continue"),
      autofocus: "answer",
      on_finish: (row) => (row.response = row.response.answer),
    };
  }

  function production(trial, language) {
    const animals = Object.entries(language.nouns).map(([animal, word]) =>
      figure(animal, escape(word)),
    );
    const word_orders = Object.fromEntries(
      Object.entries(language.word_orders).map((pair) => pair.reverse()),
    );
    const screen = typing(
      sentence(trial.verb_word) + stage(trial) + prompt("production prompt"),
      `<input id="answer" name="answer" required pattern=".*\\S.*" maxlength="200" dir="auto"
         spellcheck="false" autocapitalize="off" aria-label="${label("production prompt")}">
       <div class="animals">${animals.join("")}</div>`,
      { task: "production", ...trial, word_orders },
    );
    return { ...screen, on_load: () => Scenes.play(trial, STUDY.scene_ms, Infinity) };
  }

  function questions(condition) {
    const ask = (question, text) =>
      buttons(page(text), ["yes", "no", "unsure"], { task: "question", question });
    const box = `<textarea id="answer" name="answer" rows="5" maxlength="5000" dir="auto"
      aria-label="${label("comments question")}"></textarea>`;
    return [
      ask("alternation", "alternation question"),
      ...(condition === "generative" ? [ask("ignored_child", "child question")] : []),
      typing(page("comments question"), box, { task: "question", question: "comments" }),
    ];
  }

  // Every screen that makes a row. `rows` are the answers so far, which feedback looks at.
  function session({ condition, language, trials }, rows) {
    const generative = condition === "generative";
    const speakers = `<div class="speakers">${["adult", "child"].map(speakerFigure).join("")}</div>`;
    return [
      buttons(page("consent"), ["agree", "decline"], { task: "consent" }),
      instructions("vocabulary instructions"),
      ...trials.vocabulary.map(vocabulary),
      instructions(`${condition} instructions`, generative ? speakers : ""),
      ...trials.training.flatMap((trial) =>
        generative ? listening(trial) : judgingWithFeedback(trial, rows),
      ),
      instructions("grammar instructions"),
      ...trials.grammar.map(grammar),
      instructions("production instructions"),
      ...trials.production.map((trial) => production(trial, language)),
      ...questions(condition),
    ];
  }

  function report(problem) {
    Object.assign(document.getElementById("problem"), { textContent: problem, hidden: !problem });
  }

  return { SPEED, session, buttons, page, speak, report };
})();

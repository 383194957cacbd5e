// The screens of a study of verbs, in the order of Hsu & Griffiths (2009, section 4.3).
"use strict";

const VerbScreens = (() => {
  const { SPEED, escape, label, sentence, prompt, page } = Screens;
  const { buttons, answers, after, instructions, typing, hint, lasting } = Screens;
  const USUAL_ANSWER_MS = 1000;
  const JUDGMENTS = ["grammatical", "ungrammatical"];

  const figure = (picture, caption) =>
    `<figure><img src="pictures/${picture}.svg" alt=""><figcaption>${caption}</figcaption></figure>`;
  const speakerFigure = (speaker) => figure(speaker, label(speaker));

  function stage(trial, speaker) {
    const scene = Scenes.draw(trial);
    const beside = speaker ? `${speakerFigure(speaker)}${scene}<div class="balance"></div>` : scene;
    return `<div class="stage">${beside}</div>`;
  }

  const speak = (speaker, words) => Sound.playFiles(STUDY.speech[speaker][words]);

  // A scene with speech. Its buttons wait until both have ended, in either condition.
  const watched = (screen, trial, speaker, words) =>
    after(async () => {
      const scene = Scenes.play(trial, STUDY.scene_ms / SPEED / (trial.animal ? 2 : 1));
      const [speech_played] = await Promise.all([speak(speaker, words), scene]);
      return { speech_played };
    }, { prompt: hint("continue key"), ...screen });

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
    const judgment = answers(shown + prompt("judgment prompt"), JUDGMENTS, data);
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
    answers(sentence(trial.sentence) + prompt("judgment prompt"), JUDGMENTS, {
      task: "grammar",
      ...trial,
    });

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
    return [
      ask("alternation", "alternation question"),
      ...(condition === "generative" ? [ask("ignored_child", "child question")] : []),
      Screens.comments(),
    ];
  }

  // Every screen after consent. `rows` are the answers so far, which feedback looks at.
  function session({ condition, pair }, { rows }) {
    const { language, trials } = STUDY.pairs[pair];
    const generative = condition === "generative";
    const speakers = `<div class="speakers">${["adult", "child"].map(speakerFigure).join("")}</div>`;
    const trialMs = STUDY.scene_ms + USUAL_ANSWER_MS + STUDY.gap_ms + (generative ? 0 : STUDY.feedback_ms);
    return [
      instructions("vocabulary instructions"),
      ...trials.vocabulary.map(vocabulary),
      instructions(`${condition} instructions`, lasting(trials.training.length * trialMs) + (generative ? speakers : "")),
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

  const testSound = () => speak("adult", STUDY.pairs[0].language.nouns.lion);

  return { session, testSound };
})();

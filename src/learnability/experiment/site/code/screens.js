// The jsPsych trials that both kinds of study use, and the keyboard and mouse in all of them.
// Each screen makes one row of data, so the number of rows says where to carry on.
"use strict";

const Screens = (() => {
  const SPEED = Math.max(1, Number(new URLSearchParams(location.search).get("speed")) || 1);
  const DOUBLE_CLICK_MS = 600;
  const all = (selector) => [...document.querySelectorAll(selector)];

  // jsPsych takes HTML, so everything that a lab wrote goes through `escape`.
  const escape = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const text = (name) => STUDY.texts[name].join("\n");
  const label = (name) => escape(text(name));
  const sentence = (words) => `<p class="sentence" dir="auto">${escape(words)}</p>`;
  const prompt = (name) => `<p class="prompt" dir="auto">${label(name)}</p>`;

  const filled = (name, number) =>
    `<p class="prompt" dir="auto">${label(name).replaceAll("{n}", number)}</p>`;
  const hint = (name) => `<p class="keys" dir="auto">${label(name)}</p>`;
  const wait = (ms) => new Promise((finish) => setTimeout(finish, ms));

  const lasting = (ms) =>
    ms < 100000
      ? filled("lasts seconds", Math.max(5, 5 * Math.round(ms / 5000)))
      : filled("lasts minutes", Math.round(ms / 60000));

  // How long the tab has been out of sight since the page was loaded.
  let hiddenBefore = 0,
    hiddenSince = document.hidden ? performance.now() : null;
  const hiddenMs = () => hiddenBefore + (hiddenSince === null ? 0 : performance.now() - hiddenSince);
  document.addEventListener("visibilitychange", () => {
    hiddenBefore = hiddenMs();
    hiddenSince = document.hidden ? performance.now() : null;
  });
  const inSight = () =>
    new Promise((finish) => document.addEventListener("visibilitychange", finish, { once: true }));

  // A section's paragraphs. Where there are several, the first is the heading.
  function page(name) {
    const paragraphs = STUDY.texts[name].map(escape);
    const heading = paragraphs.length > 1 ? `<h1>${paragraphs.shift()}</h1>` : "";
    const body = paragraphs.map((text) => `<p>${text}</p>`).join("");
    return `<div class="page" dir="auto">${heading}${body}</div>`;
  }

  // A screen of buttons. Their labels can be edited, so the data hold their fixed names.
  function buttons(stimulus, names, data, labels = names.map(label)) {
    return {
      type: jsPsychHtmlButtonResponse,
      stimulus,
      choices: labels,
      data,
      css_classes: [data.task],
      save_trial_parameters: { stimulus: false },
      on_finish: (row) => (row.response = names[row.response] ?? null),
    };
  }

  // The same, with a key for each button: F and J for two, and otherwise their numbers.
  function answers(...screen) {
    const made = buttons(...screen);
    const keys = made.choices.length === 2 ? ["F", "J"] : made.choices.map((_, n) => n + 1);
    made.button_html = (choice, n) =>
      `<button class="jspsych-btn" aria-keyshortcuts="${keys[n]}">${choice}</button>`;
    made.prompt = hint(keys.length === 2 ? "keys" : "number keys");
    return made;
  }

  // Wait until one of these buttons is pressed, and give its name.
  function ask(...names) {
    const row = Object.assign(document.createElement("div"), { className: "ask" });
    document.querySelector("#session .jspsych-content").append(row);
    return new Promise((finish) => {
      row.append(...names.map((name) => button(text(name), () => finish(name))));
      row.firstChild.focus();
    }).finally(() => row.remove());
  }

  // A screen whose buttons wait for `present`. What that gives is added to the row. If its sound
  // fails, it is offered again. Only after a second failure may the participant go on without it.
  function after(present, screen) {
    let seen;
    return {
      ...screen,
      async on_load() {
        const start = performance.now(),
          choices = all("#session button");
        for (const button of choices) button.disabled = true;
        let replays = 0;
        for (seen = await present(); seen.speech_played === false; seen = await present()) {
          report(text("no sound"), "sound");
          const chosen = await ask("play again", ...(replays ? ["go on without sound"] : []));
          report("", "sound");
          if (chosen !== "play again") break;
          replays += 1;
        }
        seen = { ...seen, replays, ready_ms: Math.round(performance.now() - start) };
        for (const button of choices) button.disabled = false;
        if (choices.length === 1) choices[0].focus();
      },
      on_finish(row) {
        screen.on_finish(row);
        Object.assign(row, seen);
      },
    };
  }

  const consent = () => buttons(page("consent"), ["agree", "decline"], { task: "consent" });

  const instructions = (name, more = "") =>
    buttons(page(name) + more, ["continue"], { task: "instructions", page: name });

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

  function comments() {
    const box = `<textarea id="answer" name="answer" rows="5" maxlength="5000" dir="auto"
      aria-label="${label("comments question")}"></textarea>`;
    return typing(page("comments question"), box, { task: "question", question: "comments" });
  }

  // A problem of one kind is cleared without hiding another.
  const problems = {};
  function report(problem, kind = "other") {
    problems[kind] = problem;
    const textContent = Object.values(problems).filter(Boolean).join(" ");
    Object.assign(document.getElementById("problem"), { textContent, hidden: !textContent });
  }

  const button = (textContent, onclick) =>
    Object.assign(document.createElement("button"), {
      className: "jspsych-btn",
      textContent,
      onclick,
    });

  // The second half of a double click must not answer the next screen.
  let lastClick = 0;
  function guardClick(event) {
    const isRebound = event.detail > 1 && event.timeStamp - lastClick < DOUBLE_CLICK_MS;
    if (isRebound && event.target.closest("#session .jspsych-btn")) {
      event.stopPropagation();
      event.preventDefault();
    } else lastClick = event.timeStamp;
  }

  function onKey(event) {
    if (document.getElementById("session").hidden) return;
    const stops = all("#session :is(a, button, input, textarea):not(:disabled)");
    if (event.key === "Tab") {
      const place = stops.indexOf(document.activeElement);
      stops.at(event.shiftKey ? Math.max(place, 0) - 1 : (place + 1) % stops.length)?.focus();
      return event.preventDefault(); // it would leave the page
    }
    if (event.repeat && !event.target.matches("input, textarea")) return event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // By its place on the keyboard too, for layouts that have no Latin letters.
    const names = [event.key.toUpperCase(), event.code.replace(/^(Key|Digit|Numpad)/, "")];
    stops.find((stop) => names.includes(stop.getAttribute("aria-keyshortcuts")))?.click();
  }

  document.addEventListener("click", guardClick, true);
  document.addEventListener("keydown", onKey);

  return {
    ...{ SPEED, escape, text, label, sentence, prompt, page, report, button },
    ...{ filled, hint, wait, lasting, hiddenMs, inSight },
    ...{ buttons, answers, after, consent, instructions, typing, comments },
  };
})();

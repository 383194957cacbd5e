// Presenting the words of a study of sequences: spoken, written or as pictures.
// A word is its place in the study's list, and -1 is a pause.
"use strict";

const Words = (() => {
  const { SPEED, escape, wait } = Screens;
  const SHOWN_SHARE = 0.85; // the rest is blank, so that a word shown twice is seen twice
  const isSpoken = STUDY.exposure === "spoken";
  const places = (string) => string.split(" ").map((word) => STUDY.words.indexOf(word));
  const duration = (word) => (word < 0 ? STUDY.pause_ms : STUDY.durations[word]);
  const total = (words) => words.reduce((sum, word) => sum + duration(word), 0);

  const html = (word) =>
    STUDY.pictures ? `<img src="${STUDY.pictures[word]}" alt="">` : escape(STUDY.words[word]);
  const place = (content = "") => `<p class="sentence word" dir="auto">${content}</p>`;

  document.body.classList.toggle("pictured", Boolean(STUDY.pictures));

  // The pictures are kept here, so that none has to be fetched when it is due.
  const pictures = (STUDY.pictures ?? []).map((src) => Object.assign(new Image(), { src }));
  const load = () => Promise.all(pictures.map((picture) => picture.decode()));

  // Each word's time is counted from the start, so that delays do not add up. The words wait while
  // the tab is hidden, and are never hurried to make up for a stall.
  async function show(words, onProgress) {
    const shown = document.querySelector(".word");
    let due = performance.now();
    async function hold(ms) {
      const now = performance.now();
      due = (now - due > ms / 2 ? now : due) + ms / SPEED;
      if (due > now) await wait(due - now);
    }
    for (let n = 0; n < words.length; ) {
      if (document.hidden) await Screens.inSight();
      const word = words[n],
        ms = duration(word);
      const blank = STUDY.word_gap_ms || (1 - SHOWN_SHARE) * ms;
      if (word >= 0) shown.replaceChildren(pictures[word] ?? STUDY.words[word]);
      await hold(word < 0 ? ms : ms - blank);
      shown.replaceChildren();
      if (document.hidden) continue;
      if (word >= 0) await hold(blank);
      onProgress(++n);
    }
    return true;
  }

  function say(words, onProgress, fades) {
    let done = 0,
      doneMs = 0;
    return Sound.play(Sound.render(words, fades), (ms) => {
      while (done < words.length && doneMs + duration(words[done]) <= ms) {
        doneMs += duration(words[done++]);
      }
      onProgress(done);
    });
  }

  // Say whether all were presented. `onProgress` is told how many have been.
  const present = (words, onProgress = () => {}, fades = false) =>
    (isSpoken ? say : show)(words, onProgress, fades);

  return { isSpoken, places, total, html, place, load, present };
})();

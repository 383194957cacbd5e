// All sound. A stream's words are joined sample by sample into one buffer and played once, since
// playing them in turn would leave gaps that depend on the computer.
"use strict";

const Sound = (() => {
  const { SPEED, wait } = Screens;
  const FADE_SECONDS = 2,
    LEVEL = 0.15;
  const POLL_MS = 100,
    POLLS_WITHOUT_SOUND = 40;
  const FASTEST_FILE = 16,
    LONGEST_FILE_MS = 20000;
  const clips = new Map();
  // Safari lets only an element that was started in a click play later, so all files use this one.
  const player = new Audio();
  let context;

  // Browsers start sound only within a click or a key press.
  function wake() {
    if (STUDY.speech && !player.src) player.load();
    if (!STUDY.sounds) return;
    // At the stream's own rate, since some browsers resample a buffer crudely.
    if (!context || context.state === "closed") context = new AudioContext({ sampleRate: STUDY.rate });
    context.resume();
  }
  function onGesture() {
    try {
      wake();
    } catch {
      // `play` meets the same fault, and reports it.
    }
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, onGesture, true);

  // Each word is a WAV file of 32-bit samples, in which the channels take turns.
  function clip(word) {
    if (!clips.has(word)) {
      const file = atob(STUDY.sounds[word]);
      const bytes = Uint8Array.from(file.slice(file.indexOf("data") + 8), (c) => c.charCodeAt(0));
      clips.set(word, new Float32Array(bytes.buffer));
    }
    return clips.get(word);
  }

  const address = (word) => `data:audio/wav;base64,${STUDY.sounds[word]}`;
  const frames = (ms) => Math.round((ms * STUDY.rate) / 1000);
  const empty = (length) =>
    new AudioBuffer({ length, sampleRate: STUDY.rate, numberOfChannels: STUDY.channels });

  // `words` are places in the study's list, and -1 is a pause. An unbroken stream fades in and
  // out, so that its ends do not show where a string starts.
  function render(words, fades = false) {
    const { channels } = STUDY;
    const length = (word) =>
      word < 0 ? frames(STUDY.pause_ms) : clip(word).length / channels + frames(STUDY.word_gap_ms);
    const buffer = empty(words.reduce((total, word) => total + length(word), 0));
    const fade = fades ? Math.min(FADE_SECONDS * STUDY.rate, Math.floor(buffer.length / 4)) : 0;
    for (let channel = 0; channel < channels; channel++) {
      const samples = buffer.getChannelData(channel);
      let start = 0;
      for (const word of words) {
        const own = word < 0 ? [] : clip(word);
        for (let n = 0; n < own.length / channels; n++) samples[start + n] = own[n * channels + channel];
        start += length(word);
      }
      for (let n = 0; n < fade; n++) {
        samples[n] *= n / fade;
        samples[samples.length - 1 - n] *= n / fade;
      }
    }
    return buffer;
  }

  function tones(count) {
    const gap = frames(350),
      size = frames(250),
      buffer = empty(count * (gap + size));
    const tone = new Float32Array(size).map(
      (_, n) => LEVEL * Math.sin((Math.PI * n) / size) * Math.sin((2 * Math.PI * 440 * n) / STUDY.rate),
    );
    for (let channel = 0; channel < STUDY.channels; channel++) {
      for (let n = 0; n < count; n++) buffer.copyToChannel(tone, channel, gap + n * (gap + size));
    }
    return buffer;
  }

  // Say whether it was played to its end. `onProgress` is told how many milliseconds have been, by
  // the sound's own clock. That clock stops if the device is lost, or never starts if there is none.
  async function play(buffer, onProgress = () => {}) {
    try {
      wake();
      const own = context,
        source = new AudioBufferSourceNode(own, { buffer, playbackRate: SPEED });
      let hasEnded = false;
      const ended = new Promise((finish) => (source.onended = finish)).then(() => (hasEnded = true));
      source.connect(own.destination);
      source.start();
      const start = own.currentTime;
      let seconds = 0;
      for (let silent = 0; !hasEnded && silent < POLLS_WITHOUT_SOUND; ) {
        await Promise.race([ended, wait(POLL_MS)]);
        silent = own.currentTime - start > seconds ? 0 : silent + 1;
        seconds = own.currentTime - start;
        onProgress(1000 * seconds * SPEED);
      }
      source.disconnect();
      if (!hasEnded && own.state !== "closed") own.close(); // the next click makes another
      return hasEnded && seconds > buffer.duration / SPEED - 0.25;
    } catch {
      return false;
    }
  }

  // Play some files in turn, and say whether all were played.
  // A rehearsal that is faster than audio can go only starts each.
  async function playFiles(files) {
    for (const file of files) {
      player.src = file;
      player.playbackRate = Math.min(SPEED, FASTEST_FILE);
      const played = await new Promise((finish) => {
        player.onended = () => finish(true);
        player.onerror = () => finish(false);
        player.play().then(() => SPEED > FASTEST_FILE && finish(true), player.onerror);
        setTimeout(finish, LONGEST_FILE_MS, false);
      });
      player.pause();
      if (!played) return false;
    }
    return true;
  }

  return { address, render, tones, play, playFiles };
})();

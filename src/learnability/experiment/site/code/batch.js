// Who has which slot online. It is kept in JATOS's batch session, with an entry for each person:
//   slot, run (when it started), seen (the last sign of life), begun (has met the language), done.
"use strict";

const Batch = (() => {
  const { SPEED } = Screens;
  const MINUTE = 60000,
    TRIES = 20;
  const SIGNAL_EVERY = MINUTE / 2,
    IDLE_AFTER = 10 * MINUTE;
  // A hidden tab may signal only once a minute. Someone who is long gone is unlikely to come back.
  const SILENT_AFTER = 2.5 * MINUTE,
    GONE_AFTER = 30 * MINUTE;
  const wait = (ms) => Screens.wait(ms / SPEED + 20);
  const slots = Object.keys(STUDY.slots).map(Number);

  // The server's time, since a participant's clock may be wrong.
  let ahead = 0;
  const now = () => Date.now() + ahead;
  async function setClock() {
    const answer = await fetch("code/batch.js", { cache: "no-store" });
    ahead = Date.parse(answer.headers.get("Date")) - Date.now() || 0;
  }

  // Every participant's browser can read the batch session, so it holds no ids, only this mark.
  function mark(id) {
    let hash = 0xcbf29ce484222325n;
    for (const byte of new TextEncoder().encode(id.toLowerCase())) {
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
    }
    return `person-${hash.toString(16)}`;
  }

  const entry = (id) => jatos.batchSession.getAll()[mark(id)];
  const entries = () => Object.values(jatos.batchSession.getAll()).filter((each) => each?.slot);

  // JATOS refuses a change from anyone who has not seen the latest one. So `decide` is asked again
  // each time, and no two people get one slot. It gives the new value, or nothing for no change.
  async function change(name, decide) {
    for (let tries = 0; tries < TRIES; tries++) {
      const value = decide();
      try {
        if (value) await jatos.batchSession.add(`/${name}`, value);
        return value;
      } catch {
        await wait(200 + 1000 * Math.random());
      }
    }
    throw new Error("JATOS's batch session does not answer. It needs WebSockets.");
  }

  // jatos.js starts even without the batch's channel, and the session then looks empty.
  async function connect() {
    await setClock();
    await change("checked", now);
  }

  // When each slot was last in use. A finished one always is.
  function lastUse() {
    const times = new Map();
    for (const { slot, seen, done } of entries()) {
      times.set(slot, Math.max(times.get(slot) ?? 0, done ? Infinity : seen));
    }
    return times;
  }

  function freeSlot() {
    const times = lastUse(),
      unused = slots.find((slot) => !times.has(slot));
    const silentFor = (ms) => slots.find((slot) => now() - times.get(slot) > ms);
    return silentFor(GONE_AFTER) ?? unused ?? silentFor(SILENT_AFTER);
  }

  // A replacement may come within seconds of the one who left. So the study is full only when
  // every slot is finished, or has shown a sign of life since this person came.
  async function hasRoom(onWait) {
    const came = now();
    while (!freeSlot()) {
      const times = lastUse();
      if (slots.every((slot) => times.get(slot) >= came)) return false;
      onWait();
      await wait(1000);
    }
    return true;
  }

  // Give the slot, or nothing if there is none or the person has begun in another browser.
  async function takeSlot(id, run) {
    const taken = await change(mark(id), () => {
      const own = entry(id);
      const isStillTheirs = own && now() - own.seen <= SILENT_AFTER;
      const slot = isStillTheirs ? own.slot : freeSlot();
      return slot && !own?.begun && { slot, run, seen: now() };
    });
    return taken?.slot;
  }

  // Keep the record's slot for as long as its participant gets further. Give a function to call
  // when they do. If JATOS cannot be told, the worst is that a slot is given out twice.
  function hold(record) {
    const { participant, slot, started: run } = record.about;
    const state = () => ({
      begun: record.rows.some((row) => row.task === "instructions"),
      done: record.complete,
    });
    let active = now(),
      told = "",
      telling = Promise.resolve();

    function tell() {
      const decide = () => {
        const own = entry(participant),
          mine = { slot, run, seen: now(), ...state() };
        const isAnotherRun = own && own.run !== run && (own.begun || !mine.begun);
        return !own?.done && (!isAnotherRun || mine.done) && mine;
      };
      telling = telling.then(() => change(mark(participant), decide)).catch(() => {});
    }

    setInterval(() => now() - active < IDLE_AFTER && tell(), Math.max(SIGNAL_EVERY / SPEED, 500));
    return () => {
      active = now();
      const latest = JSON.stringify(state());
      if (latest !== told) tell();
      told = latest;
      return telling;
    };
  }

  return { setClock, connect, entry, hasRoom, takeSlot, hold };
})();

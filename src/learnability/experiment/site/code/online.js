// Online, under JATOS: find the participant a slot, save as they go, and send them on at the end.
// No page waits without end for the server.
"use strict";

(() => {
  const { report, text, button, SPEED } = Screens;
  const START_MS = 45000,
    UPLOAD_MS = 20000,
    END_MS = 5000;
  // Kept by this tab, so that its answers can be found even if JATOS refuses a reload.
  const RUNNING = `learnability/${location.pathname}`;
  const timeUp = (ms) => Screens.wait(Math.max(ms / SPEED, Math.min(ms, END_MS)));

  // Each upload holds the whole record so far, and takes the place of the one before.
  // jatos.js sends them in turn, and tries each several times.
  async function upload(record) {
    try {
      await jatos.submitResultData(`[${Records.lines(record).join(",")}]`);
      return true;
    } catch {
      return false;
    }
  }

  async function endRun(successful, message) {
    try {
      // It has the first name from JATOS 3.9.7 on.
      const end = jatos.endStudyWithoutRedirect ?? jatos.endStudyAjax;
      await Promise.race([end(successful, message), timeUp(END_MS)]);
    } catch {
      // They have earned their completion, even if JATOS cannot be told.
    }
  }

  function offerFinish(name, slotIsMarked) {
    const finish = button(text("finish"), async () => {
      finish.disabled = true;
      await Promise.race([slotIsMarked, timeUp(END_MS)]);
      if (!STUDY.completion_url) return jatos.endStudy();
      await endRun(true, "Finished");
      location.href = STUDY.completion_url;
    });
    Session.show(name, finish);
  }

  // The button that downloads a record, and one that goes on once that is done.
  function withoutServer(record, debrief) {
    const goOn = Object.assign(button(text("continue"), debrief), { hidden: true });
    const download = button(text("download"), () => {
      Records.download(record);
      goOn.hidden = !record.complete;
    });
    return [download, goOn];
  }

  async function finish(record, slotIsMarked) {
    let isDebriefed = false;
    function debrief() {
      if (!isDebriefed) offerFinish("debriefing", slotIsMarked);
      isDebriefed = true;
    }
    Session.show("saving");
    await Promise.race([upload(record).then((saved) => saved && debrief()), timeUp(UPLOAD_MS)]);
    if (isDebriefed) return;
    const again = button(text("try again"), () => finish(record, slotIsMarked));
    Session.show("not saved", again, ...withoutServer(record, debrief));
  }

  // Give a new record, or nothing if the person is not to take part.
  async function enrol(participant, about, isRehearsal) {
    const turnAway = () => {
      const earlier = Batch.entry(participant);
      if (earlier?.done) offerFinish("already finished");
      else Session.show(earlier?.begun ? "already begun" : "full");
    };
    const hasRoom = () => Batch.entry(participant) || Batch.hasRoom(() => Session.show("waiting"));
    await Promise.race([Batch.connect(), noAnswer()]);
    if (!isRehearsal && (Batch.entry(participant)?.begun || !(await hasRoom()))) return turnAway();
    const consent = await Session.askConsent();
    if (!consent) {
      Session.show("declined online");
      return endRun(false, "Declined consent");
    }
    const started = new Date().toISOString();
    const take = () => Promise.race([Batch.takeSlot(participant, started), noAnswer()]);
    Session.show("waiting");
    const slot = isRehearsal ? 1 : (await hasRoom()) && (await take());
    if (!slot) return turnAway();
    return { ...Session.newRecord(participant, slot, { ...about, started }), rows: [consent] };
  }

  const noAnswer = () => Screens.wait(START_MS).then(() => Promise.reject(new Error("JATOS does not answer.")));

  async function start() {
    await Records.open();
    await Promise.race([new Promise((finish) => jatos.onLoad(finish)), noAnswer()]);
    // jatos.js calls `onLoad` even when the server has refused the run.
    if (!jatos.urlQueryParameters) throw new Error("JATOS refused to start the study.");
    const given = jatos.urlQueryParameters.PROLIFIC_PID ?? "";
    const name = /^\w[\w.-]{0,63}$/.test(given) ? given : `worker-${jatos.workerId}`;
    // A run from JATOS's own pages is the researcher's rehearsal, and uses up no slot.
    const isRehearsal = jatos.workerType === "Jatos";
    const participant = isRehearsal ? `rehearsal-${jatos.studyResultId}` : name;
    const about = { data_source: isRehearsal ? "scripted" : Session.SOURCE, jatos_batch: jatos.batchId };
    const key = Records.key({ participant, ...about }),
      kept = await Records.load(key);
    const record = kept ?? (await enrol(participant, about, isRehearsal));
    if (!record) return;
    if (!Session.fitsBuild(record)) return Session.show("cannot continue");
    sessionStorage.setItem(RUNNING, key);
    await Records.take(record);
    if (kept) Batch.setClock().catch(() => {});
    const onProgress = isRehearsal ? () => {} : Batch.hold(record),
      onBlock = () => upload(record);
    window.addEventListener("online", () => record.complete || onBlock());
    const ending = record.complete || (await Session.run(record, { resumed: !!kept, onBlock, onProgress }));
    if (record.complete && ending !== "overtaken") await finish(record, onProgress());
  }

  start().catch(async (error) => {
    const record = await Records.load(sessionStorage.getItem(RUNNING)).catch(() => null);
    const ways = record ? withoutServer(record, () => offerFinish("debriefing")) : [];
    Session.show("cannot start", button(text("try again"), () => location.reload()), ...ways);
    report(error?.message ?? "");
  });
})();

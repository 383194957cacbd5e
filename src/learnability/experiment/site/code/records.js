// Each participant's answers, kept in the browser after every screen, and saved as one file.
"use strict";

const Records = (() => {
  const FORMAT_VERSION = 1;
  const PREFIX = `learnability/${STUDY.name}/`;

  // Ids that differ only in case would share a file name on Windows and macOS.
  const key = (about) => `${PREFIX}${about.data_source}/${about.participant.toLowerCase()}`;
  const load = (name) => JSON.parse(localStorage.getItem(name));
  const save = (record) => localStorage.setItem(key(record.about), JSON.stringify(record));
  const remove = (record) => localStorage.removeItem(key(record.about));

  function all() {
    const records = Object.keys(localStorage)
      .filter((name) => name.startsWith(PREFIX))
      .map(load);
    return records.sort((a, b) => b.about.started.localeCompare(a.about.started));
  }

  // Whether the browser would keep a whole session of so many screens.
  function hasRoom(screens) {
    try {
      localStorage.setItem("learnability-room", "x".repeat(500 * screens));
      localStorage.removeItem("learnability-room");
      return true;
    } catch {
      return false;
    }
  }

  function download({ about, complete, rows }) {
    const shared = { ...about, format_version: FORMAT_VERSION, complete };
    const lines = rows.map((row) => JSON.stringify({ ...shared, ...row }));
    const file = new Blob([`[\n${lines.join(",\n")}\n]\n`], { type: "application/json" });
    const marks = [
      about.data_source === "collected" ? "" : about.data_source,
      complete ? "" : "unfinished",
    ];
    const link = document.createElement("a");
    link.download = `${[STUDY.name, about.participant, ...marks].filter(Boolean).join("-")}.json`;
    link.href = URL.createObjectURL(file);
    link.click();
  }

  return { key, load, save, remove, all, hasRoom, download };
})();

// Each participant's answers, kept in the browser after every screen, and saved as one file.
// They are in IndexedDB, which says when a write is on the disk. A killed browser loses nothing.
"use strict";

const Records = (() => {
  const FORMAT_VERSION = 1;
  const PREFIX = `learnability/${STUDY.name}/`;
  let database;

  // Ids that differ only in case would share a file name on Windows and macOS.
  // Online, other labs' studies of the same name may be on the same server.
  const key = ({ data_source, participant, jatos_batch }) =>
    PREFIX + [data_source, participant.toLowerCase(), jatos_batch].filter(Boolean).join("/");

  const result = (request) =>
    new Promise((finish, fail) => {
      request.onsuccess = () => finish(request.result);
      request.onerror = () => fail(request.error);
    });

  // Other tabs wait until `work` is done, so what it reads is still true when it writes.
  async function transaction(work) {
    const whole = database.transaction("records", "readwrite", { durability: "strict" });
    const written = new Promise((finish, fail) => {
      whole.oncomplete = finish;
      whole.onabort = () => fail(whole.error);
    });
    const [answer] = await Promise.all([work(whole.objectStore("records")), written]);
    return answer;
  }

  async function open() {
    const request = indexedDB.open("learnability", 1);
    request.onupgradeneeded = () => request.result.createObjectStore("records");
    database = await result(request);
    // A site from the first release kept its records in localStorage.
    for (const name of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      const record = JSON.parse(localStorage.getItem(name));
      await transaction(async (store) => {
        const kept = await result(store.get(name));
        if (!kept || kept.rows.length <= record.rows.length) store.put(record, name);
      });
      localStorage.removeItem(name);
    }
  }

  const load = (name) => transaction((store) => result(store.get(name ?? "")));

  const everyone = (store) => result(store.getAll(IDBKeyRange.bound(PREFIX, `${PREFIX}\uffff`)));

  // Someone who has not got past the consent page is on no list.
  async function all() {
    const records = await transaction(everyone);
    return records
      .filter((record) => record.removed || record.rows.length)
      .sort((a, b) => b.about.started.localeCompare(a.about.started));
  }

  // From now on, only this tab can write the record.
  function put(store, record) {
    record.tab = `${Date.now()}-${Math.random()}`;
    store.put(record, key(record.about));
  }
  const take = (record) => transaction((store) => put(store, record));

  // Take a new record, unless someone has its id or its slot: then give theirs. Those whose keys
  // are in `replaced` may have the slot, and lose it if they are still at the consent page.
  const enrol = (record, replaced) =>
    transaction(async (store) => {
      const { slot, design, data_source } = record.about;
      const others = (await everyone(store)).filter(({ about }) => about.data_source === data_source);
      const isListed = (other) => other.removed || other.rows.length,
        isSame = (other) => key(other.about) === key(record.about);
      const holders = others.filter(
        (other) => other.about.slot === slot && other.about.design === design && !isSame(other),
      );
      const obstacle =
        others.find((other) => isSame(other) && isListed(other)) ??
        holders.find((other) => !replaced.includes(key(other.about)));
      if (obstacle) return obstacle;
      for (const other of holders) if (!isListed(other)) store.delete(key(other.about));
      put(store, record);
    });

  // Each of these says whether the record still belonged to this tab.
  const ifOurs = (record, change) =>
    transaction(async (store) => {
      const ours = (await result(store.get(key(record.about))))?.tab === record.tab;
      if (ours) change(store);
      return ours;
    });
  const save = (record) => ifOurs(record, (store) => store.put(record, key(record.about)));
  const erase = (record) => ifOurs(record, (store) => store.delete(key(record.about)));

  // The answers go. The id and slot stay, so that neither is given out again by mistake.
  const remove = ({ about }) =>
    transaction((store) => store.put({ about, removed: true, rows: [] }, key(about)));

  function lines({ about, complete, rows }) {
    const shared = { ...about, format_version: FORMAT_VERSION, complete };
    return rows.map((row) => JSON.stringify({ ...shared, ...row }));
  }

  function download(record) {
    const { about, complete } = record;
    const file = new Blob([`[\n${lines(record).join(",\n")}\n]\n`], { type: "application/json" });
    const marks = [
      about.data_source === "collected" ? "" : about.data_source,
      complete ? "" : "unfinished",
    ];
    const link = document.createElement("a");
    link.download = `${[STUDY.name, about.participant, ...marks].filter(Boolean).join("-")}.json`;
    link.href = URL.createObjectURL(file);
    link.click();
  }

  return { key, open, load, all, take, enrol, save, erase, remove, lines, download };
})();

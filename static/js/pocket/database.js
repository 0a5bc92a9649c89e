/* The browser's database. `blocks` holds Python's data folder, `notes` what the shell remembers, and
   `memory` a snapshot of Python with the unpacked app. Being in one database, they are cleared together. */
const STORES = ["blocks", "notes", "memory"];

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function connect(root) {
  const opening = indexedDB.open(`pocket ${root}`, 1);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  return resultOf(opening);
}

const write = (connection, store, change) =>
  new Promise((resolve, reject) => {
    const transaction = connection.transaction(store, "readwrite", { durability: "strict" });
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new DOMException("", "AbortError"));
    try {
      change(transaction.objectStore(store));
      // Or it would stay open until this page has heard from each request, and the page may be frozen.
      transaction.commit();
    } catch (error) {
      reject(error);
      transaction.abort();
    }
  });

/* `root` is the edition's address, since several can share one host. */
export async function openDatabase(root) {
  let connection = await connect(root);
  /* Browsers close a connection when they like, as iOS does in the background, and not all say so. */
  async function withConnection(use) {
    try {
      return await use();
    } catch (error) {
      if (error.name === "QuotaExceededError") throw error;
      connection.close();
      connection = await connect(root);
      return use();
    }
  }
  return {
    /* Returns the result of the request that `ask` makes of the store. */
    read: (store, ask) => withConnection(() => resultOf(ask(connection.transaction(store).objectStore(store)))),
    /* Resolves once all that `change` did to the store is on the disk. If it rejects, none of it is. */
    write: (store, change) => withConnection(() => write(connection, store, change)),
  };
}

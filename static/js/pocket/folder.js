/* Keeps a folder of Python's in the browser's database, as blocks under the keys [path, number].

   Only the blocks that changed are written, so a save takes no longer with a long history. They are written
   in one transaction between requests, so SQLite's file and its log always belong together. */
const BLOCK_BYTES = 16384;
// SQLite makes the index of its log again.
const NOT_KEPT = /-shm$/;

export function createFile(FS, path, bytes) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, bytes, { canOwn: true });
}

function isSame(one, other) {
  if (one.length !== other?.length) return false;
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) return false;
  return true;
}

/* An empty file has one empty block. */
const blocksOf = (bytes) =>
  Array.from({ length: Math.ceil(bytes.length / BLOCK_BYTES) || 1 }, (_, number) =>
    bytes.subarray(number * BLOCK_BYTES, (number + 1) * BLOCK_BYTES),
  );

export class StoredFolder {
  // What the database holds: each path's `blocks`, and the `stamp` of the file that they were read from.
  #stored = new Map();
  // The connection over which that was read or written.
  #connection;

  constructor(FS, root, database) {
    Object.assign(this, { FS, root, database });
  }

  async load() {
    const keys = await this.database.read("blocks", (store) => store.getAllKeys());
    const blocks = await this.database.read("blocks", (store) => {
      this.#connection = store.transaction.db;
      return store.getAll();
    });
    keys.forEach(([path, number], index) => {
      if (!number) this.#stored.set(path, { blocks: [] });
      this.#stored.get(path).blocks.push(blocks[index]);
    });
    this.FS.mkdirTree(this.root);
    for (const [path, file] of this.#stored) {
      const bytes = new Uint8Array((file.blocks.length - 1) * BLOCK_BYTES + file.blocks.at(-1).length);
      file.blocks.forEach((block, number) => bytes.set(block, number * BLOCK_BYTES));
      createFile(this.FS, path, bytes);
    }
  }

  /* Writes what has changed. If it rejects, the database is as it was. */
  async save() {
    const [files, changes] = [new Map(), []];
    for (const [path, { ino, size, mtime }] of this.#files(this.root)) {
      const before = this.#stored.get(path) ?? { blocks: [] };
      // A file written in this very millisecond could change again under the same stamp.
      const stamp = +mtime < Date.now() ? `${ino} ${size} ${+mtime}` : undefined;
      const isUntouched = stamp && stamp === before.stamp;
      files.set(path, isUntouched ? before : { stamp, blocks: this.#compare(path, before.blocks, changes) });
    }
    for (const [path, { blocks }] of this.#stored) {
      const count = files.get(path)?.blocks.length ?? 0;
      if (count < blocks.length) changes.push((store) => store.delete(IDBKeyRange.bound([path, count], [path, []])));
    }
    if (changes.length) await this.#write(files, changes);
    this.#stored = files;
  }

  async #write(files, changes) {
    let connection;
    await this.database.write("blocks", (store) => {
      connection = store.transaction.db;
      if (connection === this.#connection) return changes.forEach((change) => change(store));
      // The browser may have closed the last one to empty the database, and changes alone would be a broken file.
      store.clear();
      return files.forEach(({ blocks }, path) => blocks.forEach((block, number) => store.put(block, [path, number])));
    });
    this.#connection = connection;
  }

  /* Returns the file's blocks, and adds a change for each that differs from the `stored` one. */
  #compare(path, stored, changes) {
    return blocksOf(this.FS.readFile(path)).map((block, number) => {
      if (isSame(block, stored[number])) return stored[number];
      // A view would be stored with all of its buffer.
      const copy = block.slice();
      changes.push((store) => store.put(copy, [path, number]));
      return copy;
    });
  }

  *#files(folder) {
    for (const name of this.FS.readdir(folder)) {
      if (name === "." || name === ".." || NOT_KEPT.test(name)) continue;
      const path = `${folder}/${name}`;
      const status = this.FS.stat(path);
      if (this.FS.isDir(status.mode)) yield* this.#files(path);
      else yield [path, status];
    }
  }
}

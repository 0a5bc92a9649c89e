/* The worker that runs Python. Its first message starts it, and each later one is a request.

   It posts `{ slow }` if it has no snapshot, then `{ awake }`. After `{ failure }` it answers nothing. */
import { openDatabase } from "./database.js";
import { StoredFolder, createFile } from "./folder.js";

const START = (address, languages) => `
import gc, pathlib, sys
gc.disable()
sys.path.append("/site")
from scorekeeper.pocket.phone import Phone
phone = Phone(pathlib.Path("/data"), ${JSON.stringify(address)}, ${JSON.stringify(languages)})
gc.collect()
gc.freeze()
gc.enable()`;

// By way of files, so that Python's memory stays small.
const UNPACK = `
import lzma, shutil
with lzma.open("/tmp/packed") as packed, open("/tmp/bundle", "wb") as bundle:
    shutil.copyfileobj(packed, bundle)`;

let database, folder, python, answer;

const languages = () => navigator.languages.join(",");
const fetchBytes = async (url) => new Uint8Array(await (await fetch(url)).arrayBuffer());
// For benchmarks/pocket.py.
self.heapBytes = () => python._module.HEAP8.length;
const forgetMemory = () => database.write("memory", (store) => store.clear());

function unpack(packed) {
  python.FS.writeFile("/tmp/packed", packed, { canOwn: true });
  python.runPython(UNPACK);
  const bundle = python.FS.readFile("/tmp/bundle");
  for (const path of ["/tmp/packed", "/tmp/bundle"]) python.FS.unlink(path);
  return bundle;
}

/* The bundle is a line that lists names and sizes, and then the contents. */
function mountBundle(bundle) {
  let at = bundle.indexOf(10) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(bundle.subarray(0, at)))) {
    createFile(python.FS, `/site/${name}`, bundle.subarray(at, (at += size)));
  }
}

async function loadRuntime(indexURL, snapshot) {
  // Pyodide would wait for ever on code that the browser cannot compile.
  if (!snapshot && !WebAssembly.validate(await fetchBytes(`${indexURL}pyodide.asm.wasm`))) {
    throw new WebAssembly.CompileError("pyodide.asm.wasm");
  }
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${indexURL}pyodide.mjs`),
    import(`${indexURL}pyodide.asm.mjs`),
  ]);
  if (!snapshot) return loadPyodide({ indexURL, _makeSnapshot: true });
  // Pyodide does not make room for a snapshot that is larger than its first heap.
  async function createPyodideModule(settings) {
    const module = await createModule(settings);
    module.growMemory(snapshot.length);
    return module;
  }
  return loadPyodide({ indexURL, createPyodideModule, _loadSnapshot: snapshot });
}

/* A build's first start imports the app and migrates the data. Later ones wake a snapshot of that memory. */
async function wake({ root, digest }) {
  database = await openDatabase(root);
  // The memory depends on what the browser can do.
  const key = `${digest} ${navigator.userAgent}`;
  const kept = await database.read("memory", (store) => store.get(key));
  const snapshot = kept?.snapshot;
  if (!snapshot) postMessage({ slow: true });
  python = await loadRuntime(`${root}runtime/`, snapshot);
  const bundle = kept?.bundle ?? unpack(await fetchBytes(`${root}runtime/app.bundle.xz`));
  mountBundle(bundle);
  folder = new StoredFolder(python.FS, "/data", database);
  await folder.load();
  if (!snapshot) {
    await forgetMemory();
    python.runPython(START(`${root}app/`, languages()));
    // With full storage the games can still be read and backed up.
    await keepMemory(key, bundle).catch(console.warn);
  }
  answer = python.runPython("import random; random.seed(); phone.answer");
  postMessage({ awake: true });
}

async function keepMemory(key, bundle) {
  // First, since the snapshot takes the data to be migrated.
  await folder.save();
  await database.write("memory", (store) => store.put({ snapshot: python.makeMemorySnapshot(), bundle }, key));
}

async function respond({ body, ...request }, port) {
  request.headers["accept-language"] = languages();
  request.zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const given = python.toPy(body);
  const result = answer(JSON.stringify(request), given);
  const [head, content] = result.toJs();
  for (const proxy of [given, result]) proxy.destroy();
  // The games matter more than a quick start, so the snapshot makes room for them.
  const saved = folder.save().catch(() => forgetMemory().then(() => folder.save()));
  // Looking changes nothing but the cookie, so it goes on working when storage is full.
  await (request.method === "GET" ? saved.catch(console.warn) : saved);
  port.postMessage({ ...JSON.parse(head), body: content }, [content.buffer]);
}

/* Python's memory may now hold what storage does not, and no later answer may call that saved. */
async function fail(error) {
  console.error(error);
  // It could be the cause.
  await (database && forgetMemory().catch(console.warn));
  postMessage({ failure: error.name, detail: String(error.message).trim().split("\n").at(-1) });
  return new Promise(() => {});
}

let queue;
onmessage = ({ data, ports: [port] }) => {
  queue = (queue?.then(() => respond(data, port)) ?? wake(data)).catch(fail);
};

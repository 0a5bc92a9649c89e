/* Installs the first build, and lets a newer one take over at an opening. */
import { showFailure, showProgress } from "./screens.js";

/* Every build that has a script of this name refuses to install itself over newer data. Other builds do not
   check, so a phone that has registered this name keeps its own build when one of them is published. */
const SCRIPT = "service-worker-2.js";
const { serviceWorker } = navigator;
const controllerChange = () => new Promise((resolve) => serviceWorker.addEventListener("controllerchange", resolve));

/* Resolves once a service worker with all of this page's build looks after the page. */
export async function installBuild(root) {
  if (serviceWorker.controller) {
    serviceWorker.oncontrollerchange = () => location.reload();
    return;
  }
  const isFirst = !(await serviceWorker.getRegistration(root))?.active;
  const news = new BroadcastChannel(root);
  news.onmessage = ({ data }) => (data.failure ? showFailure(data.failure, "broken") : showProgress(data));
  await serviceWorker.register(SCRIPT);
  const { active } = await serviceWorker.ready;
  news.close();
  active.postMessage("claim");
  await controllerChange();
  // A forced reload has fetched the page from the host, which may have another build.
  if (!isFirst) await reload();
}

/* Call it only while no tab runs Python. If a newer build has been fetched, the page loads again with it. */
export async function takeNewerBuild() {
  const registration = await serviceWorker.ready;
  if (registration.waiting) {
    registration.active.postMessage("give up");
    registration.waiting.postMessage("take over");
    await controllerChange();
    await reload();
  }
  // Browsers look for one only when a page loads, and an app on the Home Screen can stay open for weeks.
  addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
}

/* Call it once the data is migrated. Without a connection, the next opening tries again. */
export function refuseOlderBuilds() {
  serviceWorker.register(SCRIPT).catch(() => {});
}

function reload() {
  location.reload();
  return new Promise(() => {});
}

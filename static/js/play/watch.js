/* The screens of a game that only show it: the big screen, and the table for a viewer. */
import { keepChecking, loadSwitches, poll } from "./live.js";

if (isSecureContext) import("./awake.js");
loadSwitches();
keepChecking(async () => document.body.classList.toggle("offline", !(await poll())));

/* The hands on this phone that the server has not confirmed, oldest first.

   A hand has an `id` that makes sending it twice harmless, the id of the hand it comes `after`, its
   `entries` by seat, and the seats still `unsent`. Save makes it `queued`; no answer makes it `waiting`. */
const { correcting } = pad;
const storeKey = `hands:${pad.game}`;
const ownKey = correcting ? `${storeKey}:${correcting.hand}` : storeKey;
const RETRY_MS = 1000;
const PATIENCE_MS = 4000;

// Storage can be switched off or full. The page then works on, without surviving a reload.
function recall(key) {
  try { return JSON.parse(localStorage.getItem(key)); } catch { return null; }
}
function remember(key, value) {
  try { value === null ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(value)); } catch {}
}

function newHand(after) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  return { id, after, entries: {}, unsent: {}, shared: {}, problems: [] };
}

let hands = recall(ownKey) ?? [newHand(live.after)];
let sending = false;
// Why the server cannot take anything just now.
let trouble = "";

if (correcting) {
  const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (!hands[0].queued && !(reloaded && hands[0].seen)) {
    hands = [{ ...newHand(), entries: correcting.entries, seen: live.version }];
  }
}

const shownHand = () => hands.find((hand) => !hand.waiting);
const hasUnsent = (hand) => Object.keys(hand.unsent).length > 0;
mayLeave = () => hands.length === 1 && !hands[0].queued && !hasUnsent(hands[0]);

function changed() {
  const idle = mayLeave() && !correcting && hands[0].current === undefined;
  remember(ownKey, idle ? null : hands);
  document.dispatchEvent(new Event("hands"));
  send();
}

/* Drop the oldest hand, now that the server has it as `id`. */
function finish(id) {
  hands.shift();
  if (!hands.length) hands.push(newHand());
  hands[0].after = id;
  takeShared();
}

/* Take in what other phones have entered, leaving alone what this one has not sent yet. */
function takeShared() {
  const hand = hands[0];
  if (correcting || hand.queued) return;
  // A page from the offline cache can be older than the hand.
  if (hand.after > live.after && offline !== false) return;
  if (live.last > hand.after) {
    // Another phone saved it. Anything unsent here is first compared with theirs.
    if (hasUnsent(hand)) return;
    document.dispatchEvent(new Event("overtaken"));
    return finish(hands.length > 1 ? live.last : live.after);
  }
  hand.after = live.after;
  const outHere = Object.keys(hand.unsent).some((seat) => hand.entries[seat]?.out);
  for (const { seat } of live.seats) {
    const theirs = live.draft[seat] ?? {};
    if (!hand.unsent[seat]) {
      if (!same(hand.entries[seat], theirs)) hand.problems = hand.problems.filter((p) => p.seat !== seat && !p.forceable);
      hand.entries[seat] = outHere && theirs.out ? {} : theirs;
    } else if (theirs.melds && theirs.melds !== hand.shared[seat]?.melds && !hand.entries[seat].melds) {
      // The referee attached these.
      Object.assign(hand.entries[seat], { melds: theirs.melds, phase: theirs.phase, laid: undefined });
    }
  }
  hand.shared = live.draft;
}

const same = (one = {}, other = {}) => Object.keys({ ...one, ...other }).every((key) => one[key] === other[key]);

async function post(url, body, renewed) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), PATIENCE_MS);
  try {
    const headers = { "Content-Type": "application/json", Accept: "application/json", "X-CSRFToken": pad.csrf };
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal: stop.signal });
    const answer = await response.json();
    if (!answer.csrf || renewed) return { ...answer, status: response.status };
    pad.csrf = answer.csrf;
    for (const input of $$("[name=csrf_token]")) input.value = answer.csrf;
    return post(url, body, true);
  } catch {
    return {};
  }
}

/* Send whatever is due, one request at a time. */
async function send() {
  const hand = hands[0];
  if (sending || hand.conflict || hand.ask || hand.stuck || (correcting && !hand.queued)) return;
  const saving = hand.queued;
  // Half-counted cards stay here, or another phone could save them as the whole.
  const held = hand.typing && live.last <= hand.after ? hand.current : undefined;
  const seats = Object.keys(saving ? hand.entries : hand.unsent).filter((seat) => saving || +seat !== held);
  if (!saving && !seats.length) return;
  const results = JSON.parse(JSON.stringify(Object.fromEntries(seats.map((seat) => [seat, hand.entries[seat]]))));
  const { id, after, seen, force, confirmed } = hand;

  sending = true;
  const answer = await post(saving ? pad.saveUrl : pad.draftUrl, { id, after, seen, force, confirmed, results });
  const heard = answer.hand || answer.html || answer.status === 409 || answer.status === 422;
  trouble = heard ? "" : answer.problems?.[0].message ?? "";
  setOffline(!heard && !trouble);
  if (answer.html) await showLive(answer.html);
  // Another tab may have dealt with it meanwhile.
  if (hand === hands[0]) heard ? takeAnswer(hand, answer, results, saving) : wait(hand);
  if (!heard && !correcting) {
    changed();
    await new Promise((resume) => setTimeout(resume, RETRY_MS));
  }
  sending = false;
  if (!hand.left) changed();
}

function wait(hand) {
  if (correcting) {
    hand.queued = false;
    trouble ||= pad.words.notSent;
  } else {
    for (const other of hands) other.waiting = other.queued;
    if (!shownHand()) hands.push(newHand());
  }
}

/* Open the newest waiting hand again. It may have arrived unheard, so under a new id it is compared first. */
function takeBack() {
  const last = hands.filter(({ waiting }) => waiting).pop();
  const unsent = Object.fromEntries(Object.keys(last.entries).map((seat) => [seat, true]));
  hands[hands.indexOf(last)] = { ...newHand(last.after), entries: last.entries, names: last.names, unsent };
  hands = hands.filter((hand) => hand.queued || hasUnsent(hand));
}

function takeAnswer(hand, answer, sent, saving) {
  if (answer.hand && correcting) return leaveCorrection(hand);
  if (answer.hand && (saving || !hand.queued)) {
    document.dispatchEvent(new Event("saved"));
    return finish(answer.hand);
  }
  if (answer.html) {
    for (const seat in sent) if (same(sent[seat], hand.entries[seat])) delete hand.unsent[seat];
    return takeShared();
  }
  const { conflict, ask, problems = [] } = answer;
  // Save was tapped while the entries were on their way, and gets an answer of its own.
  if (!saving && hand.queued) return;
  if (conflict || ask) return Object.assign(hand, { conflict, ask });
  if (hand.nobody && !hand.force && problems.every(({ code }) => code === "nobody_out")) return (hand.force = true);
  const movedOn = problems[0].code === "hand_moved_on";
  // Saved by another phone in this very moment: the next try compares the two.
  if (movedOn && live.number) return;
  Object.assign(hand, { problems, queued: false, waiting: false, force: false, confirmed: false });
  hand.stuck = answer.status === 409 || !saving;
  if (saving) for (const seat in sent) hand.unsent[seat] = true;
  document.dispatchEvent(new Event("refused"));
}

function leaveCorrection(hand) {
  hand.left = true;
  hand.queued = false;
  remember(ownKey, null);
  const back = $("#leave");
  location.replace(hand.fromTable ? back.dataset.table : back.href);
}

const conflictChoices = {
  keepTheirs(hand) {
    if (correcting) return leaveCorrection(hand);
    finish(hand.conflict.hand);
    poll(true);
  },
  useMine(hand) {
    const { conflict } = hand;
    if (correcting) return Object.assign(hand, { seen: conflict.version, conflict: null });
    // It becomes a correction of the saved hand, which has a screen of its own.
    const mine = Object.entries(hand.entries).filter(([, entry]) => pointsOf(entry) !== undefined);
    const outHere = mine.some(([, entry]) => entry.out);
    const theirs = Object.entries(conflict.entries).filter(([, entry]) => !(outHere && entry.out));
    const entries = Object.fromEntries([...theirs, ...mine]);
    const correction = { ...newHand(), entries, seen: conflict.version, force: hand.force, queued: true, fromTable: true };
    remember(`${storeKey}:${conflict.hand}`, [correction]);
    finish(conflict.hand);
    // Later hands wait for the correction, which may change their phases.
    sending = true;
    location.replace(conflict.url);
  },
  another(hand) {
    Object.assign(hand, { after: hand.conflict.after, conflict: null });
  },
};

document.addEventListener("live", ({ detail: before }) => {
  // The pad was built for the old rules. Everything entered is in storage.
  if (live.rules !== before.rules) return location.reload();
  if (live.version !== before.version) hands[0].stuck = false;
  takeShared();
  changed();
});

document.addEventListener("connection", takeShared);

/* Another tab has written, or did while this page lay in the browser's history. */
function reread() {
  if (correcting) return;
  hands = recall(ownKey) ?? [newHand(live.after)];
  takeShared();
  document.dispatchEvent(new Event("hands"));
}
addEventListener("storage", ({ key }) => key === ownKey && reread());
addEventListener("pageshow", ({ persisted }) => persisted && recall(ownKey) && reread());

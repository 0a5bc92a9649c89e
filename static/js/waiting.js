/* On the start page: marks the games for which this phone holds a hand that is not saved yet. */
try {
  for (const link of document.querySelectorAll(".list > a[href^='/games/']")) {
    const hands = JSON.parse(localStorage.getItem(`hands:${link.pathname.split("/")[2]}`));
    if (!hands?.some(({ queued, stuck }) => queued || stuck)) continue;
    link.querySelector(".grow").append(document.getElementById("waiting").content.cloneNode(true));
  }
} catch {}

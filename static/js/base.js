/* What every page needs. */
{
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone && !document.cookie.includes(`zone=${zone}`)) {
    document.cookie = `zone=${zone}; path=/; max-age=34560000; samesite=lax`;
    // The dates on this page were written before the server knew the zone.
    if (document.querySelector("time") && document.cookie.includes(`zone=${zone}`)) location.reload();
  }

  addEventListener("click", (event) => {
    const { back, copy, done } = event.target.closest("[data-back], [data-copy]")?.dataset ?? {};
    if (back !== undefined && history.length > 1) {
      event.preventDefault();
      history.back();
    } else if (copy) {
      // Plain HTTP has no clipboard API.
      document.getElementById(copy).select();
      if (document.execCommand("copy")) event.target.textContent = done;
    }
  });

  // A second tap while the first is on its way would send the form twice.
  const sentAt = new WeakMap();
  addEventListener("submit", (event) => {
    if (event.defaultPrevented || event.target.method !== "post") return;
    if (event.timeStamp - sentAt.get(event.target) < 1500) event.preventDefault();
    else sentAt.set(event.target, event.timeStamp);
  });
}

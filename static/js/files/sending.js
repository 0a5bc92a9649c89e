/* Records that games have left the phone, by their link or as a file. */
const form = document.getElementById("sent");

function noteSent() {
  // If this fails, the games go on being counted as only here, which is the safe mistake.
  fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => {});
}

document.getElementById("home-link")?.addEventListener("click", noteSent);
// The shell has the file by then. With full storage, the note is the last thing that Python hears.
document.addEventListener("file-offered", noteSent);

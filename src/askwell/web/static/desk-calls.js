// Calls that carry the editor's token. It is kept only while the tab is open, and is never in an address.

import { call } from "./api.js";
import { h, once, problem, withIcon } from "./dom.js";

export const TOKEN = "askwell-token";

export const deskResponse = (path, body) => call(`api/desk/${path}`, { body, key: sessionStorage.getItem(TOKEN) });
export const deskCall = async (path, body) => (await deskResponse(path, body)).json();

export function signOut() {
  sessionStorage.removeItem(TOKEN);
  location.reload();
}

/** A notice of the service, with its commands set as code. */
export function remark(notice) {
  return withIcon("p.note.caution", "alert", notice.split("`").map((piece, place) => (place % 2 ? h("code", piece) : piece)));
}

/** A button that runs `work`, and shows a failure below its own row. `about` tells it from its namesakes. */
export function action(label, work, about) {
  let failure;
  const button = h("button", label);
  if (about) button.ariaLabel = `${label}: ${about}`;
  button.addEventListener("click", (event) => {
    event.preventDefault();
    failure?.remove();
    once(button, work).catch((error) => button.parentElement.after((failure = problem(error.message))));
  });
  return button;
}

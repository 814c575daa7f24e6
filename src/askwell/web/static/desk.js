// The editor's desk: signing in, and loading each tab when it is opened.

import { deskCall, remark, signOut, TOKEN } from "./desk-calls.js";
import { renderDecisions } from "./desk-decisions.js";
import { renderQueue } from "./desk-queue.js";
import { renderTrends } from "./desk-trends.js";
import { byId, counted, fill, h, problem, setUpTabs } from "./dom.js";

async function load(panel, render) {
  // Each load has its own element, so a slow one cannot overwrite a later one.
  const view = h("div.stack", h("p.quiet", "Loading…"));
  fill(byId(panel), view);
  fill(view, await render().catch((error) => problem(error.message)));
}

async function enter() {
  const session = await deskCall("session");
  const { recording, retention_days } = session.privacy;
  const saved = recording ? "Every question is saved" : "Questions are saved only with feedback,";
  const calibrated = session.calibrated ? "is calibrated" : "is not calibrated yet";
  byId("set-up").textContent = `${saved} for ${counted(retention_days, "day")}. The library ${calibrated}.`;
  fill(byId("notices"), session.notices.map(remark));
  byId("editor").textContent = session.editor;
  byId("sign-in").hidden = true;
  byId("desk").hidden = byId("account").hidden = false;
  const views = { queue: renderQueue, decisions: () => renderDecisions(session.state_notes), trends: renderTrends };
  setUpTabs((panel) => load(panel, views[panel]));
  byId("queue-tab").click();
}

function askForToken(error) {
  sessionStorage.removeItem(TOKEN);
  const message = error?.code === "unauthorised" ? "That token is not known. It may have been revoked." : error?.message;
  fill(byId("sign-in-problem"), message && problem(message));
  byId("sign-in").hidden = false;
  byId("token").focus();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN, byId("token").value);
  byId("token").value = "";
  enter().catch(askForToken);
});
byId("sign-out").addEventListener("click", signOut);

if (sessionStorage.getItem(TOKEN)) enter().catch(askForToken);
else askForToken();

// The asking page: its two forms.

import { call } from "./api.js";
import { renderCheck } from "./check.js";
import { announce, byId, fill, h, once, problem, setUpTabs, showIn } from "./dom.js";
import { linked, renderReply, urgentNotice } from "./reply.js";

const post = (path, body) => call(path, { body, key: byId("key").value });

async function ask(question) {
  // What the page promised holds, even if the owner has turned recording on since it was loaded.
  const unrecorded = document.body.dataset.recording === "off";
  const response = await post("api/ask", { question, private: unrecorded, for_asker: true, changed_words: false });
  const reply_id = response.headers.get("Askwell-Reply-Id");
  return renderReply(await response.json(), async (entry_id, helpful, comment) => {
    if (!reply_id) throw new Error("Sorry, we cannot save feedback just now.");
    await post("api/feedback", { reply_id, question, entry_id, helpful, comment: comment || null });
  });
}

async function check(text) {
  const parts = await (await post("api/draft", { text })).json();
  return renderCheck(text, parts, async (claim) => (await post("api/check", { claim })).json());
}

function refused(error) {
  if (error.code === "unauthorised") {
    byId("key-field").hidden = false;
    return problem("Please enter the access key above, then try again.");
  }
  // A limit is worth passing on, but not the name of the field.
  const message = error.message.replace(/^\w+: String should have/, "That is too long. Please use");
  return [error.urgent && urgentNotice(error.urgent), problem(message)];
}

function setUpForm(box, result, send) {
  const button = box.form.querySelector("button");
  async function submit() {
    if (!box.value.trim()) {
      fill(result, problem("Please type something in the box first."));
      return box.focus();
    }
    // The last reply must not be taken for the reply to this.
    fill(result, h("p.quiet", "Looking through our information…"));
    announce("Looking through our information");
    showIn(result, await send(box.value).catch(refused));
    announce("");
    result.scrollIntoView({ block: result.offsetHeight > innerHeight ? "start" : "nearest" });
  }
  box.form.addEventListener("submit", (event) => {
    event.preventDefault();
    once(button, submit);
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
  });
}

setUpTabs();
setUpForm(byId("question"), byId("reply"), ask);
setUpForm(byId("draft"), byId("verdicts"), check);
fill(byId("contact"), linked(document.body.dataset.contact));

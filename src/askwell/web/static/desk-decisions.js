// What editors have decided, with a way back.

import { action, deskCall, deskResponse } from "./desk-calls.js";
import { counted, fill, h, longDate, showIn, withIcon } from "./dom.js";

const MOST_SHOWN = 200;

export async function renderDecisions(stateNotes) {
  const decisions = await deskCall("decisions");
  if (!decisions.length) {
    const why = "Link a question to an entry, or mark it as having no answer, and it appears here.";
    return h("div.card.empty.stack.tight", h("h2", "No decisions yet"), h("p.quiet", why));
  }
  const list = h("ul.card.lined");
  const summary = h("p.quiet", { role: "status" });
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter the decisions", oninput: show });
  // Those whose entry has changed or gone need a second look, so they come first.
  const rows = decisions.sort((a, b) => (a.state === "ok") - (b.state === "ok")).map((d) => row(d, stateNotes));

  function show() {
    const matches = rows.filter((item) => item.textContent.toLowerCase().includes(filter.value.toLowerCase()));
    const cut = matches.length > MOST_SHOWN ? `. The first ${MOST_SHOWN} are shown` : "";
    summary.textContent = `${counted(matches.length, "decision")}${cut}.`;
    fill(list, matches.slice(0, MOST_SHOWN)).hidden = !matches.length;
  }

  show();
  return [h("div.row.spread", summary, action("Export as training pairs", download)), filter, list];
}

function row(decision, stateNotes, item = h("li.stack.tight")) {
  const replace = (other, note) => showIn(item, note, [...row(other, stateNotes, item).children]);
  const undo = action(
    "Undo",
    async () => {
      const [, earlier] = await deskCall("undo", { ids: [decision.id] });
      if (earlier) replace(earlier, h("p.quiet", "Undone. This earlier decision applies again:"));
      else showIn(item, h("p.quiet", `Undone: ${decision.question}`));
    },
    decision.question,
  );
  const outcome =
    decision.entry_id === null
      ? withIcon("p.toned.plain", "none", "No answer")
      : withIcon("p.toned.good", "yes", decision.title || decision.entry_id);
  const signature = h("p.small.quiet", `${decision.editor}, ${longDate(decision.time)}`);
  return fill(
    item,
    h("div.line", h("div", h("p", decision.question), outcome, signature), undo),
    decision.state !== "ok" && withIcon("p.note.caution", "alert", stateNotes[decision.state]),
    decision.entry_now && secondLook(decision, replace),
  );
}

function secondLook({ question, entry_id, entry_now }, linked) {
  const text = h("details.candidate", h("summary", "Read the entry as it is now"), h("p.small.quiet", { tabindex: 0 }, entry_now));
  const link = async () => linked((await deskCall("decisions", { questions: [question], entry_id }))[0]);
  return h("div.line", text, action("Link again", link, question));
}

async function download() {
  const href = URL.createObjectURL(await (await deskResponse("export")).blob());
  h("a", { href, download: "judgements.csv" }).click();
  URL.revokeObjectURL(href);
}

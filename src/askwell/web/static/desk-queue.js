// The questions that wait for an editor, a card for each group of like meaning.

import { action, deskCall } from "./desk-calls.js";
import { announce, counted, fill, h, longDate, showIn, withIcon } from "./dom.js";

const PAGE = 10;

export async function renderQueue() {
  const list = h("div.stack");
  const more = h("div.row", action("Show more", () => addPage(true)));

  async function addPage(focus) {
    // What has been decided has left the queue, so it does not count towards the offset.
    const offset = list.querySelectorAll(".group:not(.decided)").length;
    const queue = await deskCall(`queue?limit=${PAGE}&offset=${offset}`);
    const cards = queue.groups.map(groupCard);
    list.append(...cards);
    more.hidden = offset + cards.length >= queue.total;
    if (focus) cards[0]?.focus();
    return queue;
  }

  const { total, notices } = await addPage(false);
  const remarks = notices.map((notice) => withIcon("p.note.caution", "alert", notice));
  if (!total) {
    const why = "Questions appear here when they get no answer or a poor rating, and were saved.";
    return [remarks, h("div.card.empty.stack.tight", h("h2", "Nothing to review"), h("p.quiet", why))];
  }
  const lead = `${counted(total, "question")} that got no answer or a poor rating, the most frequent first.`;
  return [h("p.quiet", lead), remarks, list, more];
}

function groupCard(group) {
  const card = h("article.card.group", { tabindex: -1 });
  const boxes = group.wordings.map(() => h("input", { type: "checkbox", checked: "" }));
  const ticked = () => group.wordings.filter((_, place) => boxes[place].checked).map((wording) => wording.question);

  async function decide(entry) {
    const questions = ticked();
    if (!questions.length) throw new Error("Tick at least one wording.");
    const decisions = await deskCall("decisions", { questions, entry_id: entry?.id ?? null });
    const undo = action("Undo", async () => {
      await deskCall("undo", { ids: decisions.map((decision) => decision.id) });
      card.classList.remove("decided");
      showIn(card, open);
    });
    const outcome = entry ? ["Linked to ", h("strong", entry.title)] : h("strong", "Marked as having no answer");
    const left = group.wordings.length - questions.length;
    const asked = h("p.small.quiet", questions[0], left > 0 && ` · ${counted(left, "other wording")} still to review`);
    card.classList.add("decided");
    showIn(card, h("div.line", h("div", withIcon("p", "yes", outcome), asked), undo));
  }

  const open = [whatWasAsked(group, boxes), whatCouldAnswer(group, decide)];
  return fill(card, open);
}

function whatWasAsked(group, boxes) {
  const wording = ({ question, count }, place) =>
    h("li", h("label.wording", boxes[place], h("span", question, count > 1 && h("span.quiet", ` ×${count}`))));
  return h(
    "div.stack",
    h("h2", group.question),
    h(
      "p.row",
      h("span.badge.maybe", `Asked ${counted(group.count, "time")}`),
      group.unanswered > 0 && h("span.badge.plain", `${group.unanswered} unanswered`),
      group.unhelpful > 0 && h("span.badge.caution", `${group.unhelpful} not helped`),
    ),
    group.wordings.length > 1 &&
      h("div.stack.tight.small", h("h3", "Untick any that ask something else"), h("ul.stack.tight", group.wordings.map(wording))),
    group.comments.length > 0 &&
      h("div.stack.tight.small", h("h3", "What askers said"), group.comments.map((comment) => h("p.comment", comment))),
    h("p.small.quiet", `Last asked ${longDate(group.last_asked)}`),
  );
}

function whatCouldAnswer(group, decide) {
  const candidate = (entry) => {
    const text = h("details.candidate", h("summary", entry.title), h("p.small.quiet", { tabindex: 0 }, entry.text));
    return h("li", h("div.line", text, action("Link", () => decide(entry), entry.title)));
  };
  const candidates = h("ul.lined", group.candidates.map(candidate));
  const words = h("input", { type: "search", placeholder: "Find another entry", "aria-label": "Find another entry" });
  const search = action("Search", async () => {
    const found = words.value.trim() ? await deskCall("search", { text: words.value }) : group.candidates;
    fill(candidates, found.map(candidate));
    announce(`Entries found: ${found.length}`);
  });
  return h(
    "div.stack",
    h("div", h("h3", "Which entry answers it?"), candidates),
    h("form.line", words, search),
    h("div", action("We have no answer to this", () => decide(null))),
  );
}

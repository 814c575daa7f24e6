// The questions that wait for an editor, a card for each group of like meaning.

import { action, deskCall, remark } from "./desk-calls.js";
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
  const remarks = notices.map(remark);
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
  const own = h("input", { type: "text" });

  async function decide(entry) {
    const questions = own.value.trim() ? [own.value.trim()] : ticked();
    if (!questions.length) throw new Error("Tick at least one wording.");
    const decisions = await deskCall("decisions", { questions, entry_id: entry?.id ?? null });
    const decided = group.wordings.filter((wording) => questions.includes(wording.question));
    const left = group.wordings.filter((wording) => !decided.includes(wording));
    const undo = action("Undo", async () => {
      await deskCall("undo", { ids: decisions.map((decision) => decision.id) });
      const back = decided.length ? groupCard(narrowed(group, decided)) : h("p.quiet", { tabindex: -1 }, "Undone.");
      card.replaceWith(back);
      back.focus();
    });
    const outcome = entry ? ["Linked to ", h("strong", entry.title)] : h("strong", "Marked as having no answer");
    const asked = h("p.small.quiet", questions[0], questions.length > 1 && ` · and ${questions.length - 1} more`);
    if (left.length) card.after(groupCard(narrowed(group, left)));
    card.classList.add("decided");
    showIn(card, h("div.line", h("div", withIcon("p", "yes", outcome), asked), undo));
  }

  return fill(card, whatWasAsked(group, boxes, own), whatCouldAnswer(group, decide));
}

/** The group with only some of its wordings. Its ratings and comments cannot be told apart by wording. */
function narrowed(group, wordings) {
  if (wordings.length === group.wordings.length) return group;
  const count = wordings.reduce((sum, wording) => sum + wording.count, 0);
  const candidates = group.candidates.map((entry) => ({ ...entry, helpful: 0, unhelpful: 0 }));
  return { ...group, question: wordings[0].question, wordings, count, candidates, unanswered: 0, unhelpful: 0, comments: [] };
}

function whatWasAsked(group, boxes, own) {
  const wording = ({ question, count }, place) =>
    h("li", h("label.wording", boxes[place], h("span", question, count > 1 && h("span.quiet", ` ×${count}`))));
  return h(
    "div.stack",
    h("h2", group.question),
    h(
      "p.row",
      h("span.badge.maybe", group.count === 1 ? "Asked once" : `Asked ${counted(group.count, "time")}`),
      group.unanswered > 0 && h("span.badge.plain", `${group.unanswered} unanswered`),
      group.unhelpful > 0 && h("span.badge.caution", `${group.unhelpful} not helped`),
    ),
    group.wordings.length > 1 &&
      h("div.stack.tight.small", h("h3", "Untick any that ask something else"), h("ul.stack.tight", group.wordings.map(wording))),
    group.comments.length > 0 &&
      h("div.stack.tight.small", h("h3", "What askers said"), group.comments.map((comment) => h("p.comment", comment))),
    h(
      "details.own.small",
      h("summary.quiet", "Use a wording of your own"),
      h("label.stack.tight", "A decision keeps its wording for good. If the message is personal, decide on this in its place:", own),
    ),
    h("p.small.quiet", `Last asked ${longDate(group.last_asked)}`),
  );
}

function whatCouldAnswer(group, decide) {
  const candidate = (entry) => {
    const votes = h(
      "span.votes",
      entry.helpful > 0 && h("span.badge.good", `Helped ${entry.helpful}`),
      entry.unhelpful > 0 && h("span.badge.caution", `Did not help ${entry.unhelpful}`),
    );
    const text = h("details.candidate", h("summary", entry.title, votes), h("p.small.quiet", { tabindex: 0 }, entry.text));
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

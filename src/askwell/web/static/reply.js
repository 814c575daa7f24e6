// A reply in each of its states: urgent, answered, suggestions and no answer.

import { h, once, problem, showIn, webLink, withIcon } from "./dom.js";
import { quote, source } from "./entry.js";

const site = document.body.dataset;

/** `send(entryId, helpful, comment)` delivers feedback on this reply. */
export function renderReply(reply, send) {
  const notices = [...reply.notices];
  const urgent = reply.urgent && urgentNotice(notices.shift());
  if (reply.error) return [urgent, problem("Sorry, we could not search our information just now.")];

  const sure = site.mode === "answers" ? bestForEachQuestion(reply.answers) : [];
  sure.sort((a, b) => reply.question.indexOf(a.question) - reply.question.indexOf(b.question));
  const rest = reply.answers.filter((answer) => !sure.includes(answer));
  // These say what went unanswered or is not covered, so they come before any entry.
  const remarks = notices.length > 0 && h("div.remarks.note.plain.stack.tight", notices.map((notice) => h("p", notice)));
  let body;
  if (sure.length) body = [remarks, sure.map((answer) => answered(answer, sure.length > 1, send)), related(rest, send)];
  else if (rest.length) body = suggestions(reply, remarks, send);
  // The owner's advice to write in or see a pharmacist must not compete with the notice to get help.
  else if (urgent) body = h("p.quiet", "We have no written answer to your question.");
  else body = noAnswer(remarks, send);
  return [urgent, spelling(reply), body];
}

export function urgentNotice(text) {
  return h("section.card.urgent.stack.tight", { role: "alert" }, withIcon("h2", "alert", "Get help now"), h("p.lines", linked(text)));
}

/** Plain text in which web and mail addresses, and numbers that start with +, can be followed. */
export function linked(text) {
  return text.split(/(https?:\/\/\S*[^\s.,;)]|[\w.+-]+@[\w.-]*\w|\+\d[\d ]{6,}\d)/).map((piece, place) => {
    if (place % 2 === 0) return piece;
    const href = piece.includes("@") ? `mailto:${piece}` : `tel:${piece.replaceAll(" ", "")}`;
    return webLink(piece, piece) || h("a", { href }, piece);
  });
}

function bestForEachQuestion(answers) {
  const sure = answers.filter((answer) => answer.confident);
  const best = sure.filter((answer) => sure.find((other) => other.question === answer.question) === answer);
  // Where the questions have answers of their own, the one for all of them together is only worth a mention.
  return best.filter((whole) => best.filter((part) => whole.question.includes(part.question)).length < 3);
}

function spelling({ corrections, expansions }) {
  const change = (typed, meant) => ["We read “", typed, "” as ", h("strong", meant), ". "];
  const sure = [
    ...corrections.filter((c) => c.sure).map((c) => change(c.typed, c.corrected)),
    ...expansions.map((e) => change(e.short, e.long)),
  ];
  const doubt = (c) => [
    `We have nothing on “${c.typed}”, so we looked for `,
    h("strong", c.corrected),
    ". If that is not what you meant, do not rely on what follows.",
  ];
  return [
    sure.length > 0 && withIcon("p.spelling.note.plain", "pen", sure),
    corrections.filter((c) => !c.sure).map((c) => withIcon("p.spelling.note.caution", "pen", doubt(c))),
  ];
}

function entry(answer, send) {
  return [
    answer.caution && withIcon("p.note.caution", "alert", answer.caution),
    quote(answer.text, answer.passage),
    source(answer),
    feedback(answer, send),
  ];
}

function answered(answer, oneOfSeveral, send) {
  const label = oneOfSeveral ? `You asked: ${answer.question}` : "From our information";
  const heading = h("div.stack.tight", withIcon("h2.toned.good", "yes", label), h("h3", answer.title));
  return h("article.card.answered.stack", heading, entry(answer, send));
}

function choices(answers, send) {
  const choice = (answer) => h("details.choice", h("summary", answer.title), h("div.stack", entry(answer, send)));
  return h("div.stack.tight", answers.map(choice));
}

function related(answers, send) {
  return answers.length > 0 && h("section.stack.tight", h("h2.toned.plain", "You may also want"), choices(answers, send));
}

function suggestions(reply, remarks, send) {
  const [question, lead, refusal] =
    reply.answers.length > 1
      ? ["Is one of these your question?", "These are the closest that we have. Choose one to read it.", "None of these"]
      : ["Is this your question?", "This is the closest that we have. Open it to read more.", "Not what I asked"];
  const doubt = reply.status !== "answered" && "We have no sure answer. ";
  return h(
    "section.card.suggestions.stack",
    h("div.stack.tight", withIcon("h2", "list", question), h("p", doubt, lead)),
    remarks,
    choices(reply.answers, send),
    report(refusal, send, ownersAdvice()),
  );
}

function noAnswer(remarks, send) {
  return h(
    "section.card.no-answer.stack",
    h("div.stack.tight", withIcon("h2", "none", "We have no answer to that"), ownersAdvice()),
    remarks,
    report("Tell us this is missing", send),
  );
}

function ownersAdvice() {
  return [h("p.lines", linked(site.noAnswer)), site.contact && h("p", linked(site.contact))];
}

/** A button that sends feedback, and then gives way to thanks. If sending fails, it stays for another try. */
function sender(label, box, deliver, thanks) {
  const button = h("button", { type: "button", onclick: () => once(button, attempt) }, label);
  async function attempt() {
    box.querySelector(".problem")?.remove();
    try {
      await deliver();
      showIn(box, withIcon("p.toned.good", "yes", "Thank you."), thanks);
    } catch (error) {
      box.append(problem(error.message));
    }
  }
  return button;
}

function privacyNote() {
  return h("p.small.quiet", `Feedback saves your question ${site.kept}. We cannot reply to it.`);
}

function report(label, send, advice) {
  const box = h("div.feedback.bare.stack.tight");
  box.append(h("div", sender(label, box, () => send(null, false), advice)), privacyNote());
  return box;
}

function feedback(answer, send) {
  const box = h("div.feedback.stack.tight");
  const yes = sender("Yes", box, () => send(answer.id, true));
  const no = h("button", { onclick: askWhy }, "No");
  function askWhy() {
    const comment = h("textarea", { rows: 2, maxlength: 2000, spellcheck: false });
    const deliver = () => send(answer.id, false, comment.value);
    const label = h("label.stack.tight", "What was wrong or missing? You can leave this empty.", comment);
    showIn(box, label, h("div", sender("Send feedback", box, deliver, ownersAdvice())), privacyNote());
    comment.focus();
  }
  const question = h("div.row", { role: "group", "aria-label": "Did this help?" }, h("strong", "Did this help?"), yes, no);
  box.append(question, privacyNote());
  return box;
}

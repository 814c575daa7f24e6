// A draft, sentence by sentence. Each is checked in a request of its own, so results appear as they come.

import { announce, counted, fill, h, problem, webLink, withIcon } from "./dom.js";

const VERDICTS = {
  contradicted: { tone: "danger", icon: "no", words: "Disagrees with our information", short: "in disagreement" },
  conflicting: { tone: "caution", icon: "alert", words: "Our sources differ on this", short: "where sources differ" },
  not_enough_evidence: { tone: "plain", icon: "none", words: "We could not confirm this", short: "not confirmed" },
  supported: { tone: "good", icon: "yes", words: "Agrees with our information", short: "in agreement" },
};
const STANCES = { supports: "We say", contradicts: "We say instead", related: "The closest we have" };

/** `check(claim)` gives the verdict on one claim. */
export function renderCheck(draft, parts, check) {
  if (parts.every((part) => part.skipped)) {
    return problem("We found no statement to check. Headings and questions are not checked.");
  }
  const characters = [...draft];
  const rows = parts.map((part) => {
    const sentence = characters.slice(part.start, part.end).join("");
    const item = h("li.small.quiet", sentence, ` (${part.skipped ? `not checked: ${part.skipped}` : "not checked yet"})`);
    return { ...part, sentence, item };
  });
  const summary = h("div.stack.tight", h("h2", "Checking…"));
  checkEach(rows.filter((row) => !row.skipped), summary, check);
  return [summary, h("ol.verdicts.stack", rows.map((row) => row.item))];
}

async function checkEach(rows, summary, check) {
  const verdicts = [];
  let failure;
  for (const row of rows) {
    const result = await check(row.claim).catch((error) => void (failure = error));
    if (!summary.isConnected) return; // another draft has taken this one's place
    if (failure) break;
    verdicts.push(result.verdict);
    row.item.replaceWith(verdictCard(row.sentence, result));
    fill(summary, h("h2", `Checked ${verdicts.length} of ${rows.length}…`));
  }
  const tally = Object.entries(VERDICTS).map(([name, { tone, short }]) => {
    const count = verdicts.filter((verdict) => verdict === name).length;
    return count > 0 && h(`span.toned.${tone}`, `${count} ${short}`);
  });
  const done = `Checked ${failure ? `${verdicts.length} of ` : ""}${counted(rows.length, "sentence")}`;
  fill(summary, h("h2", done), h("p.row.tally", tally), failure && problem(failure.message));
  announce(summary.innerText);
}

function verdictCard(sentence, { verdict, evidence, notices }) {
  const { tone, icon, words } = VERDICTS[verdict];
  const [first, ...others] = evidence.map(quotation);
  // What settled nothing is folded away, but both sides of a conflict are shown.
  const shown = { not_enough_evidence: [], conflicting: [first, ...others] }[verdict] ?? [first];
  const folded = [first, ...others].filter((figure) => figure && !shown.includes(figure));
  return h(
    `li.card.verdict.stack.tight.${tone}`,
    h("p", sentence),
    withIcon("p.toned", icon, words),
    notices.map((notice) => h("p.small.quiet", notice)),
    shown,
    folded.length > 0 && h("details", h("summary.small.quiet", counted(folded.length, "related passage")), h("div.stack.tight", folded)),
  );
}

function quotation({ title, text, source, url, stance, reason }) {
  return h(
    "figure.stack.tight",
    h("blockquote", h("strong", `${STANCES[stance]}: `), `“${text}”`),
    reason && h("p.toned.caution", reason),
    h("figcaption.small.quiet", webLink(url, title) || title, source && ` · ${source}`),
  );
}

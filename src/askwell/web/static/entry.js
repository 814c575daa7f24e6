// An entry as it is quoted: its own words with the passage marked, then where they come from.

import { h, longDate, showIn, webLink, withIcon } from "./dom.js";

const LONGEST_SHOWN = 2000;
const CONTEXT = 500;

export function quote(text, passage) {
  // A passage counts code points, where a string's own indexes count UTF-16 units.
  const characters = [...text];
  const part = (from, to) => characters.slice(from, to).join("");
  const parts = [part(0, passage.start), part(passage.start, passage.end), part(passage.end)];
  const [before, marked, after] = parts;
  const lead = before.length > CONTEXT ? before.slice(-CONTEXT).replace(/^\S*\s*/, "… ") : before;
  const tail = after.length > CONTEXT ? after.slice(0, CONTEXT).replace(/\s*\S*$/, " …") : after;
  if (text.length <= LONGEST_SHOWN || (lead === before && tail === after)) return lines(parts);

  const more = h("button", { onclick: () => showIn(extract, lines(parts)) }, "Read the whole answer");
  const warning = h("span.small.quiet", "This is only a part. The rest may hold important advice.");
  const extract = h("div.stack", lines([lead, marked, tail]), h("div.row", more, warning));
  return extract;
}

function lines(parts) {
  const rows = [[]];
  parts.forEach((part, place) => {
    part.split(/\r?\n/).forEach((piece, line) => {
      if (line) rows.push([]);
      if (piece) rows.at(-1).push(place === 1 ? h("mark", piece) : piece);
    });
  });
  const paragraphs = rows.map((row) => h("p", row));
  const blank = (paragraph) => !paragraph.textContent.trim();
  paragraphs.forEach((paragraph, place) => {
    paragraph.classList.toggle("item", /^\s*[-•*] /.test(paragraph.textContent));
    paragraph.classList.toggle("apart", place > 0 && blank(paragraphs[place - 1]));
  });
  // Where all of it matches, a bar beside it reads better than a wall of colour.
  const whole = !(parts[0] + parts[2]).trim();
  return h(whole ? "blockquote.quote.whole" : "blockquote.quote", paragraphs.filter((paragraph) => !blank(paragraph)));
}

export function source({ source, url, metadata = {} }) {
  const due = metadata.review_by;
  const overdue = /^\d{4}-\d\d-\d\d$/.test(due) && new Date(`${due}T23:59:59`) < new Date();
  return [
    h(
      "p.source.small.quiet",
      source && h("span", `Source: ${source}`),
      metadata.page && h("span", `Page ${metadata.page}`),
      metadata.reviewed && h("span", `Reviewed ${longDate(metadata.reviewed)}`),
      due && !overdue && h("span", `Next review ${longDate(due)}`),
      webLink(url, ["Read the original", h("span.unseen", " (opens in a new tab)")]),
    ),
    overdue && withIcon("p.note.caution", "alert", `This was due for review on ${longDate(due)}, so it may be out of date.`),
  ];
}

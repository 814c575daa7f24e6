// Answer rate and helpfulness over time.

import { deskCall } from "./desk-calls.js";
import { counted, fill, h, longDate, problem, svg } from "./dom.js";

const SPANS = { day: [30, "Last 30 days"], week: [26, "Last 26 weeks"], month: [12, "Last 12 months"] };
const percent = (share) => (share === null ? "–" : `${Math.round(share * 100)}%`);
const start = (period) => longDate(period.start, "short");

export async function renderTrends() {
  const view = h("div.stack");
  const options = Object.entries(SPANS).map(([value, [, label]]) => h("option", { value }, label));
  const span = h("select", { "aria-label": "Period", onchange: show }, options);

  async function show() {
    const trends = deskCall(`trends?by=${span.value}&periods=${SPANS[span.value][0]}`);
    fill(view, await trends.then(figures, (error) => problem(error.message)));
  }

  await show();
  return [h("div", span), view];
}

function figures({ total, periods }) {
  const ratings = total.helpful + total.unhelpful;
  const answered = `${total.answered.toLocaleString("en")} of ${counted(total.asked, "question")} had a sure answer`;
  const helped = `${total.helpful.toLocaleString("en")} of ${counted(ratings, "rating")} said it helped`;
  return [
    h(
      "div.figures",
      rate("good", "Answer rate", total.answer_rate, answered, periods, (period) => period.answer_rate),
      rate("maybe", "Helpfulness", total.helpfulness, helped, periods, (period) => period.helpfulness),
    ),
    table(periods.filter((period) => period.asked + period.helpful + period.unhelpful > 0).reverse()),
  ];
}

function rate(tone, title, overall, basis, periods, shareOf) {
  // A period without data has no bar at all, which tells it from a rate of zero.
  const bar = (period, x) =>
    shareOf(period) !== null &&
    svg(
      "g",
      {},
      svg("title", {}, `${start(period)}: ${percent(shareOf(period))}`),
      svg("rect", { class: "track", x: x + 0.12, width: 0.76, height: 1 }),
      svg("rect", { class: "bar", x: x + 0.12, width: 0.76, y: 1 - shareOf(period), height: shareOf(period) }),
    );
  const frame = { class: "chart", viewBox: `0 0 ${periods.length} 1`, preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    `section.card.stack.tight.${tone}`,
    h("h2.toned", title),
    h("p.figure", percent(overall)),
    h("p.small.quiet", basis),
    svg("svg", frame, periods.map(bar)),
    h("p.row.spread.small.quiet", h("span", start(periods[0])), h("span", start(periods.at(-1)))),
  );
}

function table(periods) {
  const columns = {
    "Answer rate": (p) => percent(p.answer_rate),
    Helpfulness: (p) => percent(p.helpfulness),
    Asked: (p) => p.asked,
    Answered: (p) => p.answered,
    Suggestions: (p) => p.suggestions,
    "No answer": (p) => p.no_answer,
    Ratings: (p) => p.helpful + p.unhelpful,
  };
  const head = h("tr", ["From", ...Object.keys(columns)].map((name) => h("th", { scope: "col" }, name)));
  const row = (period) =>
    h("tr", h("th", { scope: "row" }, start(period)), Object.values(columns).map((value) => h("td", `${value(period)}`)));
  const region = { role: "region", "aria-label": "The figures for each period", tabindex: 0 };
  return periods.length > 0 && h("div.card.scrolls", region, h("table", h("thead", head), h("tbody", periods.map(row))));
}

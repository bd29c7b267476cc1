const COLOURS = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --well: #f6f7f9; --rule: #dfe3e8; --ink: #171b22; --soft: #566070; --violet: #7536c4;
  --red: #b81f2d; --amber: #855400; --green: #136c39; --blue: #1a56c4;
  --sans: Inter, system-ui, -apple-system, "Segoe UI", sans-serif;
  --mono: ui-monospace, "SF Mono", "Cascadia Code", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0d1015; --card: #161a21; --well: #10141a; --rule: #2a313c; --ink: #e7eaf0; --soft: #a0aab9; --violet: #cba6ff;
    --red: #ff9592; --amber: #f0bd55; --green: #62d391; --blue: #8ab8ff;
  }
}
.red, .removed { --tone: var(--red); --lamp: #ff4d4f; }
.amber, .cited { --tone: var(--amber); --lamp: #ffb020; }
.green, .added { --tone: var(--green); --lamp: #22c56e; }
.blue { --tone: var(--blue); --lamp: #3d85ff; }
.grey { --tone: var(--soft); --lamp: #98a2b3; }
.red, .amber, .green, .blue, .grey, .line { --tint: color-mix(in srgb, var(--lamp) 13%, transparent); }
`;

const PAGE = `
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 70rem; margin: 0 auto; padding: 2.25rem 1.5rem; background: var(--page); color: var(--ink);
  font: .9375rem/1.5 var(--sans); overflow-wrap: break-word; }
h1, h2, h3, p, dl, dd, ul, ol, figure, pre { margin: 0; padding: 0; }
ul, ol { list-style: none; }
a { color: var(--blue); text-underline-offset: .15em; }
b { font-weight: 600; }
small, .soft { color: var(--soft); font-size: .8125rem; }
code, samp, .place { font-family: var(--mono); }
:not(pre) > code { padding: .1em .3em; border-radius: 4px; font-size: .86em; background: color-mix(in srgb, var(--soft) 12%, transparent); }
.place { font-size: .8125rem; }
button, input { font: inherit; color: inherit; }
button, summary { cursor: pointer; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: -2px; border-radius: 6px; }

body > header { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 1.125rem; align-items: start; margin-bottom: 1.5rem; }
.signal { display: grid; gap: 6px; margin-top: 4px; padding: 9px 8px; border-radius: 18px; background: #1b2029; box-shadow: 0 0 0 1px var(--rule); }
.signal i { width: 18px; height: 18px; border-radius: 50%; background: #343c49; }
[data-aspect=red] .red, [data-aspect=amber] .amber, [data-aspect=green] .green { background: var(--lamp); box-shadow: 0 0 10px var(--lamp); }
.crumbs { color: var(--soft); font-size: .875rem; }
.crumbs b { color: var(--ink); margin-right: .375rem; }
h1 { font-size: 1.875rem; line-height: 1.25; font-weight: 650; letter-spacing: -.02em; margin: .125rem 0; }
.lead { color: var(--soft); }
main, main > section:not([class]), .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: .875rem; }
main > section:not([class]) { margin-top: .625rem; }
h2 { font-size: 1.0625rem; font-weight: 600; }
.total { color: var(--soft); font-weight: 400; font-variant-numeric: tabular-nums; margin-left: .125rem; }
footer { margin-top: 2rem; color: var(--soft); font-size: .8125rem; }

summary { list-style: none; position: relative; padding-left: 1.125rem; }
summary::-webkit-details-marker { display: none; }
summary::before { content: ""; position: absolute; left: var(--inset-x, .125rem); top: calc(var(--inset-y, 0rem) + .55em); width: .4em; height: .4em;
  border: solid var(--soft); border-width: 0 1.5px 1.5px 0; transform: rotate(-45deg); }
[open] > summary::before { transform: translateY(-.1em) rotate(45deg); }
`;

const PIECES = `
.card { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; }
.badge { display: inline-block; padding: .0625rem .5rem; border-radius: 1rem; background: var(--tint); color: var(--tone);
  font-size: .75rem; font-weight: 600; white-space: nowrap; }
.notice { padding: .75rem 1rem; border: 1px solid color-mix(in srgb, var(--lamp) 55%, transparent); border-radius: 10px; background: var(--tint); }
.warnings { color: var(--soft); font-size: .875rem; }
:is(.warnings, .notice) li + li { margin-top: .25rem; }
.notice h2 { color: var(--tone); font-size: .9375rem; }
.card > .rows > li { padding: .625rem 1rem; border-top: 1px solid var(--rule); }
.card > .rows:first-child > li:first-child { border-top: 0; }
.folded > summary { --inset-x: 1rem; --inset-y: .75rem; padding: .75rem 1rem .75rem 2.125rem; font-weight: 600; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 22rem), 1fr)); gap: .875rem; }
.pair:empty { display: none; }
.panel { padding: .875rem 1rem 1rem; }
.panel h2 { margin-bottom: .5rem; font-size: .9375rem; }
.facts { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .3125rem 1.25rem; font-size: .875rem; }
.facts dt { color: var(--soft); }
.facts dd { white-space: pre-line; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .875rem; }
.figures div { padding: .75rem 1rem; }
.figures dt { color: var(--soft); font-size: .8125rem; }
.figures dd { color: var(--tone, var(--ink)); font-size: 1.75rem; line-height: 1.25; font-weight: 650; letter-spacing: -.02em; }
.bar { display: block; height: .5rem; border-radius: 1rem; background: color-mix(in srgb, var(--soft) 15%, transparent); overflow: hidden; }
.bar span { display: block; height: 100%; border-radius: inherit; background: var(--lamp); }
.funnel { display: grid; grid-template-columns: max-content minmax(3rem, 1fr) max-content auto; gap: .3125rem .75rem; font-size: .875rem; }
.funnel li { display: grid; grid-column: 1 / -1; grid-template-columns: subgrid; align-items: center; }
.funnel b { text-align: right; font-variant-numeric: tabular-nums; }
.tags { display: flex; flex-wrap: wrap; gap: .25rem .5rem; align-items: baseline; }
.tags > * { min-width: 0; }

.finding > summary { --inset-x: 1rem; --inset-y: .875rem; padding: .875rem 1rem .875rem 2.125rem; }
.finding h3 { font-size: 1rem; font-weight: 600; margin-bottom: .25rem; }
.finding > .stack { padding: 0 1rem 1rem 2.125rem; }
.probe { font-size: .875rem; }
.probe .listing { margin-top: .625rem; }
.listing { display: flex; flex-direction: column; border: 1px solid var(--rule); border-radius: 8px; background: var(--well); overflow: hidden; }
.listing figcaption { padding: .3125rem .75rem; border-bottom: 1px solid var(--rule); background: var(--tint, none); color: var(--tone, var(--soft));
  font-size: .75rem; font-weight: 600; }
.listing pre { flex: 1; max-height: 26rem; padding: .5rem 0; overflow: auto; font-size: .78125rem; line-height: 1.6; tab-size: 4; white-space: pre-wrap; }
.listing samp { display: block; padding: 0 .75rem; }
.line { display: block; position: relative; padding: 0 .75rem 0 4em; }
.line::before { content: attr(data-gutter); position: absolute; left: 0; width: 3em; text-align: right; color: var(--soft); }
.cited, .added, .removed { background: var(--tint); box-shadow: inset 3px 0 var(--lamp); }
.line mark { border-radius: 3px; background: color-mix(in srgb, var(--lamp) 35%, transparent); color: inherit; }
ins, del { text-decoration: none; }
.comment { color: var(--soft); } .string { color: var(--green); } .number { color: var(--blue); } .keyword { color: var(--violet); }
`;

const TABLES = `
.filters { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; padding: .75rem 1rem; font-size: .875rem; }
.filters input { flex: 0 1 16rem; min-width: 0; padding: .3125rem .625rem; border: 1px solid var(--rule); border-radius: 6px; background: var(--well); }
.filters input::placeholder { color: var(--soft); }
.filters button { padding: .25rem .75rem; border: 1px solid var(--rule); border-radius: 1rem; background: none; }
.filters button:hover { border-color: var(--soft); }
.filters [aria-pressed=true] { --soft: var(--card); background: var(--ink); color: var(--card); }
.filters button:focus-visible { outline-offset: 2px; }
.filters output { margin-left: auto; color: var(--soft); }
.no-match { padding: 1.5rem; border-top: 1px solid var(--rule); color: var(--soft); text-align: center; }
table { width: 100%; border-collapse: collapse; font-size: .875rem; }
tr { border-top: 1px solid var(--rule); }
th { padding: 0; background: var(--well); }
th button { width: 100%; padding: .4375rem .625rem; border: 0; background: none; color: var(--soft); font-size: .8125rem; font-weight: 600; text-align: left; white-space: nowrap; }
th button::after { content: ""; display: inline-block; width: .55em; height: .8em; margin-left: .45em; background: currentColor; opacity: .4;
  clip-path: polygon(50% 0, 100% 40%, 0 40%, 50% 0, 50% 100%, 0 60%, 100% 60%, 50% 100%); }
[aria-sort] button { color: var(--ink); }
[aria-sort=ascending] button::after { clip-path: polygon(50% 20%, 100% 75%, 0 75%); opacity: 1; }
[aria-sort=descending] button::after { clip-path: polygon(0 25%, 100% 25%, 50% 80%); opacity: 1; }
td { padding: .625rem; vertical-align: baseline; white-space: nowrap; }
td:first-child, th:first-child button { padding-left: 1rem; }
td:last-child { padding-right: 1rem; }
td.main { width: 100%; max-width: 0; white-space: normal; }
td:not(.main) > .place { display: inline-block; width: max-content; max-width: 20vw; white-space: normal; }
td .tags { margin-top: .1875rem; }
.unopenable { padding-left: 1.125rem; }
.more { display: grid; grid-template-columns: minmax(0, 1fr); gap: .75rem; padding: .625rem 0 .25rem 1.125rem; }

.feature { border-top: 1px solid var(--rule); }
.feature > summary { --inset-x: 1rem; --inset-y: .625rem; display: grid; grid-template-columns: minmax(0, 1fr) 6rem 7.5rem; gap: .25rem .75rem;
  align-items: center; padding: .625rem 1rem .625rem 2.125rem; }
.feature > summary > small { text-align: right; font-variant-numeric: tabular-nums; }
.feature > div { margin-left: 1.125rem; border-left: 1px solid var(--rule); }
.feature > div > p { padding: 0 1rem .625rem; color: var(--soft); font-size: .875rem; }
.spec { padding: .5rem 1rem; border-top: 1px solid var(--rule); font-size: .875rem; }
.drift { display: block; color: var(--red); font-size: .8125rem; }
`;

const PHONE = `
@media (max-width: 52rem) {
  table, thead, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; align-items: baseline; }
  thead tr { padding: 0 .375rem; background: var(--well); }
  th:first-child button { padding-left: .625rem; }
  tbody tr { gap: .25rem .625rem; padding: .75rem 1rem; }
  tbody td:nth-child(n) { padding: 0; min-width: 0; white-space: normal; }
  td:empty { display: none; }
  td.main { order: 1; max-width: 100%; }
  td:not(.main) > .place { display: inline; }
}
@media (max-width: 36rem) {
  body { padding: 1.25rem .75rem; }
  body > header { gap: .875rem; }
  h1 { font-size: 1.375rem; }
  .filters input { flex-basis: 100%; font-size: 1rem; }
  .funnel small { grid-column: 1 / -1; margin-top: -.125rem; }
  .funnel { grid-template-columns: max-content 1fr max-content; }
  .finding > .stack { padding: 0 .75rem .75rem; }
  .more { padding-left: 0; }
  :is(.stack, .more) > .facts { grid-template-columns: minmax(0, 1fr); gap: 0; }
  :is(.stack, .more) > .facts dd:not(:last-child) { margin-bottom: .5rem; }
  .feature > summary { grid-template-columns: 1fr auto; }
  .feature > summary > .tags { grid-column: 1 / -1; }
  .feature > div { margin-left: .5rem; }
}
@media print {
  .filters { display: none; }
  .listing pre { max-height: none; }
}
`;

export const STYLE = COLOURS + PAGE + PIECES + TABLES + PHONE;

export const STYLE = `
:root { color-scheme: light dark; --text: #1d2129; --soft: #5b6472; --paper: #fff; --card: #f6f7f9; --rule: #d9dde3; --link: #0b57d0; --weak: #9a5b00; }
@media screen and (prefers-color-scheme: dark) {
  :root { --text: #e4e7ec; --soft: #a0a8b5; --paper: #15181d; --card: #232830; --rule: #3a414c; --link: #8ab4f8; --weak: #f0b35a; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 2rem 1.1rem 14rem; max-width: 46rem; background: var(--paper); color: var(--text);
  font: 1.05rem/1.65 system-ui, sans-serif; overflow-wrap: anywhere; }
main { position: relative; }
h1 { font-size: 1.7rem; line-height: 1.25; }
h2 { font-size: 1.2rem; margin: 2rem 0 .4rem; }
a { color: var(--link); }
.answer { border-left: 3px solid var(--link); padding-left: 1rem; }
table { border-collapse: collapse; width: 100%; font-size: .95rem; }
th, td { border-bottom: 1px solid var(--rule); padding: .35rem .5rem; text-align: left; vertical-align: top; }
code { font: .9em/1.5 ui-monospace, monospace; white-space: pre-wrap; }
pre { margin: .5rem 0 0; padding: .7rem 1rem; background: var(--card); border-radius: 6px; overflow-x: auto; direction: ltr; }
pre code { white-space: pre; }
.block { margin: 1rem 0; }
math { direction: ltr; max-width: 100%; overflow: auto hidden; padding: .2em 0; }
math:not([display="block"]) { display: inline-flex; flex-wrap: wrap; align-items: baseline; }
.tml-left { text-align: left; text-align: -webkit-left; }
.tml-right { text-align: right; text-align: -webkit-right; }
.tml-overline { border-top: .065em solid; }
.tml-underline { border-bottom: .065em solid; }
.tml-fbox { padding: 3pt; border: 1px solid; }
.weak { text-decoration: underline dotted var(--weak); text-underline-offset: .25em; }
.mark, .note { color: var(--weak); }
.number { color: var(--link); cursor: pointer; font-size: .8em; padding: .4em .1em; white-space: nowrap; }
.cite:focus { outline: none; }
.cite:focus > .number { outline: 2px solid var(--link); border-radius: 3px; }
.card { display: none; position: absolute; left: 0; right: 0; z-index: 1; margin-top: -.15rem; padding: .8rem 1rem; background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px; box-shadow: 0 6px 24px #0003; font-size: .92rem; line-height: 1.5; }
.cite:hover > .card, .cite:focus-within > .card { display: block; }
.cite:hover > .card { z-index: 2; }
.card > * { display: block; }
.card q { white-space: pre-line; }
.card small { margin-bottom: .4rem; }
small, footer { color: var(--soft); }
footer { margin-top: 2rem; padding-top: .8rem; border-top: 1px solid var(--rule); font-size: .88rem; }
@media print {
  body { max-width: none; padding: 0; font-size: 11pt; }
  .card { display: none !important; }
  pre code { white-space: pre-wrap; }
  h2 { break-after: avoid; }
  tr, li { break-inside: avoid; }
  .sources a::after { content: " " attr(href); color: var(--soft); font-size: .85em; }
}`;

'use strict';

// Words for numbers, and the elements that the page is built from. Text always enters the page as a text node.

const number = value => Math.round(value).toLocaleString('en-US');
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
const rate = value => value > 0 && value < 10 ? value.toFixed(1) : number(value);
const sentence = text => /[.:?]$/.test(text) ? text : `${text}.`;

function duration(millis) {
  const seconds = Math.floor(millis / 1000);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const both = (large, unit, small, smallUnit) => `${large} ${unit}${small ? ` ${small} ${smallUnit}` : ''}`;
  if (hours >= 48) return `${number(hours / 24)} days`;
  if (hours > 0) return both(hours, 'h', minutes % 60, 'min');
  if (minutes > 0) return both(minutes, 'min', seconds % 60, 's');
  return `${seconds >= 10 ? seconds : Math.floor(millis / 100) / 10} s`;
}

const ago = millis => millis < 60_000 ? 'just now' : `${duration(millis - millis % 60_000)} ago`;
const byId = id => document.getElementById(id);

/** Children are elements or texts. Those that are false or null are left out. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.flat().filter(Boolean));
  return made;
}

const paragraph = (...children) => element('p', '', ...children);
const quiet = text => element('p', 'quiet', text);
const answer = text => element('p', 'answer', text);

/** A command to copy. No line breaks inside an option's name. */
function command(text) {
  const parts = text.split(/(?<= )(-[a-z-]+)/).map((part, place) => place % 2 ? element('span', '', part) : part);
  return element('div', 'command', element('code', '', parts), element('button', '', 'Copy'));
}

/** Shows a list that the server has cut short. */
function items(list, toChildren) {
  const rest = list.count - list.items.length;
  return element('ul', 'items',
    list.items.map(item => element('li', 'stack', toChildren(item))),
    rest > 0 && element('li', 'quiet', `And ${number(rest)} more.`));
}

const shownBefore = new Map();

/** Replaces an element's children only if they differ, so that a selection or the focus outlasts a refresh. */
function fill(id, ...children) {
  const wanted = element('div', '', ...children);
  if (!shownBefore.get(id)?.isEqualNode(wanted)) {
    shownBefore.set(id, wanted.cloneNode(true));
    byId(id).replaceChildren(...wanted.childNodes);
  }
}

function setTone(id, tone) {
  if (tone) byId(id).dataset.tone = tone;
  else delete byId(id).dataset.tone;
}

// A browser offers the clipboard only on localhost and over HTTPS. Elsewhere the command is selected instead.
document.addEventListener('click', async ({ target: button }) => {
  if (!button.matches('.command button')) return;
  const code = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = 'Copied';
  } catch {
    getSelection().selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => { button.textContent = 'Copy'; }, 2000);
});

// The search page. tools/site/search.py writes the index.
import * as pagefind from "../pagefind/pagefind.js";

const AT_ONCE = 10;
const query = (new URLSearchParams(location.search).get("q") ?? "").trim();
const ASKING = /^(?:(?:what|why|how|is|are|do|does|a|an|the) )+|\?$/g; // Pagefind demands every word
const typed = query.replaceAll('"', "").toLowerCase().split(/\s+/).join(" ").replace(ASKING, "");
const status = document.getElementById("search-status");
const more = document.getElementById("more-passages");

const search = async (words, filters) => (await pagefind.search(words, { filters })).results;

// For a word that it lacks, Pagefind would offer any beginning of it, down to a single letter.
async function occurs(word) {
  if ((await search(`"${word}"`)).length) return true;
  const [best] = await search(word);
  return best !== undefined && (await best.data()).content.toLowerCase().includes(word);
}

// What bears this name comes first, then the very phrase, and then its words in any order.
// Quotation marks leave out the last, and so does a number, whose point Pagefind ignores.
async function ranks(words) {
  const [named, aliased] = [await search(null, { name: words }), await search(null, { alias: words })];
  const known = (await Promise.all(words.split(" ").map(occurs))).every(Boolean);
  const loose = known ? await search(words) : [];
  const exact = new Set((await search(`"${words}"`)).map(({ id }) => id));
  const strict = query.includes('"') || /\d\.\d/.test(words);
  const marked = (result) => loose.find(({ id }) => id === result.id) ?? result;
  return [
    named.map(marked),
    aliased.map(marked),
    loose.filter(({ id }) => exact.has(id)),
    strict ? [] : loose,
  ].map((results) => results.map((result) => ({ ...result, words })));
}

// The book has "symmetrisation", and keeps its sources' "localization".
async function find() {
  const spellings = ["is", "iz"].map((form) => typed.replace(/(?<=\w{3})i[sz](?=e|at|ing)/g, form));
  const found = await Promise.all([...new Set([typed, ...spellings])].map(ranks));
  const ranked = found[0].flatMap((_, rank) => found.flatMap((each) => each[rank]));
  return ranked.filter(({ id }, i) => ranked.findIndex((other) => other.id === id) === i);
}

async function entry({ data, words }) {
  const { filters, excerpt } = await data();
  const [link, text, item] = ["a", "p", "li"].map((tag) => document.createElement(tag));
  link.href = filters.address[0];
  link.search = new URLSearchParams({ mark: words }); // for place.js
  link.textContent = filters.place[0];
  text.innerHTML = excerpt; // escaped by Pagefind
  item.append(link, text);
  return item;
}

async function showNext(waiting) {
  const entries = await Promise.all(waiting.splice(0, AT_ONCE).map(entry));
  document.getElementById("passages").append(...entries);
  more.hidden = waiting.length === 0;
}

document.querySelector(".bd-search-container input").value = query;
status.textContent = "Type a word, a phrase or a number, such as Theorem 10.1.";
if (typed.trim()) {
  status.textContent = "Searching…";
  const found = await find().catch((error) => {
    status.textContent = "The index could not be fetched. Reload the page to try again.";
    throw error;
  });
  status.textContent = `${found.length || "No"} passage${found.length === 1 ? "" : "s"} found.`;
  if (!found.length && typed.includes(" ") && !query.includes('"')) status.append(" Try fewer words.");
  more.addEventListener("click", () => showNext(found));
  await showNext(found);
}

// The search page's results, from the index of places that routebook/search.py writes.

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "object") return;
  const MOST = 50,
    IDLE = [...stopwords, "how", "what", "why", "which", "do", "does", "can", "i", "my"];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const plain = (text) => text.normalize("NFD").replace(/\p{Mark}/gu, "").toLowerCase();
  const wordsOf = (text) => plain(text).match(/[\p{Letter}\p{Number}]+/gu) ?? [];

  // A word finds those that it begins, in the singular too. Stems would take "betweenness" for
  // "between".
  function tests(query) {
    const words = wordsOf(query),
      telling = words.filter((word) => !IDLE.includes(word));
    return (telling.length ? telling : words).map((word) => {
      const start = word.replace(/(?<=..[^s])(ies|s)$/, "");
      return (other) => (word.length > 2 ? other.startsWith(start) : other === word);
    });
  }

  function weigh(place, asked) {
    const matched = (words) => asked.filter((test) => words.some(test)).length;
    const hits = (words) => words.filter((word) => asked.some((test) => test(word))).length;
    const heading = wordsOf(place.inCode ? place.heading.split(".").at(-1) : place.heading),
      paragraphs = place.prose.map(wordsOf),
      prose = paragraphs.flat();
    if (matched([...wordsOf(`${place.heading} ${place.other}`), ...prose]) < asked.length) return;
    const counts = paragraphs.map(matched),
      best = Math.max(0, ...counts),
      named =
        matched(heading) > 0 &&
        matched(wordsOf(place.heading)) === asked.length &&
        !place.anchor.startsWith("exercise-");
    const score =
      (named ? 100 * (1 + hits(heading) / heading.length) : 2 * matched(heading)) +
      (4 * best) / asked.length +
      (4 * hits(prose)) / (hits(prose) + 0.5 + prose.length / 100);
    const quote = place.prose[named ? 0 : counts.indexOf(best)] ?? "";
    return { ...place, score, named, said: best === asked.length, quote };
  }

  // First the places of that name, then the two best functions, then the rest. A page's further
  // hits give way to other pages'.
  function ranked(asked) {
    const byScore = (a, b) => b.score - a.score,
      seen = new Map();
    const found = Search._index.flatMap((place) => weigh(place, asked) ?? []).sort(byScore);
    const functions = found.filter((hit) => hit.inCode && (hit.named || hit.said)).slice(0, 2);
    for (const hit of found) {
      seen.set(hit.url, (seen.get(hit.url) ?? 0) + 1);
      if (functions.includes(hit)) hit.score = hit.named ? hit.score : 50 + hit.score;
      else if (hit.inCode || !hit.named) hit.score = Math.min(hit.score, 10) / seen.get(hit.url);
    }
    return found.sort(byScore);
  }

  function item(hit, asked) {
    const isHit = (word) => wordsOf(word).some((part) => asked.some((test) => test(part)));
    const words = hit.quote.split(" "),
      at = words.findIndex(isHit),
      from = hit.named ? 0 : Math.max(0, at - 14);
    const excerpt = make("p", { className: "context" });
    excerpt.append(from ? "… " : "");
    for (const word of words.slice(from, from + 40)) {
      const text = word.replace(/[⟦⟧]/g, "");
      excerpt.append(isHit(word) ? make("mark", { textContent: text }) : text, " ");
    }
    excerpt.append(from + 40 < words.length ? "…" : "");
    // A text fragment leads to the very words. A browser that misses them opens the section.
    const around = words.slice(Math.max(0, at - 4), at + 6).join(" "),
      phrase = around.split(/\S*[⟦⟧·]\S*/).find(isHit)?.trim() ?? "",
      exact = phrase.split(" ").length > 2 && !hit.named && !hit.inCode;
    const fragment = exact ? `:~:text=${encodeURIComponent(phrase).replaceAll("-", "%2D")}` : "";
    const entry = make("li");
    entry.append(
      make("a", {
        href: `${hit.url}#${hit.anchor}${fragment}`,
        textContent: hit.heading.replace(/[⟦⟧]/g, ""),
      }),
      hit.heading === hit.page ? "" : make("span", { textContent: ` in ${hit.page}` }),
      excerpt,
    );
    return entry;
  }

  Search.query = (query) => {
    const asked = tests(query),
      found = asked.length ? ranked(asked) : [];
    Search.stopPulse();
    Search.title.textContent = "Results";
    const cut = found.length > MOST ? `, and the best ${MOST} shown` : "";
    Search.status.textContent = found.length
      ? `Search finished: ${found.length} found${cut}.`
      : "Search finished: no part of the book has all of these words.";
    Search.output.append(...found.slice(0, MOST).map((hit) => item(hit, asked)));
  };
});

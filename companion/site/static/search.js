// Lists the sections that find.js finds for the query in the page's address, after "?q=".
const query = new URLSearchParams(location.search).get("q")?.trim();
const status = document.getElementById("search-status");
const MOST = 30;

if (query) {
  document.querySelector(".bd-search-container input").value = query;
  status.textContent = "Searching…";
  try {
    const { find } = await import("./find.js");
    const results = await find(query);
    for (const found of await Promise.all(results.slice(0, MOST).map((result) => result.data()))) {
      const [item, link, excerpt] = ["li", "a", "p"].map((tag) => document.createElement(tag));
      link.href = found.meta.address;
      link.textContent = found.meta.title;
      excerpt.innerHTML = found.excerpt; // Pagefind escapes it, and adds only <mark>
      item.append(link, excerpt);
      document.getElementById("search-results").append(item);
    }
    const count = results.length > MOST ? `The best ${MOST} of ${results.length}` : results.length;
    status.textContent = results.length ? `${count} found.` : "Nothing was found.";
  } catch {
    status.textContent = "Search works only when the site comes from a web server.";
  }
}

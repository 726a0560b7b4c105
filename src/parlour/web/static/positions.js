// A move is a link, so it would drop a position that has been typed and not yet set up. This takes that text along.
document.addEventListener("click", (event) => {
  const link = event.target.closest("#result a[href]");
  if (!link) return;
  const address = new URL(link.href);
  const typed = document.getElementById("field-position").value;
  if (typed === address.searchParams.get("position")) address.searchParams.delete("draft");
  else address.searchParams.set("draft", typed);
  if (address.searchParams.has("draft") || link.href.includes("&draft=")) link.href = address;
});

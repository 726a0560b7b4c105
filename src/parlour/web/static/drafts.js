// A link or a reload would drop what has been typed in the form and not yet sent. This carries it to the next page.
{
  const fields = [...document.querySelectorAll("#question :is(input:not([type=hidden]), select, textarea)")];
  const state = (field) => (field.type === "checkbox" ? "checked" : "value");
  const names = new Map(fields.map((field) => [field, `${document.title} ${field.id} ${field[state(field)]}`]));
  const drafts = JSON.parse(sessionStorage.getItem("drafts")) ?? {};
  for (const [field, name] of names) if (name in drafts) field[state(field)] = drafts[name];

  let submitted = false;
  addEventListener("submit", (event) => { submitted = event.target.id === "question"; });
  addEventListener("pageshow", () => { submitted = false; });
  addEventListener("pagehide", () => {
    const unsent = submitted ? [] : fields.map((field) => [names.get(field), field[state(field)]]);
    sessionStorage.setItem("drafts", JSON.stringify(Object.fromEntries(unsent)));
  });
}

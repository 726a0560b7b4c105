"""Let the manual read well both as plain Markdown and as a built site."""

import re


def on_page_markdown(markdown: str, **context: object) -> str:
    """Remove from a page what only a reader of the plain Markdown needs."""
    # The paragraph above a `:::` block stands in for the docstring, which the site has.
    markdown = re.sub(r"(?:^.+\n)+\n(?=::: )", "", markdown, flags=re.MULTILINE)
    # GitHub needs a bar in a table's code to be escaped, and Python-Markdown would show the backslash.
    return re.sub(r"^\|.*", lambda row: row[0].replace(r"\|", "|"), markdown, flags=re.MULTILINE)

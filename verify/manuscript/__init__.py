"""LaTeX and Markdown sources to links, and links to statuses. Nothing here is trusted."""

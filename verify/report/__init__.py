"""Certificates for people: HTML, Markdown, LaTeX and the terminal."""

"""How a certificate is written, and what it holds for people. No verdict depends on this, so it is not trusted."""

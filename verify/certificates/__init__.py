"""What a certificate holds for people: notes, exhibits and figures. No verdict depends on it, so it is not trusted."""

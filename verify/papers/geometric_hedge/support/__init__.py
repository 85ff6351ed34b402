"""What the claims need beside the replay of rounds: probabilities, eigenvalues, and hard games."""

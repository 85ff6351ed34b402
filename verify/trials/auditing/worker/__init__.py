"""What runs beside the learner, maybe in another interpreter: Python 3.6, with the standard library alone."""

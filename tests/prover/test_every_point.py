"""A condition at a point x may be meant of every x, and a refutation must serve for that reading too."""

import pytest

import verify

BOUNDED = [r"\|\nabla f(x)\| \le G", "f is convex"]
NONNEGATIVE = ["f(x) >= 0", "f is L-smooth", "L > 0"]
TAIL = ["P(X > t) <= exp(-t)", "t > 0"]


def decide(claim, given, budget):
    random = ["X"] * ("X" in claim)
    return verify.certify(verify.inequality("c", claim, given=given, random=random), verify.Effort(budget=budget))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (r"\|\nabla f(x) - \nabla f(y)\| \le 2G", BOUNDED),
        ("f(x) + f(y) >= 0", ["f(x) >= 0"]),
        (r"\|x - z\| \le D", [r"\|x - y\| \le D", "x, y, z in K"]),
        ("f'(x)^2 <= 2*L*f(x)", NONNEGATIVE),
        ("f(y) <= f(x) + ∇f(x)*(y - x) + L*(y - x)^2/2", ["|∇f(x) - ∇f(y)| <= L*|x - y|"]),
        ("E[X] <= t + 2", TAIL),
    ],
)
def test_what_is_false_only_if_one_point_is_meant_is_not_refuted(claim, given):
    certificate = decide(claim, given, 0.3)
    assert certificate.verdict == "undecided"
    assert "may be true if they hold for every" in certificate.evidence.reason


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (r"f(x) - f(y) \le G\|x - y\|", BOUNDED, "proved"),
        (r"f(y) - f(x) \le G\|x - y\|/2", BOUNDED, "refuted"),
        ("f'(x)^2 <= L*f(x)", NONNEGATIVE, "refuted"),
        ("f'(x_0)^2 <= 2*L*f(x_0)", ["f(x_0) >= 0", *NONNEGATIVE[1:]], "refuted"),
        ("x <= y", ["f(x) <= f(y)", "f is convex"], "refuted"),
        ("f(y) <= f(x)", ["f'(x) == 0", "f is convex"], "refuted"),
    ],
)
def test_a_verdict_that_no_reading_changes_stands(claim, given, verdict):
    assert decide(claim, given, 10).verdict == verdict

"""Check a step of a proof: the tuning of Hedge, first as it should be and then with the wrong logarithm."""

import verify

for rate, verdict in [("sqrt(8*log(K)/T)", "proved"), ("sqrt(8*log2(K)/T)", "refuted")]:
    result = verify.prove(
        r"\frac{\ln K}{\eta} + \frac{\eta T}{8} \le \sqrt{T \ln(K) / 2}",
        given=["K >= 2", "T >= 1", f"eta = {rate}"],
        integers=["K", "T"],
    )
    print(result, end="\n\n")
    assert result.verdict == verdict

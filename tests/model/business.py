"""A made-up table of customers in three segments, with all that such tables bring."""

import numpy as np

ANSWERS = ["Disagree", "Neutral", "Agree"]


def write_customers(path, rows=300, seed=0, shares=(1, 1, 1)):
    """Gives each row's true segment."""
    rng = np.random.default_rng(seed)
    segment = np.repeat(np.arange(3), np.array(shares) * rows // sum(shares))
    spend = np.array([20, 300, 5000])[segment] * rng.lognormal(0, 0.2, len(segment))
    age, visits = (
        np.array(means)[segment] + rng.normal(0, 1.5, len(segment)) for means in ([25, 60, 40], [30, 10, 50])
    )
    lines = ["name,age,spend,visits,region,opinion,response"]
    for at, own in enumerate(segment):
        region = "North" if own == 2 and at % 2 else ["South", "East"][at % 5 == 0]
        cells = f"{age[at]:.1f},{spend[at]:.2f},{visits[at]:.1f},{region},{ANSWERS[own]},{int(at % 10 < 1 + 2 * own)}"
        lines.append(f"person {at:03},{cells}")
    path.write_text("\n".join(lines) + "\n")
    return segment

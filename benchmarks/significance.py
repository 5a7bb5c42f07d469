"""How often the tests find a difference between two simulated predictors."""

from simulation import rejection_rates

for queries in (43, 249):
    for settings, correlations in (
        (1, (0.5, 0.5)),
        (7, (0.5, 0.5)),
        (7, (0.6, 0.4)),
        (7, (0.7, 0.2)),
    ):
        rates = rejection_rates(queries, settings, correlations, trials=400)
        found = "  ".join(f"{name} {rate:.1%}" for name, rate in rates.items())
        print(f"  {queries} queries, {settings} settings, r = {correlations}: {found}", flush=True)

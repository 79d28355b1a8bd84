"""The script a Python user writes today: pandas, statsmodels and seaborn, three figures a pair.

usage: statsmodels_report.py FILE OUT_DIR Y X...
Above 5,000 rows it plots a sample, as a careful user would; the fits use every row.
"""

import sys
from pathlib import Path

import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
import statsmodels.api as sm

source, out, y, *xs = sys.argv[1:]
out = Path(out)
out.mkdir(parents=True, exist_ok=True)
data = pd.read_csv(source, usecols=[y, *xs])
html, markdown = [], []
for i, x in enumerate(xs):
    fit = sm.OLS(data[y], sm.add_constant(data[x])).fit()
    shown = data if len(data) <= 5000 else data.sample(5000, random_state=0)
    residual, fitted = fit.resid[shown.index], fit.fittedvalues[shown.index]

    line, ax = plt.subplots(figsize=(7, 4.5), layout="tight")
    sns.regplot(shown, x=x, y=y, ax=ax, ci=None)
    band = fit.get_prediction(sm.add_constant(shown[x].sort_values())).conf_int()
    ax.fill_between(shown[x].sort_values(), band[:, 0], band[:, 1], alpha=0.2)

    squares, axes = plt.subplots(1, 2, figsize=(7, 3.5), layout="tight")
    for ax, baseline in zip(axes, (data[y].mean(), fitted), strict=True):
        ax.vlines(shown[x], baseline, shown[y])
        ax.scatter(shown[x], shown[y], s=8)

    checks, axes = plt.subplots(1, 2, figsize=(7, 3.5), layout="tight")
    axes[0].scatter(fitted, residual, s=8)
    sm.qqplot(residual, line="s", ax=axes[1])

    summary = fit.summary()
    html.append(summary.as_html())
    markdown.append(f"```\n{summary}\n```")
    for name, figure in (("line", line), ("squares", squares), ("checks", checks)):
        figure.savefig(out / f"{i}-{name}.png", dpi=150)
        plt.close(figure)
        html.append(f'<img src="{i}-{name}.png">')
        markdown.append(f"![]({i}-{name}.png)")
(out / "index.html").write_text("\n".join(html))
(out / "report.md").write_text("\n\n".join(markdown))

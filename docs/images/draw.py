"""Redraw the pictures of docs/pictures.md: python docs/images/draw.py"""

from pathlib import Path

from sklearn.datasets import load_diabetes, load_iris

from treeproof import plots
from treeproof.estimators import TreeClassifier, TreeRegressor

iris = load_iris(as_frame=True)
petals, species = iris.data.iloc[:, 2:], iris.target_names[iris.target]
flowers = TreeClassifier(max_depth=2).fit(petals, species)

X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
overgrown = TreeRegressor().fit(X[:300], y[:300])
by_bmi = TreeRegressor(max_depth=2).fit(X[["bmi"]], y)

for name, figure in {
    "tree": plots.plot_tree(flowers),
    "regions": plots.plot_regions(flowers, petals, species),
    "steps": plots.plot_steps(by_bmi, X, y),
    "depths": plots.plot_depths(overgrown, X[300:], y[300:]),
    "pruning": plots.plot_pruning(overgrown, leaf_penalty=100),
}.items():
    figure.savefig(Path(__file__).with_name(f"{name}.png"), dpi=110)

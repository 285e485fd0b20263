# %% [markdown]
# # 6. Preparing tables
#
# A model wants a full matrix of numbers. A real table says "Japan" in one cell, and nothing at all in
# the next. **How much fuel does a heavy car from 1980 use, and what does the average penguin weigh if
# the big ones would not stay on the scales?** Both answers depend on choices that we make before any
# model sees the data.
#
# By the end of this chapter you will be able to
#
# - turn categories into columns that mean the same thing for every batch of rows;
# - let a linear model learn that the effect of one feature depends on another;
# - tell three kinds of missing value apart, and say when dropping or filling them will mislead you.
#
# You need linear regression and validation data from [chapter 3](03_regression_and_overfitting.ipynb),
# and the sigmoid and the penalty on weights from [chapter 2](02_softmax_and_nll.ipynb).
#
# <span class="with-kernel">*Opened alone, as in Colab? Upload the book's wheel, and first run
# `%pip install ./other_forms*.whl`.*</span>

# %%
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.experimental import enable_iterative_imputer  # noqa: F401 (unlocks IterativeImputer)
from sklearn.impute import IterativeImputer, SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from chapter_code.data import load_airquality, load_auto, load_penguins
from chapter_code.display import show, show_source, slider
from chapter_code.display.drawings import preparing_tables as draw
from chapter_code.features import cross, mar, mcar, missing_mask, nmar, one_hot

_ = threadpool_limits(1)  # on data this small, more threads only get in each other's way

# %% [markdown]
# ## Categories
#
# Our label $y$ is a car's fuel use in litres per 100 km, which we get from its miles per gallon. Its
# origin is a **categorical** feature: one of a few names, with no arithmetic between them.

# %%
cars = load_auto()
cars["fuel"] = 235.215 / cars["mpg"]
cars.groupby("origin")["fuel"].agg(["count", "mean"]).round(1)

# %% [markdown]
# We need a fair score for each way of preparing the table, and there are too few cars to spare many for
# a test. So we use **cross-validation**: cut the rows into ten parts, and predict each with a model
# that was fitted to the other nine. The score is the RMSE, the root of the mean squared error,
# here in litres. Our model is always `Ridge`, which is linear regression with a penalty on the squared
# weights. We keep its strength, which scikit-learn calls `alpha`, tiny.
#
# ### A pitfall: numbering the categories
#
# The quickest way from names to numbers is to count them off: Europe 0, Japan 1, USA 2. This is **ordinal encoding**.


# %%
def rmse(X, y, model=None, seed=0):
    parts = KFold(10, shuffle=True, random_state=seed)
    predicted = cross_val_predict(model or Ridge(alpha=0.01), X, y, cv=parts)
    return np.sqrt(np.mean((predicted - y) ** 2))


origins, fuel = ["Europe", "Japan", "USA"], cars["fuel"].to_numpy()
numbered = np.array([[origins.index(origin)] for origin in cars["origin"]])
print("predicted for", origins, Ridge(0.01).fit(numbered, fuel).predict([[0], [1], [2]]).round(1))
print(f"RMSE: no features {rmse(0 * numbered, fuel):.2f}, numbered {rmse(numbered, fuel):.2f}")

# %% [markdown]
# Japan's cars use the least fuel, yet the model puts them halfway between Europe's and America's. It
# must, since 1 is halfway between 0 and 2. We have told it that the alphabet is a fact about cars.
#
# ### One-hot encoding
#
# Give each category a column of its own. Europe becomes $[1, 0, 0]$, Japan $[0, 1, 0]$ and the USA
# $[0, 0, 1]$. This is **one-hot encoding**, which chapter 2 used for labels. Statisticians call the columns
# **dummy variables**. For a value $x$ and the
# categories $c_1, \dots, c_K$,
#
# $$\text{one-hot}(x) = \big[\mathbb{I}(x = c_1), \dots, \mathbb{I}(x = c_K)\big],$$
#
# where $\mathbb{I}$ is 1 if its statement is true, and 0 if not. The dot product with the weights
# $\mathbf{w}$ now picks out one weight, so each category gets its own prediction. In the code,
# `column_of` is a dictionary from each category to its place in the list.

# %%
show_source(one_hot)

# %%
X = one_hot(cars["origin"], origins)
model = Ridge(0.01).fit(X, fuel)
print("predicted for", origins, model.predict(one_hot(origins, origins)).round(1))
print(f"RMSE: one-hot {rmse(X, fuel):.2f}")

# %% [markdown]
# The predictions are now the three means, and the error has fallen.
#
# One column is redundant, because the three always add up to 1: they are **collinear**. Add 5 to every weight and take 5 from
# the bias, and no prediction changes. Our tiny penalty settles the tie in favour of the smallest weights.
# Either way, only the *differences* between these weights mean anything.
#
# ### A category that we have never seen
#
# One day a Korean car will arrive, or one whose origin nobody wrote down. The model has no weight for
# it, so we must decide what happens. By default `one_hot` refuses, since a stranger is so often a typing
# mistake. We can ask for a row of zeros instead, which leaves the model with its bias alone. Or we can
# list `None` as a category, and the missing values get a column to themselves.

# %%
arrivals = ["Japan", "Korea", None]
try:
    one_hot(arrivals, origins)
except ValueError as refusal:
    print(refusal)
print(one_hot(arrivals, origins, unknown="zeros"))
print(one_hot(arrivals, [*origins, None], unknown="zeros"))

# %% [markdown]
# ## Feature crosses
#
# Take two categorical features: a car's type (SUV, truck or family) and its origin (USA or Japan). With
# their one-hot columns side by side, a linear model predicts
#
# $$\hat y = b + w_\text{type} + w_\text{origin}.$$
#
# These weights are **main effects**: each adds the same amount, whatever the other feature says. If an
# American truck uses 6 litres more than an American family car, then a Japanese truck must use 6 more
# than a Japanese family car. Should that gap really be 2, the features have an **interaction**, and no
# choice of weights can fit it.
#
# The remedy is a new feature, the **cross**, whose categories are all the *pairs*:
#
# $$\hat y = b + w_\text{type} + w_\text{origin} + w_\text{type, origin}.$$
#
# A pair's column is the product of two one-hot columns, since a product of zeros and ones is 1 only when
# both are. The model is still linear in its weights.

# %%
show_source(cross)

# %% [markdown]
# Here is the design matrix of four cars: a 1 for the bias, three types, two origins and six pairs. The
# type varies fastest, so the American pairs come first. (`np.c_` sets columns side by side.)

# %%
types, places = ["SUV", "truck", "family"], ["USA", "Japan"]
kind, place = ["SUV", "truck", "family", "SUV"], ["USA", "Japan", "USA", "Japan"]
blocks = [one_hot(kind, types), one_hot(place, places), cross(kind, place, types, places)]

names = ["1", *types, *places, *[f"{t} {p}" for p in places for t in types]]
pd.DataFrame(np.c_[np.ones(4), *blocks], [kind, place], names, dtype=int)

# %% [markdown]
# ### Did every size of car save the same?
#
# Our real cars have no type, but we can make categories by cutting a number into ranges, or **bins** (**discretization**).
# We cut the weight (in pounds) into three sizes, and the year into three eras. Fuel grew dear in the
# 1970s, and cars grew thriftier. Main effects say that every size saved the same number of litres.

# %%
sizes, eras = ["light", "medium", "heavy"], ["1970-73", "1974-78", "1979-82"]
cars["size"] = pd.cut(cars["weight"], [0, 2200, 2800, np.inf], labels=sizes)
cars["era"] = pd.cut(cars["year"], [0, 73, 78, np.inf], labels=eras)

main = np.c_[one_hot(cars["size"], sizes), one_hot(cars["era"], eras)]
pairs = cross(cars["size"], cars["era"], sizes, eras)
designs = {"main effects": main, "with the cross": np.c_[main, pairs]}
fitted = {name: Ridge(0.01).fit(X, fuel).predict(X) for name, X in designs.items()}
show(
    draw.interaction(cars, fitted),
    alt="Heavy cars saved the most fuel. Parallel lines miss that, and the cross fits every mean.",
)
cars.pivot_table("weight", "size", "era", observed=True).round().astype(int)  # mean pounds

# %% [markdown]
# A heavy car of 1980 used between ten and eleven litres, six fewer than one of the early 1970s. The
# light cars saved little more than two. Do not give the engines all the credit: the table shows that
# "heavy" cars also shed some 600 pounds. A bin hides whatever changes inside it. The unit matters
# too: in miles per gallon, as chapter 3 counts, a litre saved is worth far more to a light car.
#
# With a weight for each pair, the model passes through all nine means. But more columns can only fit
# the training rows better, so we ask cross-validation for the RMSE, with five different shuffles. The
# rival that needs no preparing at all is a line through the weight and the year, as plain numbers.

# %%
numbers = StandardScaler().fit_transform(cars[["weight", "year"]])
designs |= {"no bins": numbers, "no bins, with the product": np.c_[numbers, numbers.prod(axis=1)]}
designs["only the year in bins"] = np.c_[numbers[:, 0], one_hot(cars["era"], eras)]
scores = {name: [rmse(X, fuel, seed=seed) for seed in range(5)] for name, X in designs.items()}
pd.DataFrame(scores).rename_axis("shuffle").round(2)

# %% [markdown]
# The cross beats the main effects on every shuffle, though modestly. But look at the third column: cutting
# the numbers into bins threw away far more than the cross won back. The last column shows that the loss is
# all in the weight, whose effect is smooth. The year loses nothing in bins, since thrift came in jumps. So try a
# number as a number first. Two numbers interact through their product, which here adds very little.
#
# Crosses are costly, too. Two features of 100 categories make 10,000 pairs, and a pair that never occurs
# in training learns nothing. [Chapter 12](12_factorization_machines_and_autoencoders.ipynb) has a cure.
#
# ### A pitfall: numbering only the pairs that occur
#
# pandas seems to offer a short cut. Join the two names, and let `cat.codes` number the results. We train
# on all the cars in this way. Later a batch arrives that happens to hold only the last era's.


# %%
def careless(rows):
    joined = rows["size"].astype(str) + " " + rows["era"].astype(str)
    return np.eye(9)[joined.astype("category").cat.codes]  # row k of np.eye is one-hot for k


def careful(rows):
    return cross(rows["size"], rows["era"], sizes, eras)


def try_on_batch(encode):
    model = Ridge(0.01).fit(encode(cars), fuel)
    batch = cars[cars["era"] == "1979-82"]
    batch = batch.assign(column=encode(batch).argmax(axis=1), guess=model.predict(encode(batch)))
    return batch.groupby("size", observed=True)[["column", "guess", "fuel"]].mean().round(1)


try_on_batch(careless)

# %% [markdown]
# Nothing crashed, and the model says that light cars drink like heavy ones. The batch has just three
# pairs, so they were numbered 0, 1 and 2. In training, those columns stood for the *heavy* cars of the
# three eras. **A column's meaning must never depend on the batch.** That is why `one_hot` and `cross`
# make you name the categories: choose them once, from the training set, and keep them with the model.

# %%
try_on_batch(careful)

# %% [markdown]
# ## Missing values
#
# Here are daily readings of New York's air in 1973. pandas writes `NaN`, "not a number", for a hole. The
# **missingness mask** $M$ is a matrix of the same shape as the table, with $M_{nd} = 1$ if feature $d$
# of row $n$ is missing, and 0 if it is there. The figure lays $M$ on its side, so the days run across.

# %%
show_source(missing_mask)

# %%
air = load_airquality()
M = missing_mask(air)
print(air[3:6], M[3:6], sep="\n")
print(f"{M.mean():.0%} of the cells are missing, in {M.any(axis=1).mean():.0%} of the rows")
show(draw.mask(M, air), alt="Ozone is missing on most days of June, and now and then elsewhere.")

# %% [markdown]
# We could **drop** every row with a hole (**complete-case analysis**), but a few holes cost many rows. Or we could **impute**, which
# means to fill each hole with a guess. Whether either is safe depends on *why* the values are missing.
#
# ### Three kinds of missingness
#
# Suppose that we measure penguins' flippers, and then try to weigh the birds.
#
# | Kind | What happened | The chance of a hole depends on |
# |---|---|---|
# | **MCAR**, missing completely at random | The scales' battery fails now and then | Nothing |
# | **MAR**, missing at random | We often skip the birds whose flippers we found to be long | Only values that we have |
# | **NMAR**, not missing at random | Heavy birds often kick free of the scales | The missing value itself |
#
# MAR is a confusing name. It means random *among the birds with the same flippers*. Write $x$ for the
# mass, $f$ for the flipper length, and $m$ for the mask of the mass (1 if it is missing). Then
#
# $$\text{MCAR: } p(m \mid x, f) = p(m), \qquad \text{MAR: } p(m \mid x, f) = p(m \mid f),$$
#
# and NMAR is the case where $x$ cannot be struck out.
#
# With real holes we never learn the truth, so we take complete penguins and make the holes ourselves.
# The function `chances` gives each bird the chance $\text{sigmoid}(s u + b)$ of losing its mass. Here $u$
# is the cause, in standard deviations above its mean, and $s$ is the `strength`. The bias $b$ is set so
# that the mean chance is `rate`. Then `hide` tosses a coin with that chance for each bird.

# %%
show_source(mcar, mar, nmar)

# %%
penguins = load_penguins().dropna()
flipper, mass = penguins[["flipper_length_mm", "body_mass_g"]].to_numpy(dtype=float).T
print(f"{len(mass)} penguins with a true mean of {mass.mean():.0f} g")


def three_kinds(rate, strength, seed=0):
    return {
        "MCAR": mcar(mass, rate, seed),
        "MAR": mar(mass, flipper, rate, strength, seed),
        "NMAR": nmar(mass, rate, strength, seed),
    }


slider(
    lambda rate, strength: draw.holes(flipper, mass, three_kinds(rate, strength)),
    alt="MCAR thins the cloud evenly, MAR removes its right side, and NMAR removes its top.",
    stills=[{"strength": 1.5}, {"strength": 10}],
    rate=([0.1, 0.2, 0.4, 0.6], 0.4),
    strength=([-10, -3, -1.5, 0, 1.5, 3, 10], 3),
)

# %% [markdown]
# MCAR thins the cloud evenly. MAR eats it from the right, and NMAR from the top. At a strength of 0 the
# three are the same. Now raise the strength, and watch the solid line. Under MAR, the birds left at any
# flipper length are typical of that length, as long as some are left. (The line still tilts, because
# the cloud is a little curved.) Under NMAR they are the lighter ones, so the line sags further.
#
# ### What dropping and imputing do to the mean
#
# Three birds weigh 3, 4 and 5 kg, and the heaviest escapes. Dropping its row gives a mean of three and a
# half. Filling its hole with that mean changes nothing. But if we know that it had long flippers, we can
# guess that it was heavy. That is **regression imputation**: fit a line to the complete rows, and read
# each missing value off it. scikit-learn's `IterativeImputer` does so (`skip_complete` spares it the
# columns with no holes), while `SimpleImputer` fills in the mean.
#
# We hide 40% of the masses 50 times over, at the milder strength 1.5, and note each method's error in
# the mean mass. The average of those errors is its **bias**. (This is the statisticians' sense of the
# word, and has nothing to do with $b$.)


# %%
def impute(imputer, column):
    return imputer.fit_transform(np.c_[flipper, column])[:, 1]


methods = {
    "drop the rows": lambda column: column[~np.isnan(column)],
    "impute the mean": lambda column: impute(SimpleImputer(), column),
    "impute by regression": lambda column: impute(IterativeImputer(skip_complete=True), column),
}
trials = pd.DataFrame([three_kinds(0.4, 1.5, seed) for seed in range(50)])
errors = {
    name: pd.DataFrame(
        {how: [methods[how](c).mean() - mass.mean() for c in runs] for how in methods}
    )
    for name, runs in trials.items()
}
show(
    draw.biases(errors),
    alt="No method is biased under MCAR. Regression does best under MAR. All fail under NMAR.",
)
pd.DataFrame({name: runs.mean() for name, runs in errors.items()}).round().astype(int)

# %% [markdown]
# Each dot is one trial, and each bar is a bias.
#
# - Under **MCAR**, the birds that remain are a fair sample. Each bar is near 0, and misses it only
#   because 50 trials are not many.
# - Under **MAR**, dropping is badly biased, and imputing the mean repeats its error exactly. Regression
#   removes most of the bias, because it uses the column that caused the holes. A little stays, since mass
#   is not quite a straight line in flipper length.
# - Under **NMAR**, regression helps as far as flippers betray mass. But it learns its line from birds
#   that are light for their flippers, and far more of the bias stays. More penguins would not cure it.
#
# So if the big ones would not stay on the scales, our average penguin comes out nearly 400 g too light,
# and still over 100 g too light with the flippers' help.
#
# ### A pitfall: treating guesses as measurements
#
# So under MCAR, may we fill the holes and forget them? Look at the spread of the masses, and at their
# **correlation** with flipper length, which is 1 for points on a rising line and 0 for no linear trend.

# %%
column = trials["MCAR"][0]
noisy = IterativeImputer(skip_complete=True, sample_posterior=True, random_state=0)
filled = {
    "the mean": methods["impute the mean"](column),
    "regression": methods["impute by regression"](column),
    "regression and noise": impute(noisy, column),
}
show(
    draw.fillings(flipper, column, filled),
    alt="Imputed masses lie on a flat line, on a sloping line, or with noise in a lifelike cloud.",
)
for name, x in {"the truth": mass, **filled}.items():
    print(f"{name:21} standard deviation {x.std():.0f} g,", end=" ")
    print(f"correlation {np.corrcoef(flipper, x)[0, 1]:.2f}")

# %% [markdown]
# Imputing the mean shrinks the spread and weakens the correlation. Regression shrinks the spread less,
# but makes the correlation too strong, as all its guesses sit exactly on the line. The third panel mends
# both, by adding noise as large as the line's own errors (`sample_posterior`). Do that several times,
# repeat your analysis on each table, and the differences show how much the holes matter. This is
# **multiple imputation**.
#
# ### The mask is a feature
#
# Often we only want to predict. Then a hole that is not random is good news, as it tells us something:
# a bird that kicked free was probably big. Imputing wipes out that clue, unless we keep the mask as an
# extra column, a **missing indicator**, which `add_indicator` does. Let us turn the task round, and predict flipper length from
# the mass with its holes.
#
# An imputer learns from data, so it must learn from the training rows alone, or the test rows **leak**
# into the model. A **pipeline** joins it to
# the model, and cross-validation then fits both afresh for each part.


# %%
def flipper_rmse(column, with_mask):
    model = make_pipeline(SimpleImputer(add_indicator=with_mask), Ridge(0.01))
    return rmse(column[:, None], flipper, model)


pd.DataFrame(
    {name: [flipper_rmse(trials[name][0], m) for m in (False, True)] for name in ("MCAR", "NMAR")},
    ["RMSE in mm, imputed", "RMSE in mm, imputed and mask"],
).round(1)

# %% [markdown]
# Under MCAR the mask is useless. Under NMAR it lowers the error, for as long as future birds
# go missing for the same reason.
#
# ### Which kind is the ozone?
#
# The table can speak against MCAR: just compare the share of holes between groups of rows.

# %%
ozone_mask = pd.Series(missing_mask(air["Ozone"]), name="share missing")
ozone_mask.groupby(air["Month"]).mean().round(2).to_frame().T

# %% [markdown]
# June is nothing like the other months, so these holes are hardly MCAR. But no table can tell MAR from
# NMAR, because the evidence is exactly what is missing. Perhaps the instrument was away for repair, or
# perhaps it failed in the worst smog. What we can do is a **sensitivity analysis**: impute as if MAR held,
# and then ask how the answer would move if the guesses were all too high or too low. By how much is a
# matter of judgement. We try 20 parts per billion, about half the mean.

# %%
guessed = IterativeImputer(skip_complete=True).fit_transform(air.drop(columns="Day"))[:, 0]
print(f"rows with no ozone dropped: mean {air['Ozone'].mean():.0f} parts per billion")
for shift in (-20, 0, 20):
    print(f"missing days at our guess {shift:+3}: mean {np.mean(guessed + shift * ozone_mask):.0f}")

# %% [markdown]
# Here the choice between dropping and imputing hardly matters, and the assumption that we cannot check
# matters more. Report that range, and ask whoever took the readings what happened in June.
#
# ## In practice
#
# scikit-learn's `OneHotEncoder` learns its categories in `fit` and keeps them, so it is safe from our
# pitfall. pandas' `get_dummies`, on a column of strings, is not. A column transformer sends each column
# to its own treatment, and `PolynomialFeatures` multiplies the columns in pairs, which makes the crosses.
# Here they predict the mass of penguins, some of unknown sex.

# %%
crossed = make_pipeline(
    OneHotEncoder(handle_unknown="ignore", sparse_output=False),  # missing is one more category
    PolynomialFeatures(interaction_only=True, include_bias=False),
)
imputed = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
prepare = make_column_transformer((crossed, ["species", "sex"]), (imputed, ["flipper_length_mm"]))

birds = load_penguins().dropna(subset="body_mass_g")  # a row with no label cannot teach or test
print(
    f"RMSE {rmse(birds, birds['body_mass_g'], make_pipeline(prepare, Ridge(0.01))):.0f} g,", end=" "
)
print(f"against {birds['body_mass_g'].std():.0f} g for guessing the mean")

# %% [markdown]
# Before any of this, look for holes in disguise. Many files write 0, −999 or "unknown" for them, and no
# mask will notice until you have replaced those with `NaN`.
#
# ## Recap
#
# - Numbering categories invents an order. One-hot encoding gives each its own weight.
# - Main effects add up. A cross gives each pair a weight, so a linear model can learn an interaction.
# - Bins can lose much information. Try the plain numbers first.
# - Fix the columns once, from the training set, and decide what an unseen category will get.
# - Dropping rows leaves a mean unbiased under MCAR. Under MAR, impute from the columns that explain the
#   holes. Under NMAR, neither is enough.
# - Imputed values are guesses. Keep the mask, and fit the imputer on the training rows alone.
#
# ## Sources
#
# - The topics follow chapter 1 of Murphy, *Probabilistic Machine Learning: An Introduction* (2022).
# - The kinds of missingness: Rubin, *Inference and missing data* (1976), and Little and Rubin,
#   *Statistical Analysis with Missing Data* (1987). Many authors write MNAR for NMAR.
# - The cars: StatLib's Auto data, as in James, Witten, Hastie and Tibshirani, *An Introduction to
#   Statistical Learning* (2013).
# - The penguins: Gorman, Williams and Fraser (2014), packaged by Horst, Hill and Gorman.
# - The air: Chambers, Cleveland, Kleiner and Tukey, *Graphical Methods for Data Analysis* (1983).
#
# Now try the [exercises](../exercises/06_preparing_tables.ipynb)<span class="with-solutions">, and then compare with the
# [solutions](../solutions/06_preparing_tables.ipynb)</span>.
#
# <span class="next-chapter">Next: [7. Preparing text](07_preparing_text.ipynb) · </span>[Contents](00_start_here.ipynb)

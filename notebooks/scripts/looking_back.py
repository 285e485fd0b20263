# %% [markdown]
# # Looking back
#
# ## What the methods share
#
# Nearly every chapter made the same three choices. **A model** turns an input into scores. **A loss** says what a wrong score costs. **A
# way downhill** lowers it: a formula if we were lucky, and otherwise the gradient. What changed was where the right answers came from: a
# label, a reward, a click, or a piece cut out of the data itself.
#
# Two ideas kept coming back. The softmax chose a digit, a film, a word, a letter to look at and a document. And a dot product of learned
# vectors was in turn a distance, a taste, a meaning and a search.
#
# So did one lesson. Blurred pixels matched a proxy task, one matrix inverse matched an autoencoder, LSA matched word vectors,
# counts beat attention, and BM25 beat
# our encoder. None of the clever methods is useless, but none could be trusted until it had met a simple rival, tuned as hard, on new data.
#
# ## Which to use when
#
# | You have | And want | Start with | Then try | Chapter |
# |---|---|---|---|---|
# | A table, with labels | A class or a number | Logistic or ridge regression | Boosted trees, a network | 1, 2, 3, 6 |
# | No labels | Groups, factors, odd ones out | k-means, PCA | A mixture, a VAE | 4 |
# | A world to act in | A policy | Demonstrations | Q-learning | 5 |
# | Texts, with many labels | A class | TF-IDF and logistic regression | Pairs of words as features | 7 |
# | Texts, with few labels | A class | LSA | Word vectors | 13 |
# | Classes, or hints of likeness | A distance | Scaling, LDA | LMNN; on a stream, OASIS or POLA | 8, 9 |
# | Graded lists | An order | The best single feature | LambdaMART | 10 |
# | Ratings | A predicted rating | Biases | A factorization machine | 11, 12 |
# | Clicks or likes | A list for each user | Popularity | EASE | 11, 12 |
# | Pairs of sequences | One from the other | Counts | Attention | 14 |
# | Documents | Search | BM25 | Fusion with an encoder | 15 |
#
# ## What we left out
#
# Our networks were small, so that you could read and train them. We had no **convolutional networks** for images, no full **transformer**,
# no **diffusion models**, and no **fine-tuning** of a model that somebody else has trained. Prince's book is the next step for those. We hardly touched
# **Bayesian inference** or **kernel methods**, for which read Murphy. And we only predicted: what would happen if we *acted* is a matter for **causal inference** and
# experiments. [Further reading](further_reading.ipynb) has the titles.
#
# Results are compared on standard data. For images these are MNIST, Fashion-MNIST, CIFAR and ImageNet; for text IMDB, and for translation WMT; for
# recommenders MovieLens; and for search BEIR. The [manual](../docs/data.md#the-fields-standard-sets) describes them.
#
# ## Four term projects
#
# Each takes a few weeks, and ends in a notebook that runs from top to bottom.
#
# | Project | Data | Baseline | The question |
# |---|---|---|---|
# | **The first five minutes** | MovieLens, split by time | Ask about the most popular films; then EASE | Which five films should a newcomer be asked about, to get the best list? |
# | **One example each** | MNIST, with five digits unseen in training | Nearest neighbour on blurred pixels | Does a distance that was learned on 0 to 4 help to tell 5 to 9 apart, from one example of each? |
# | **Spelling by ear** | The pronouncing dictionary, from sounds to letters | `JointCounts` | How far do beam search, a wider decoder and a list of real words each raise the score? |
# | **A search engine of your own** | A thousand documents that you know, and 50 queries that you judge | Tuned BM25 | Which part of chapter 15 helps there, and on which queries? |
#
# A fair tie earns as much as a win. Mark each project out of 20:
#
# | Points | For | Project by project, look for |
# |---|---|---|
# | 4 | A split without a leak, fixed before the work began | No newcomer in training; no unseen digit in tuning; homophones on one side; judging blind to the system |
# | 4 | The baseline, tuned as hard as the method | The same validation data, and as many tries |
# | 4 | A method that is right, and can be read | A sanity check, such as a case by hand |
# | 4 | An ablation, on three seeds or with intervals | A claim no wider than they allow |
# | 4 | Ten mistakes looked at, and what they teach | A next step that follows from them |
#
# [Contents](00_start_here.ipynb)

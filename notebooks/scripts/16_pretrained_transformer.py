# %% [markdown]
# # 16. A pretrained transformer
#
# You search for *a movie that put me to sleep*, and the review that you want says *I dozed off during the film*.
# BM25 has nothing to match, and chapter 15's encoder knew only what 8,000 reviews could teach it. Others have
# trained a far better encoder on a billion pairs of texts, and have published its weights. **What is inside it,
# and what does it win us?**
#
# By the end of this chapter you will be able to
#
# - write a transformer in NumPy, and run a published model through your own functions;
# - search by meaning, and say when that beats matching words;
# - rerank with a cross-encoder, and judge whether it is worth its cost;
# - find nearest neighbours without reading every vector.
#
# You need attention from [chapter 14](14_sequence_to_sequence.ipynb#Attention), and the two towers and fusion of
# [chapter 15](15_search_engine.ipynb). We also use the k-means and PCA of [chapter
# 4](04_unsupervised_learning.ipynb). Running this chapter takes about a minute.
#
# **This is the only chapter that needs a download:** two models of 90 MB each, from the Hugging Face hub. They
# come once, with no account, and after that the chapter works offline. If you have no network, the first cell that
# needs a model says what to fetch and where to put it. The exercises need no download.
#
# <span class="with-kernel">*Opened alone, as in Colab? Upload the book's wheel, and first run
# `%pip install ./other_forms*.whl`.*</span>

# %%
import json
import re
from itertools import product

import numpy as np
import pandas as pd
from safetensors.numpy import load_file
from scipy.special import ndtr, softmax
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from chapter_code.data import load_imdb
from chapter_code.display import show, slider
from chapter_code.display.drawings import pretrained_transformer as draw
from chapter_code.search import BM25, SearchEngine
from chapter_code.transformer import CrossEncoder, SentenceEncoder

# %% [markdown]
# ## A model is a folder of numbers
#
# A **pretrained** model is one that somebody else has trained, on more data than we could. Ours is called
# all-MiniLM-L6-v2. Its download holds no program: only a vocabulary, some settings, and a dictionary of arrays in
# the format **safetensors**. The code that uses them is ours to write. This cell fetches the first 90 MB.

# %%
encoder = SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2")
published = load_file(encoder.folder / "model.safetensors")
vocabulary = json.loads((encoder.folder / "tokenizer.json").read_bytes())["model"]["vocab"]

print(f"{len(published)} arrays, with {sum(a.size for a in published.values()):,} numbers")
for name in sorted(published):
    if name.startswith(("embeddings", "encoder.layer.0")) and name.endswith("weight"):
        print(f"{name:<51}{published[name].shape}")

# %% [markdown]
# Those are the embeddings and the first of six blocks, without the biases. By the end of the next three sections you
# will have used every one.
#
# ## From a text to vectors
#
# No vocabulary can list every word. So the model reads **word pieces**, a close relative of [chapter 7's byte
# pairs](07_preparing_text.ipynb#Byte-pair-encoding). To cut a word, take its longest start that is in the
# vocabulary, and do the same with the rest. A piece that continues a word is written with `##`. Two special
# pieces mark the ends of the text: `[CLS]` and `[SEP]`.


# %%
def cut(word, prefix=""):
    for size in range(len(word), 0, -1):
        if prefix + word[:size] in vocabulary:
            return [prefix + word[:size], *(cut(word[size:], "##") if word[size:] else [])]
    return ["[UNK]"]  # unknown


def word_pieces(text):
    """For plain English. The package also deals with accents and other scripts."""
    words = re.findall(r"[a-z0-9]+|\S", text.lower())
    return ["[CLS]", *(piece for word in words for piece in cut(word)), "[SEP]"]


print(*word_pieces("An unwatchable, overacted film."))

# %% [markdown]
# A common word stays whole, and a rare one falls into parts. Each piece has a row of 384 numbers in a table of
# embeddings, like a word in [chapter 13](13_word_embeddings.ipynb). We call that a **static** vector, since it is
# the same in every sentence.
#
# Attention takes a weighted mean, and a mean does not depend on order. To tell *dog bites man* from *man bites dog*,
# we add to each piece a learned **position embedding**: one vector for the first place, another for the second,
# and so on. A third table says which text of a pair the piece is in. We have one text for now, so that is always 0.


# %%
def embed(pieces, weights, which_text=0):
    """A row for each piece."""
    words = weights["embeddings.word_embeddings.weight"][[vocabulary[p] for p in pieces]]
    positions = weights["embeddings.position_embeddings.weight"][: len(pieces)]
    return words + positions + weights["embeddings.token_type_embeddings.weight"][which_text]


sentence = word_pieces("The actress lost her voice, but she won the prize.")
embedded = embed(sentence, published)
print(len(sentence), "pieces become a matrix of shape", embedded.shape)

# %% [markdown]
# ## Self-attention
#
# One vector for *bank* must serve both a river and a loan. To settle which is meant, the word has to hear its
# neighbours. Chapter 14 has the tool. There the decoder's queries looked at the keys of another sequence. In
# **self-attention**, the queries, the keys and the values all come from the same one:
#
# $$\text{contexts} = \operatorname{softmax}\left(\frac{Q K^\top}{\sqrt{H}}\right) V.$$
#
# Each matrix has a row for each piece, $H$ is the length of a key, and the softmax runs along each row.
#
# Try it by hand, with two features: how much a word has to do with water, and with money. Let *river* be (2, 0),
# *loan* (0, 2), and the undecided *bank* (1, 1). Let each vector be its own query, key and value. In *river bank*,
# the query of *bank* scores 2 with both keys. So it takes half of each value, and becomes (3/2, 1/2).


# %%
def attend(Q, K, V):
    """Returns the contexts, and the weights of attention. Any earlier axes are carried along."""
    attention = softmax(Q @ K.swapaxes(-1, -2) / K.shape[-1] ** 0.5, axis=-1)
    return attention @ V, attention


toy = {"river": [2, 0], "loan": [0, 2], "bank": [1, 1]}
for phrase in ("river bank", "bank loan"):
    rows = np.array([toy[word] for word in phrase.split()])
    contexts, _ = attend(rows, rows, rows)
    print(f"bank in {phrase!r}:", contexts[phrase.split().index("bank")])

# %% [markdown]
# One word now has two vectors. They are **contextual embeddings**: each depends on the sentence around it.
#
# ### Heads
#
# In our toy, a word could look only for words like itself. A pronoun should look for a noun, though, and what it
# fetches need not be what it searched by. So three learned linear layers make the queries, the keys and the values
# out of the pieces' vectors.
#
# A piece may also have several questions, such as "which word comes before me?" and "whom do I stand for?". One
# softmax has only one unit of weight to spend, and would blur the answers together. So we cut the 384 features
# into 12 slices of 32, and let each slice attend on its own. Each is a **head**. We then lay their contexts side by
# side again, and a fourth linear layer mixes them.


# %%
def linear(x, weights, name):
    return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]


def self_attention(x, weights, name, n_heads=12):
    Q, K, V = (
        linear(x, weights, f"{name}.self.{part}").reshape(len(x), n_heads, -1).swapaxes(0, 1)
        for part in ("query", "key", "value")
    )  # each is heads x pieces x 32
    contexts, attention = attend(Q, K, V)
    side_by_side = contexts.swapaxes(0, 1).reshape(x.shape)
    return linear(side_by_side, weights, f"{name}.output.dense"), attention


first_change, first_attention = self_attention(embedded, published, "encoder.layer.0.attention")
print("the result:", first_change.shape, " the weights of attention:", first_attention.shape)

# %% [markdown]
# The result has the shape of the input, so the step can be repeated. Each head has a weight for every pair of pieces.
# That part of the cost grows with the *square* of a text's length.
#
# ## The rest of a block
#
# Three more ideas make self-attention into a **block** that can be stacked.
#
# 1. Taking means over and over would make all the pieces alike. So a step does not replace a vector: it works out a
#    *change*, which we add. That is a **residual connection**. The piece keeps what it knew, and in training the
#    gradient has a straight road back through the sum.
# 2. Sums of changes drift in size. So after each, we standardize every piece's vector, by the mean and the deviation
#    of its *own* 384 numbers: (1, 3) would become (−1, 1), and so would (10, 30). A learned gain and shift for each
#    feature follow. That is **layer normalization**.
# 3. Attention gathers, but makes little of what it has gathered. So each piece then goes alone through a network with
#    one hidden layer, four times as wide as itself. That is the **feed-forward** step. Its activation is the
#    **GELU**, $x\,\Phi(x)$, where $\Phi(x)$ is the chance that a standard normal number lies below $x$. It is a ReLU
#    with the corner rounded off.

# %%
show(
    draw.transformer_block(),
    alt="Self-attention, and then feed-forward. Each result is added to its input, and normalized.",
)


# %%
def layer_norm(x, weights, name):
    standardized = (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)
    return standardized * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]


def feed_forward(x, weights, name):
    hidden = linear(x, weights, f"{name}.intermediate.dense")
    return linear(hidden * ndtr(hidden), weights, f"{name}.output.dense")  # ndtr is Φ


def block(x, weights, name):
    change, attention = self_attention(x, weights, f"{name}.attention")
    x = layer_norm(x + change, weights, f"{name}.attention.output")
    x = layer_norm(x + feed_forward(x, weights, name), weights, f"{name}.output")
    return x, attention


# %% [markdown]
# A **transformer** is a stack of such blocks, each with weights of its own. It gives a vector for each piece. To get
# one for the whole text, we take their mean, which is called **mean pooling**, and scale it to length 1.


# %%
def transformer(pieces, weights, which_text=0):
    """Returns a vector for each piece, and each block's weights of attention."""
    x, attentions = layer_norm(embed(pieces, weights, which_text), weights, "embeddings"), []
    for n in range(6):
        x, attention = block(x, weights, f"encoder.layer.{n}")
        attentions.append(attention)
    return x, attentions


def encode(text):
    mean = transformer(word_pieces(text), published)[0].mean(axis=0)
    return mean / np.linalg.norm(mean)


# %%
remarks = ["A movie that put me to sleep.", "I dozed off during the film."]
remarks += ["Put the meat on to stew.", "A movie that kept me wide awake."]
ours = np.array([encode(remark) for remark in remarks])

print("the published model's vectors:", np.allclose(ours, encoder.encode(remarks), atol=1e-5))
pd.Series(ours @ ours[0], remarks, float).to_frame("cosine with the first").round(2)

# %% [markdown]
# That is the whole model. The package's `SentenceEncoder` is the same calculation, made fast, and the book's tests hold
# it to the vectors of the publishers' own library.
#
# The remark about dozing off shares no word with the first, and yet lies far nearer to it than the stew, which shares two.
# But look at the last row. The nearest of all says the *opposite*. These vectors know what a text is about, much better
# than what it claims.
#
# **Try it.** In `block`, take out the first residual connection: change `x + change` to `change`. Run that cell, and then the
# one with the remarks. The stew now comes nearer than *wide awake*: each piece has lost hold of its own word. Then put it back.
#
# ## A look inside
#
# ### What a head looks at
#
# Each row of this picture is one piece's weights of attention, which add up to 1. The sliders choose among the 72 heads.

# %%
sentence_attention = transformer(sentence, published)[1]
slider(
    lambda block, head: draw.head(sentence, sentence_attention[block][head]),
    alt="One head looks at the previous piece. In another, 'her' and 'she' look at 'actress'.",
    digits=2,
    stills=[{"block": 0, "head": 2}, {"block": 1, "head": 3}],
    block=(range(6), 1),
    head=(range(12), 3),
)

# %% [markdown]
# Head 2 of block 0 looks at the piece just before, which it can find only by the position embeddings. In head 3 of
# block 1, *her* and *she* look at *actress*. Nobody gave the heads these jobs: they came out of training. We picked
# two clear ones, though. Many others spread their weight thinly, or rest it on `[CLS]`, and one sentence does not prove
# what a head is for.
#
# ### One word in two senses
#
# Does the real model do what our toy did? We take the vector of *bank* from four sentences, before the blocks and after.

# %%
uses = ["Reeds grow along the river bank.", "The boat drifted to the muddy bank."]
uses += ["The bank refused to lend him money.", "My bank charges interest on the loan."]

static_table = published["embeddings.word_embeddings.weight"]
static = normalize([static_table[vocabulary["bank"]] for _ in uses])
contextual = normalize(
    [transformer(pieces, published)[0][pieces.index("bank")] for pieces in map(word_pieces, uses)]
)
cosines = {"static": static @ static.T, "contextual": contextual @ contextual.T}
show(
    draw.senses("bank", uses, cosines),
    alt="Static vectors are all alike. Contextual ones pair off: two of a river, and two of money.",
    digits=2,
)

# %% [markdown]
# A static vector, such as chapter 13's, has a cosine of 1 with itself whatever is meant. After the blocks, each use is
# nearest to the other use in the same sense.
#
# ## Search by meaning
#
# The weights were learned in three stages. First a large transformer learned from plain text to fill in hidden words, which is
# self-supervision. Then a small one was trained to imitate it. Last, the small one was **fine-tuned**, or trained further, as both
# towers of chapter 15, with the very loss that you wrote there: InfoNCE, with in-batch negatives. Its billion pairs were questions and
# answers, titles and abstracts, comments and replies.
#
# In chapter 15, the towers lost to BM25. Those documents were long, and nearly always held some rare word of the query.
# Now let the documents be single sentences, where a shared word is a matter of luck. We take the opening sentences of
# 2,000 reviews. A query is a review's *second* sentence, and its right answer is the first. As before, these queries are
# made; the extra notebook on [judged search](extras/judged_search.ipynb) has real ones.

# %%
openings = (re.split(r"(?<=[.!?])\s+", review, maxsplit=2)[:2] for review in load_imdb()[0])
usable = [two for two in openings if len(two) == 2 and all(8 <= len(s.split()) <= 30 for s in two)]
pairs = pd.DataFrame(usable, columns=["document", "query"])
pairs = pairs.drop_duplicates("document").drop_duplicates("query")
pairs = pairs.sample(2000, random_state=0, ignore_index=True)  # query i belongs to document i

documents, queries = pairs["document"], pairs["query"]
validation, test = np.arange(500), np.arange(500, 2000)
for i in (1, 2):
    print(f"document: {documents[i]}\nquery:    {queries[i]}\n")

# %% [markdown]
# Many second sentences could follow almost any first one, so all the scores will be low. The baseline is BM25 with
# stemming, and it may choose its settings on the 500 validation queries.


# %%
def ndcg(scores, asked):
    """NDCG@10 for each row of scores, whose right answer is in `asked`. A tie counts against us."""
    right = scores[np.arange(len(asked)), asked]
    place = np.sum(scores >= right[:, None] - 1e-9, axis=1)
    return np.where(place <= 10, 1 / np.log2(1 + place), 0)


def bm25_scores(setting, asked):
    run = BM25(*setting).fit(documents).search_all(list(queries[asked]), n=len(documents))
    scores = np.zeros((len(asked), len(documents)))
    scores[run["query"], run["document"]] = run["score"]
    return scores


grid = product((0.1, 0.3, 1.2), (0.3, 0.75), (1, 2, 3))  # k1, b and the power of the idf
best = max(grid, key=lambda setting: ndcg(bm25_scores(setting, validation), validation).mean())
by_words = bm25_scores(best, queries.index)
print("BM25 chose", best)

# %% [markdown]
# A second rival asks whether we need the blocks at all. It adds up the model's static vectors, each weighted by its
# piece's TF-IDF. The transformer itself has nothing to tune, and has seen none of our judgements.

# %%
tf_idf = TfidfVectorizer(analyzer=word_pieces, vocabulary=vocabulary, lowercase=False)
tf_idf.fit(documents)
static_queries, static_documents = (
    normalize(tf_idf.transform(texts) @ (static_table - static_table.mean(axis=0)))
    for texts in (queries, documents)
)
by_static = static_queries @ static_documents.T

by_meaning = encoder.encode(queries) @ encoder.encode(documents).T

# %% [markdown]
# Last, we fuse the transformer with BM25 as in chapter 15, by adding standardized scores. We try an equal say,
# and also let the validation queries choose a weight for BM25.


# %%
def standardized(scores):
    spread = scores.std(axis=1, keepdims=True) + 1e-12
    return (scores - scores.mean(axis=1, keepdims=True)) / spread


fusions = {w: standardized(by_meaning) + w * standardized(by_words) for w in (0, 0.25, 0.5, 1)}
weight = max(fusions, key=lambda w: ndcg(fusions[w][validation], validation).mean())
print("the weight for BM25:", weight)

systems = {"static vectors": by_static, "tuned BM25": by_words, "transformer": by_meaning}
systems |= {"fused, equally": fusions[1], "fused, by that weight": fusions[weight]}
results = pd.DataFrame({name: ndcg(scores[test], test) for name, scores in systems.items()})
show(
    draw.ablation(results, "The transformer beats BM25, and BM25 still adds to it", "tuned BM25"),
    alt="Static vectors trail BM25. The transformer leads it, and the weighted fusion leads most.",
    digits=2,
)
lead = results.sub(results["tuned BM25"], axis=0)
pd.DataFrame({"NDCG@10": results.mean(), "lead": lead.mean(), "its error": lead.sem()}).round(3)

# %% [markdown]
# This time dense retrieval wins, by over two standard errors. The static vectors lose to BM25, so the gain comes from the
# blocks. And BM25 still has something to add, though it should have the smaller say, because the two are right about
# different queries. Here are some whose answer one puts on top, while the other leaves it out of the top ten.

# %%
for winner, loser in (("transformer", "tuned BM25"), ("tuned BM25", "transformer")):
    for i in test[(results[winner] == 1) & (results[loser] == 0)][:2]:
        print(f"found only by the {winner}\n  document: {documents[i]}\n  query:    {queries[i]}")

# %% [markdown]
# The transformer knows that an archaeologist and a mummy belong together. BM25 is at its best when a rare name or phrase comes back whole.
#
# > **The rule.** A pretrained encoder wins when texts are short, and say the same thing in other words. BM25 wins when
# > a rare name or code settles it, and costs far less. If you can afford the encoder, fuse the two.
#
# The encoder drops into chapter 15's engine, which then fuses the two. It cannot count on having judgements, so it always gives BM25
# the weight 0.5, between an equal say and what we found. The model has
# positions for 512 pieces, but was fine-tuned on short texts, so its publishers let it read only 256. That is its **window**, and the package drops
# whatever lies beyond it. So the engine cuts a longer document into overlapping **passages**, and scores it by its
# best one. Try a search in your own words.

# %%
engine = SearchEngine(bm25=BM25(*best), encoder=encoder).fit(documents)
top = engine.search(queries[0])
print("our fused scores:", np.allclose(top["score"], fusions[0.5][0, top["document"]], atol=1e-3))

draw.search_box(engine, documents, start="undead corpses")

# %% [markdown]
# ## A cross-encoder
#
# Two towers must sum up a document before they know the question. A vector has room for the topic, but not for every
# detail that somebody may ask about. A **cross-encoder** reads the two texts as one, so that each piece of the query can
# attend to each piece of the document.

# %%
show(
    draw.apart_or_together(),
    alt="Two towers make a vector of each text. A cross-encoder makes one score of the pair.",
)

# %% [markdown]
# It is the transformer that you wrote, with other weights; this cell fetches them, the second 90 MB. They were trained on
# MS MARCO, a set of questions typed into a search engine, with passages that answer them. The third table of embeddings now
# has its use, in telling the two texts apart. In place of pooling, two small layers turn the vector of `[CLS]` into a logit.

# %%
reranker = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
stored = load_file(reranker.folder / "model.safetensors")
for_pairs = {name.removeprefix("bert."): array for name, array in stored.items()}


def cross_score(query, document):
    first, second = word_pieces(query), word_pieces(document)[1:]  # only one [CLS]
    x, _ = transformer(first + second, for_pairs, [0] * len(first) + [1] * len(second))
    return linear(np.tanh(linear(x[0], for_pairs, "pooler.dense")), for_pairs, "classifier")[0]


question = "Who killed the sheriff?"
replies = ["The sheriff killed the outlaw.", "The sheriff was shot dead by a drunken outlaw."]
opinions = {
    "two towers": [encode(question) @ encode(reply) for reply in replies],
    "our cross-encoder": [cross_score(question, reply) for reply in replies],
    "the package's": reranker.score(question, replies),
}
pd.DataFrame(opinions, replies, dtype=float).round(2)

# %% [markdown]
# The towers prefer the sentence with the question's words, in which the sheriff is the killer. The cross-encoder prefers
# the answer. **Try it:** ask *Who killed the outlaw?*, and it changes its mind.
#
# The price is that nothing can be made in advance. With towers, a search runs the transformer once, on the query. A cross-encoder
# must run it on every pair, so it can only be a reranker. Let it reorder the ten best of our weighted fusion. That changes
# nothing unless the answer is among the ten, so we take 150 test queries for which it is.

# %%
first_stage = fusions[weight]
reachable = test[results["fused, by that weight"] > 0][:150]
candidates = np.argsort(-first_stage[reachable], axis=1, kind="stable")[:, :10]
right_column = np.argmax(candidates == reachable[:, None], axis=1)

lists = [(queries[q], documents[ten]) for q, ten in zip(reachable, candidates, strict=True)]
by_first_stage = np.take_along_axis(first_stage[reachable], candidates, axis=1)
by_cross = np.array([reranker.score(query, texts) for query, texts in lists])
orders = {"first stage": by_first_stage, "cross-encoder": by_cross}
orders["both, fused"] = standardized(by_first_stage) + standardized(by_cross)

reranked = pd.DataFrame({name: ndcg(scores, right_column) for name, scores in orders.items()})
alone = np.mean([len(word_pieces(query)) for query, _ in lists])
paired = np.mean([sum(len(word_pieces(f"{q} {d}")) + 1 for d in texts) for q, texts in lists])
print(f"pieces to read for one search: {alone:.0f} by the towers, and {paired:.0f} more to rerank")
gain = reranked.sub(reranked["first stage"], axis=0)
pd.DataFrame({"NDCG@10": reranked.mean(), "lead": gain.mean(), "its error": gain.sem()}).round(2)

# %% [markdown]
# For about twenty times the work, the cross-encoder alone does *worse*, and fused it gains nothing that we can measure. The likely cause
# is that it learned whether a passage *answers a question*, and our queries are
# not questions. A pretrained model brings its old task with it, and meeting another kind of data is called **domain shift**. On the
# questions of MS MARCO, Nogueira and Cho's cross-encoder beat all earlier systems, which is why you will be told to add one. We have no such data
# here, so measure it on yours first.
#
# > **The rule.** A cross-encoder wins when queries are questions like those that it was trained on, and the answer turns on a detail. Otherwise
# > keep the first stage's order, which costs nothing more.
#
# ## Nearest neighbours without reading everything
#
# An exact search by meaning multiplies the query with every vector. That is nothing for 2,000 documents, but too slow for a hundred
# million. BM25 had an inverted index, to skip most of the documents. We can build one for vectors, and pay by missing a few:
# that is search for **approximate nearest neighbours**.
#
# Group the vectors by k-means, and keep a list of each cluster's members. To search, compare the query with the centres, and read only
# the lists of the nearest few, which we are said to **probe**. This is an **inverted file**. With 10,000 vectors in 100 equal clusters, three
# probes read 100 centres and 300 vectors, or 4% as much as an exact search.
#
# We want more vectors than we have sentences, and the model has some to spare: its table of static ones. We look for the ten
# nearest to each of 300 pieces that we hold out.

# %%
in_use = np.random.default_rng(0).permutation(static_table[1996:])  # the rest are mostly spare rows
sought, stock = np.split(normalize(in_use.astype(float)), [300])

clusters = KMeans(300, init="random", n_init=1, max_iter=8, random_state=0).fit(stock)
members = [np.flatnonzero(clusters.labels_ == c) for c in range(300)]


def nearest_ten(vector, rows):
    return rows[np.argsort(-(stock[rows] @ vector))[:10]]


def by_clusters(vector, n_probes):
    """Returns the ten that it finds, and how many numbers it has read."""
    nearest = np.argsort(np.sum((clusters.cluster_centers_ - vector) ** 2, axis=1))[:n_probes]
    rows = np.concatenate([members[c] for c in nearest])
    return nearest_ten(vector, rows), clusters.cluster_centers_.size + len(rows) * len(vector)


# %% [markdown]
# The simple rival reads a little of *every* vector. It shortens them all by PCA, makes a shortlist from the short ones, and reads only
# those in full. We try sixteen settings of it, and keep each that no cheaper one beats. Both are judged by their **recall**: the
# share of the exact ten that they find.

# %%
axes = PCA(32, svd_solver="covariance_eigh").fit(stock).components_
shortened = stock @ axes.T
exact = np.argpartition(-sought @ stock.T, 10, axis=1)[:, :10]


def by_pca(vector, n_axes, n_kept):
    rough = shortened[:, :n_axes] @ (axes[:n_axes] @ vector)
    rows = np.argpartition(-rough, n_kept)[:n_kept]
    return nearest_ten(vector, rows), len(stock) * n_axes + n_kept * len(vector)


def measure(search, *setting):
    found, n_read = zip(*(search(vector, *setting) for vector in sought), strict=True)
    hits = [len(set(ten) & set(truth)) for ten, truth in zip(found, exact, strict=True)]
    return {"share": np.mean(n_read) / stock.size, "recall": np.mean(hits) / 10}


# %%
probed = pd.DataFrame({n: measure(by_clusters, n) for n in (1, 2, 4, 8, 16, 32)}).T
shortlists = product((4, 8, 16, 24), (100, 300, 600, 1500))
rival = pd.DataFrame([measure(by_pca, *setting) for setting in shortlists]).sort_values("share")
rival = rival[rival["recall"] == rival["recall"].cummax()]
show(
    draw.recall_curves({"inverted file": probed, "PCA and a shortlist": rival}),
    alt="Reading 4%, the inverted file finds three in four, far more than PCA. By 12% they meet.",
    digits=2,
)
probed.rename_axis("probes").T.round(2)

# %% [markdown]
# Eight probes read 4% of the numbers, and find about three neighbours in four. The last few are dear: they lie just across the border of some
# cluster further off. If you can afford to read an eighth, PCA does about as well.
#
# > **The rule.** Search exactly for as long as that is fast enough. An inverted file wins when you can read only a few percent of the vectors;
# > choose its probes by measuring the recall.
#
# ## In practice
#
# The library Sentence Transformers runs models of many architectures, on a graphics card too, and can fine-tune one on pairs of your own. Its
# `SentenceTransformer(name).encode(texts)` gives our very vectors. This model knows English only, so look for a multilingual one if you need
# it. Faiss has the inverted file as `IndexIVFFlat`, and also graphs of neighbours, called HNSW.
#
# A large language model is a stack of much the same blocks, in which a piece may attend only to those before it. The lab trains a tiny one, on digits. Such a
# model knows nothing of your files, so an assistant first *searches* them, and pastes the best passages in front of your question. That is
# **retrieval-augmented generation** (RAG). Its first half is the engine that you have built, and that half's recall is its ceiling, as it was for the
# reranker: the model cannot quote a passage that was never found.
#
# ## Your own data
#
# Name a folder of English text files; the [manual](../docs/data.md#your-own-files) has the details. Your texts never leave your computer. A
# hundred pages take some seconds. The method `"dense"` searches by meaning alone, and `"fused"` hears BM25 too. Left alone, the cell searches 40 reviews.

# %%
import pandas as pd

from chapter_code.data import load_imdb, read_documents
from chapter_code.display.drawings import pretrained_transformer as draw
from chapter_code.search import SearchEngine
from chapter_code.transformer import SentenceEncoder

path, method = None, "dense"  # for example: "~/notes", "fused"
encoding = None  # for example "cp1252", if the files are not in UTF-8 or UTF-16

mine = read_documents(path, encoding=encoding) if path else pd.Series(load_imdb()[0][:40])
my_engine = SearchEngine(method, encoder=SentenceEncoder()).fit(mine)
draw.search_box(my_engine, mine, start="computer graphics")

# %% [markdown]
# ## Recap
#
# - A transformer adds a position to each word piece's vector, and passes them all through a stack of blocks.
# - In a block, heads of self-attention let the pieces hear each other, and a feed-forward step works on each. Residual connections and layer
#   normalization let blocks be stacked.
# - Its vectors are contextual. Their mean, fine-tuned by InfoNCE, is a sentence's vector.
# - A pretrained encoder finds what is said in other words. Fuse it with BM25.
# - A cross-encoder reads each pair anew, so it can only rerank, and it helps only on its own kind of task.
# - An inverted file trades recall for reading less.

# %% [markdown]
# ## Test yourself
#
# Choose an answer, and click it to see why it is right or wrong.

# %% [markdown]
# **1.** You set all the position embeddings to zero. How do the vectors of *dog bites man* and *man bites dog*
# then compare?
#
# <details><summary>A. They differ, since attention sees which word comes first.</summary>
#
# **No.** Attention compares vectors, and knows nothing of the rows that they stand in. Order reaches it only
# through the positions.
#
# </details>
# <details><summary>B. They are the same.</summary>
#
# **Right.** Each piece hears the same set of pieces in both texts, and so gets the same vector. The mean does
# not mind their order.
#
# </details>
# <details><summary>C. They are the same, and so are those of any other two texts.</summary>
#
# **No.** The words' own embeddings are still there. The model has become a bag of words, and different bags
# still differ.
#
# </details>

# %% [markdown]
# **2.** In which step of a block does one piece learn anything about another?
#
# <details><summary>A. In layer normalization, which takes a mean.</summary>
#
# **No.** That mean runs over the features of one piece, and not over the pieces.
#
# </details>
# <details><summary>B. In the feed-forward step, which has the most weights.</summary>
#
# **No.** It does have the most, but it takes each piece alone, with the same weights for all.
#
# </details>
# <details><summary>C. In self-attention only.</summary>
#
# **Right.** Its weighted mean is the one place where rows are mixed. Every other step works row by row.
#
# </details>

# %% [markdown]
# **3.** You call the package's `encode` on a report of 5,000 words. Its conclusion is on the last page. What does the vector
# say about that?
#
# <details><summary>A. Nothing.</summary>
#
# **Right.** The model reads only as much as fits its window of 256 pieces. Cut the report into passages, as the
# engine does.
#
# </details>
# <details><summary>B. A little, since mean pooling gives each piece an equal share.</summary>
#
# **No.** Each piece that is *read* has an equal share. The last page lies far outside the window.
#
# </details>
# <details><summary>C. A lot, since attention reaches across any distance.</summary>
#
# **No.** It reaches across the window, and no further. What lies beyond is dropped before the first block.
#
# </details>

# %% [markdown]
# **4.** A search over a million documents uses two towers, and then a cross-encoder on the best 50. How many
# texts or pairs go through a transformer when a query arrives?
#
# <details><summary>A. 1.</summary>
#
# **No.** That is the query's own vector. The cross-encoder cannot use stored vectors, and has to read each
# candidate with the query.
#
# </details>
# <details><summary>B. 51.</summary>
#
# **Right.** One for the query's vector, and one for each pair. The documents' vectors were made in advance.
#
# </details>
# <details><summary>C. 1,000,051.</summary>
#
# **No.** A document's vector does not depend on the query, so it is made once and stored. That is the point of
# two towers.
#
# </details>

# %% [markdown]
# **5.** An inverted file misses a vector that is the query's true nearest neighbour. What has happened?
#
# <details><summary>A. The cosine with it was worked out only roughly.</summary>
#
# **No.** Every vector that is read is scored exactly. This one was never read.
#
# </details>
# <details><summary>B. k-means has not converged.</summary>
#
# **No.** Even the best clusters have borders, and two close vectors can lie on either side of one.
#
# </details>
# <details><summary>C. It belongs to a cluster whose centre is not among those nearest to the query.</summary>
#
# **Right.** A vector can be near the query while its centre is far. More probes would reach it, at the cost of
# reading more.
#
# </details>

# %% [markdown]
# ## Sources
#
# - The transformer: Vaswani and others, *Attention is all you need* (2017).
# - This kind of it: Devlin and others, *BERT: pre-training of deep bidirectional transformers for language understanding* (2019).
# - The small one: Wang and others, *MiniLM: deep self-attention distillation for task-agnostic compression of pre-trained transformers* (2020).
# - Sentences' vectors: Reimers and Gurevych, *Sentence-BERT: sentence embeddings using Siamese BERT-networks* (2019).
# - Cross-encoders: Nogueira and Cho, *Passage re-ranking with BERT* (2019).
# - The inverted file: Sivic and Zisserman, *Video Google: a text retrieval approach to object matching in videos* (2003).
# - RAG: Lewis and others, *Retrieval-augmented generation for knowledge-intensive NLP tasks* (2020).
# - The models: [all-MiniLM-L6-v2](https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2) and
#   [ms-marco-MiniLM-L6-v2](https://huggingface.co/cross-encoder/ms-marco-MiniLM-L6-v2), both by the Sentence Transformers project, under the
#   Apache licence, version 2.
# - The reviews: Maas and others, *Learning word vectors for sentiment analysis* (2011).
#
# Now try the [exercises](../exercises/16_pretrained_transformer.ipynb)<span class="with-solutions">, and then compare with the
# [solutions](../solutions/16_pretrained_transformer.ipynb)</span>.
#
# [Looking back](looking_back.ipynb) · [Contents](00_start_here.ipynb)

"""BERT's way of cutting a text into the pieces of its vocabulary."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any

import regex

# Each Chinese character and each mark of punctuation is a word of its own.
CHINESE = (
    r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002a6df\U0002a700-\U0002b81f"
    r"\U0002b920-\U0002ceaf\U0002f800-\U0002fa1f"
)
PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
UNSEEN = regex.compile(r"(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]")
ACCENT = regex.compile(r"\p{Mn}")
# No word reaches across a space, so each stretch between two spaces can be cut alone.
STRETCH = re.compile(r"[^ \t\n\r]+")


class WordPieces:
    """Made from the contents of a tokenizer.json."""

    def __init__(self, name: str, settings: dict[str, Any]) -> None:
        model, normalizer = settings["model"], settings.get("normalizer") or {}
        for kind, needed in (
            (model.get("type", "WordPiece"), "WordPiece"),
            (normalizer.get("type"), "BertNormalizer"),
            ((settings.get("pre_tokenizer") or {}).get("type"), "BertPreTokenizer"),
        ):
            if kind != needed:
                raise ValueError(f"{name} reads text with {kind}, and only {needed} is known here")
        added = {token["content"]: token["id"] for token in settings.get("added_tokens", [])}
        if any(token.get("normalized") for token in settings.get("added_tokens", [])):
            raise ValueError(f"{name} has words added to its word pieces, which is not known here")
        self.number_of: dict[str, int] = model["vocab"] | added
        self.piece_of = {number: piece for piece, number in self.number_of.items()}
        self.first, self.last = self.number_of["[CLS]"], self.number_of["[SEP]"]
        self.unknown = self.number_of[model["unk_token"]]
        self._prefix = model["continuing_subword_prefix"]
        self._longest_word = model["max_input_chars_per_word"]
        self._lowers, strips = normalizer["lowercase"], normalizer["strip_accents"]
        self._strips_accents = self._lowers if strips is None else strips
        alone = PUNCTUATION + (CHINESE if normalizer["handle_chinese_chars"] else "")
        self._word = regex.compile(rf"[{alone}]|[^\s{alone}]+")
        self._special = re.compile(f"({'|'.join(map(re.escape, added or ['[CLS]', '[SEP]']))})")
        self.of_stretch = lru_cache(maxsize=100_000)(self._of_stretch)

    def of_text(self, text: str, most: int | None = None) -> list[int]:
        """The numbers of the text's pieces, or of the first `most`."""
        return list(islice(self._each(text), most))

    def knows_any(self, text: str, most: int) -> bool:
        """Whether any of the first `most` pieces is known. It stops at the first that is."""
        return any(number != self.unknown for number in islice(self._each(text), most))

    def _each(self, text: str) -> Iterator[int]:
        return chain.from_iterable(self.of_stretch(found[0]) for found in STRETCH.finditer(text))

    def _of_stretch(self, stretch: str) -> tuple[int, ...]:
        numbers = []
        for place, part in enumerate(self._special.split(stretch)):
            if place % 2:  # such as [SEP]
                numbers.append(self.number_of[part])
            else:
                for word in self._word.findall(self._normalized(part)):
                    numbers += self._of_word(word)
        return tuple(numbers)

    def _normalized(self, text: str) -> str:
        text = UNSEEN.sub("", text)
        if self._strips_accents:
            text = ACCENT.sub("", unicodedata.normalize("NFD", text))
        # Letter by letter, because the published tokenizer has no rule for a final sigma.
        return "".join(map(str.lower, text)) if self._lowers else text

    def _of_word(self, word: str) -> list[int]:
        """Take the longest known start, again and again. If none is known, the word is unknown."""
        if len(word) > self._longest_word:
            return [self.unknown]
        numbers, prefix = [], ""
        while word:
            size = len(word)
            while size and prefix + word[:size] not in self.number_of:
                size -= 1
            if not size:
                return [self.unknown]
            numbers.append(self.number_of[prefix + word[:size]])
            word, prefix = word[size:], self._prefix
        return numbers

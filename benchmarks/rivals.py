"""The systems that peers.py sets beside glossator. Each is handed the words that `tag` found."""

import torch
from nltk.corpus import wordnet
from nltk.wsd import lesk
from pywsd.lesk import simple_lesk
from transformers import AutoModel, AutoTokenizer

BERT = "google-bert/bert-base-uncased"
LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
LESKS = {
    "NLTK's Lesk": lambda text, lemma, pos: lesk(
        text.split(), lemma, None, wordnet.synsets(lemma, pos)
    ),
    "pywsd's simple_lesk": simple_lesk,
}


def f1_of(choose, tagged):
    found = [choose(t.use.sentence, t.use.lemma.replace(" ", "_"), LETTERS[t.pos]) for t in tagged]
    answered = [(synset, t) for synset, t in zip(found, tagged, strict=True) if synset]
    right = sum(any(n.key() in t.keys for n in synset.lemmas()) for synset, t in answered)
    return 2 * right / (len(answered) + len(tagged))


def with_lesk(choose, sentences):
    for found in sentences:
        for word in found.words:
            choose(found.sentence, word.lemma.replace(" ", "_"), LETTERS[word.pos])


def load_bert(threads):
    torch.set_num_threads(threads)
    model = AutoModel.from_pretrained(BERT)
    return AutoTokenizer.from_pretrained(BERT), model


@torch.inference_mode()
def with_bert(tokenizer, model, sentences):
    """BEM's shape, with random vectors for its cached senses."""
    senses, ordered = torch.randn(8, 768), sorted(sentences, key=lambda s: len(s.sentence))
    for start in range(0, len(ordered), 16):
        batch = ordered[start : start + 16]
        pieces = tokenizer([s.sentence for s in batch], padding=True, return_tensors="pt")
        states = model(**pieces).last_hidden_state.float()
        for row, found in enumerate(batch):
            firsts = [pieces.char_to_token(row, word.start) or 0 for word in found.words]
            (states[row, firsts] @ senses.T).argmax(1)

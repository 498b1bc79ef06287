"""Writers other than CAMF: a stand-in server on this machine, and a real small model."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from conftest import refused

import glossator
from glossator.writing import chat_server
from glossator.writing.prompted import tidied

KEY, SENTENCE = "sk-made-up-123", "She rowed her *zorble* across the lake"


def completion(content, finish="stop", **more):
    return 200, {"choices": [{"message": {"content": content, **more}, "finish_reason": finish}]}


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, retry_after=""):
        self.send_response(status)
        self.send_header("Retry-After", retry_after)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        self.server.asked.append((self.path, None, None))
        self.answer(200, {"data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append((self.path, self.headers["Authorization"], body))
        time.sleep(self.server.delay)
        reply = self.server.reply
        self.answer(*reply(body) if callable(reply) else reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GLOSSATOR_WRITER_KEY", KEY + "\n")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.asked, own.models, own.delay = [], ["tiny"], 0
        own.reply, own.url = completion("A small boat."), f"http://127.0.0.1:{own.server_port}"
        threading.Thread(target=own.serve_forever, args=[0.01], daemon=True).start()
        yield own
        own.shutdown()


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/chat/completions", "/v1#tiny"])
def test_a_server_writes_the_gloss(command, server, ending):
    outcome = command("define", SENTENCE, "--writer", server.url + ending, "--json")
    gloss = outcome.json["glosses"][0]
    assert (gloss["text"], gloss["origin"], gloss["id"]) == ("a small boat", "generated", None)
    path, key, body = server.asked[-1]
    assert (path, key, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    assert "across the lake" in body["messages"][-1]["content"]
    assert KEY not in outcome.out + outcome.err


def test_nothing_is_sent_for_a_word_whose_sense_is_listed(server, glossary):
    definer = glossator.Definer(dictionary=glossary, writer=server.url)
    assert definer.define("The *bank* gave me a loan").glosses[0].id
    assert server.asked == []


def test_a_local_server_is_never_reached_through_a_proxy(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)  # a proxy is sent the whole URL
    monkeypatch.setenv("no_proxy", "")
    glossator.Definer(writer=server.url).define(SENTENCE)
    assert server.asked[-1][0] == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (completion(""), "empty reply"),
        (completion("<think>so long that it never ends"), "empty reply"),
        (completion("", "length", reasoning="Hm"), "ran out of tokens"),
        (completion("Okay, the user wants a gloss. Let me", "length"), "ran out of tokens"),
        ((400, {"error": "no such model"}), "answered 400: "),
        ((429, {"error": "slow down"}, "86400"), "answered 429"),
        ((200, {"choices": []}), "empty reply"),
        (completion(None, refusal="no"), "refused"),
        (completion("I'm sorry, but I can't help with that."), "refused"),
        (completion("I cannot define it."), "refused"),
        (completion("A kind of zorble."), "only repeated"),
        ((401, {"error": f"Wrong key {KEY}"}), "Check GLOSSATOR_WRITER_KEY"),
        ((500, {"error": f"{KEY} broke"}), "answered 500"),
        ((302, {}), "answered 302"),
        ((200, "hello"), "OpenAI-compatible"),
    ],
)
def test_a_bad_reply_gets_a_clear_error_without_the_key(command, server, reply, message):
    server.reply = reply
    refused(outcome := command("define", SENTENCE, "--writer", server.url), message)
    assert KEY not in outcome.err and "/elsewhere" not in [path for path, *_ in server.asked]


def written_by(server):
    return glossator.Definer(writer=server.url).define(SENTENCE).glosses[0].text


def test_a_server_is_told_not_to_think_and_is_sent_no_system_turn(server):
    written_by(server)
    body = server.asked[-1][2]
    assert body["reasoning_effort"] == "none"
    assert [turn["role"] for turn in body["messages"]] == ["user", "assistant"] * 2 + ["user"]
    assert body["messages"][0]["content"].startswith("You write dictionary definitions.")


@pytest.mark.parametrize(("field", "rejections"), [("reasoning_effort", 1), ("max_tokens", 2)])
def test_a_field_that_a_server_rejects_is_left_out_from_then_on(server, field, rejections):
    server.reply = lambda body: (400, {}) if field in body else completion("A small boat.")
    chat = chat_server.ChatServer(f"{server.url}#tiny")
    assert [chat.reply([]), chat.reply([])] == ["A small boat."] * 2
    assert len(server.asked) == 2 + rejections


def test_a_model_that_thinks_anyway_is_given_room_to_finish(server):
    short, whole = completion("Okay, so", "length"), completion("Okay, so.\n</think>A small boat")
    server.reply = lambda body: whole if body["max_tokens"] > 1000 else short
    assert written_by(server) == "a small boat"


def test_a_busy_server_is_asked_again_but_not_for_ever(server, monkeypatch):
    pauses, replies = [], [(429, {}, "3"), (503, {}), completion("A small boat.")]
    monkeypatch.setattr(chat_server, "time", SimpleNamespace(sleep=pauses.append))
    server.reply = lambda _: replies.pop(0) if replies else (503, {"error": "loading"})
    assert (written_by(server), pauses) == ("a small boat", [3, 1])
    with pytest.raises(glossator.GlossatorError, match="answered 503"):
        written_by(server)
    assert pauses[2:] == [0.5, 1, 2, 4]


def test_a_slow_or_stopped_or_ambiguous_server_is_named(command, server, monkeypatch):
    define = "define", SENTENCE, "--writer"
    server.models = ["a", "b"]
    refused(command(*define, server.url), f"{server.url}/v1#a")
    monkeypatch.setenv("GLOSSATOR_WRITER_TIMEOUT", "0.1")
    server.delay = 0.5
    refused(command(*define, f"{server.url}#a"), "timed out after 0.1 seconds")
    outcome = command(*define, server.url.replace("//", "//me:secret@"))
    refused(outcome, "Keep keys")
    assert "secret" not in outcome.err
    server.shutdown()
    server.server_close()
    refused(command(*define, server.url), "cannot be reached")


@pytest.mark.parametrize(
    "reply", ["a small boat with a", "a boat that is small and", "a type of", "a boat (for one"]
)
def test_a_gloss_that_stops_in_mid_phrase_is_not_shown(server, reply):
    server.reply = completion(reply)
    assert glossator.Definer(writer=server.url, dictionary="").define(SENTENCE).glosses == []


@pytest.mark.parametrize("reply", ["to get rid of", "a boat to fish from", "a boat (for one)"])
def test_a_whole_gloss_may_end_in_a_preposition_or_an_aside(server, reply):
    server.reply = completion(reply)
    (gloss,) = glossator.Definer(writer=server.url, dictionary="").define(SENTENCE).glosses
    assert gloss.text == reply


def test_a_reply_that_is_too_long_keeps_its_whole_clauses():
    endless = "which is rowed by one person and " * 20
    assert tidied(f"a small, light boat, {endless}", "zorble") == "a small, light boat"
    assert tidied(endless, "zorble") == ""


def test_the_writer_is_shown_the_most_telling_sentences(server, tmp_path):
    vague = [f"It was the zorble, {end}." for end in ("too", "then", "again", "now", "he said")]
    telling = ["She rowed her zorble across the lake.", "The wooden zorble sank near the shore."]
    (tmp_path / "c.txt").write_text("\n".join([*vague, *telling]))
    marked = [own.replace("zorble", "*zorble*") for own in [*vague, *telling]]
    glossator.Definer(writer=server.url).define(marked)
    glossator.find_gaps(tmp_path, kind="missing", dictionary="plain", writer=server.url)
    assert len(server.asked) == 4  # each asks for the server's models, and then for a gloss
    for *_, body in server.asked[1::2]:
        *shown, _ = body["messages"][-1]["content"].splitlines()
        assert len(shown) == 5 and set(telling) < set(shown)


def test_an_entry_takes_its_draft_from_the_writer_and_outlives_a_refusal(server, tmp_path):
    (tmp_path / "c.txt").write_text(SENTENCE.replace("*", ""))
    drafter = glossator.Drafter(tmp_path, writer=server.url)
    (sense,) = drafter.entry("zorble").senses
    assert (sense.definition, sense.draft) == ("a small boat", True)
    server.reply = completion("(offensive) a fool")
    assert drafter.entry("zorble").senses[0].definition == ""
    server.reply = completion("")
    with pytest.warns(glossator.GlossatorWarning, match="empty reply"):
        assert drafter.entry("zorble").senses[0].definition == ""


@pytest.mark.parametrize(
    "reply",
    [
        'The word "zorble" means a small boat. It is rowed.',
        "Here is a definition:\n\n**Zorble** (noun): A small boat",
        "<think>Hm.\nA boat?</think>\nA zorble is a small boat.",
        "Okay, the user asks for a word.\nA boat?\n</think>\n\nA small boat.",
        "[THINK]Hm.[/THINK]A small boat",
        "Definition: a small boat\x1b",
    ],
)
def test_a_reply_is_cut_to_its_definition(reply):
    assert tidied(reply, "zorble") == "a small boat"


@pytest.mark.parametrize("name", ["google/flan-t5-base", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_a_real_model_writes_a_gloss(data, name):
    (best, *_) = (
        glossator.Definer(writer=name).define("She paddled her *kayak* down the river").glosses
    )
    assert (best.source, best.origin) == (name, "generated")
    assert "kayak" not in best.text.split()[:2] and best.text


def test_a_model_that_is_not_there_is_named(command, tmp_path):
    refused(command("define", SENTENCE, "--writer", tmp_path), "could not be loaded")

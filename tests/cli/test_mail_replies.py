"""Replies that must change nothing, and `pbml mail`, whose sendmail is a script that keeps what it is given."""

import base64
import email
import email.policy
import textwrap

from game_support import GameTest

WORLD = """class Player { int gold;  string words;
  command earn(int n) handles MAIN { inc gold by n; }
  command say(string text) handles MAIN { set words to text; } }"""
SUBJECT = "[g] Turn 0 for alice"
COPIED_HEADERS = [
    f"Von: game@example.org\nGesendet: Montag, 3. Mai 2027 18:00\nAn: alice@example.org\nBetreff: {SUBJECT}\n",
    f"De : Le jeu\nEnvoyé : lundi 3 mai 2027 18:00\nÀ : Alice\nObjet : {SUBJECT}\n",
    f"Date: Mon, 3 May 2027 18:00:00 +0000\nSubject: {SUBJECT}\nFrom: alice@example.org\n",
]


class MailGameTest(GameTest):
    def setUp(self):
        super().setUp()
        self.new_game(WORLD)
        self.header = f"orders alice {self.tokens['alice']}"
        self.write("sendmail", '#!/bin/sh\ncat >"$(mktemp sent-XXXXXX)"\n').chmod(0o700)

    def mail(self, body, headers="", sender="alice@example.org", status=0):
        text = f"From: {sender}\nSubject: Re: {SUBJECT}\nMessage-ID: <1@example.org>\n{headers}\n{body}\n"
        return self.pbml("mail", "g", "--sendmail", "./sendmail", stdin=text, status=status)

    def sent(self):
        files = sorted(self.folder.glob("sent-*"))
        messages = [email.message_from_bytes(file.read_bytes(), policy=email.policy.strict) for file in files]
        for file in files:
            file.unlink()
        return messages

    def outcome(self, attribute="gold"):
        self.pbml("run", "g")
        return self.attribute(1, attribute)


class ReplyTest(MailGameTest):
    def test_slips_and_programs_change_neither_orders_nor_address(self):
        self.mail(f"{self.header}\nearn 5")
        report, old = self.read("g/reports/0/alice.txt"), f"{self.header}\nearn 100"
        for body in [f"Thanks!\n{self.header}\nend", f"{self.header}\nThanks!", f"Merci\n\n{report}",
                     *(f"Danke\n\n{copied}\n{old}" for copied in COPIED_HEADERS)]:
            self.mail(body, sender="desk@example.net")
        self.sent()
        for header in ("Auto-Submitted: Auto-Replied (away)", "Auto-Submitted: auto-generated; x=y", "Return-Path: <>",
                       "Precedence: bulk"):
            self.mail(old, header + "\n", sender="desk@example.net")
        self.assertEqual(self.sent(), [])
        self.assertIn("alice@example.org", self.pbml("report", "g", "alice", "--format", "eml").stdout)
        self.assertEqual(self.outcome(), 5)

    def test_new_orders_above_a_copy_of_old_ones(self):
        for between in (*COPIED_HEADERS, "Le 3 mai, Alice a écrit\n"):
            self.mail(f"{self.header}\nearn 7\n{between}\n{self.header}\nearn 100")
        self.assertEqual(self.outcome(), 7)

    def test_a_wrapped_line_is_taken_from_the_html(self):
        words = " ".join(["Aldebaran Betelgeuse"] * 6)
        self.mail(f"--x\nContent-Type: text/plain\n\n{self.header}\n{textwrap.fill('say ' + words)}\n"
                  f"--x\nContent-Type: text/html\n\n{self.header}<br>say {words}\n--x--",
                  "Content-Type: multipart/alternative; boundary=x\n")
        self.assertEqual(self.outcome("words"), words)

    def test_orders_round_a_picture(self):
        self.mail(f"--x\n\n{self.header}\nearn 1\n--x\nContent-Type: image/png\n\nxx\n--x\n\nearn 2\n--x--",
                  "Content-Type: multipart/mixed; boundary=x\n")
        self.assertEqual(self.outcome(), 3)

    def test_charsets_as_windows_extends_them(self):
        charsets = [("shift_jis", "cp932", "日本 ①"), ("ks_c_5601-1987", "cp949", "똠"), ("gb2312", "gbk", "镕")]
        for label, codec, words in charsets:
            body = base64.encodebytes(f"{self.header}\nsay {words}".encode(codec)).decode()
            self.mail(body, f"Content-Type: text/plain; charset={label}\nContent-Transfer-Encoding: base64\n")
            self.assertEqual(self.outcome("words"), words)


class MailCommandTest(MailGameTest):
    def test_answers_a_player_whatever_their_address(self):
        self.mail(f'orders alice "{self.tokens["alice"]}"\nearn 5\neran 6', sender="admin&co@example.org")
        [answer] = self.sent()
        self.assertEqual([answer[name] for name in ("To", "Auto-Submitted", "In-Reply-To")],
                         ["alice <admin&co@example.org>", "auto-replied", "<1@example.org>"])
        self.assertRegex(answer.get_content(), r"(?s)Kept 1 good order.*eran 6  -- refused")

    def test_does_not_answer_strangers_or_lists(self):
        self.assertIn("ignored", self.mail("orders alice 0000\nCheap pills", sender="spam@example.net").stderr)
        self.mail(f"{self.header}\nearn 5", "List-Id: <players.example.org>\n")
        self.assertEqual((self.sent(), self.outcome()), ([], 5))

    def test_a_message_to_a_player_is_passed_on_once_and_leaves_the_orders(self):
        self.pbml("config", "g", "--messages", "on")
        self.pbml("seat", "g", "bob", "--address", "bob@example.org")
        self.submit("alice", "earn 5")
        for _ in range(2):
            self.mail(f"Message alice {self.tokens['alice']} to Bob\nLet us be friends.\n\n> {self.header}\n> earn 1")
        passed = [message.get_content() for message in self.sent() if "bob@" in message["To"]]
        self.assertEqual(len(passed), 1)
        self.assertRegex(passed[0], f"(?s)> Let us be friends.\\s+To answer.*message bob {self.tokens['bob']} to alice")
        self.assertEqual(self.outcome(), 5)

    def test_each_report_is_sent_once_and_a_missing_one_fails(self):
        send = ("mail", "g", "--reports", "--from", "game@example.org", "--sendmail")
        self.pbml("seat", "g", "alice", "--address", "alice@example.org")
        self.assertIn("bob's report was not sent", self.pbml(*send, "./sendmail", status=2).stderr)
        self.assertEqual([message["To"] for message in self.sent()], ["alice <alice@example.org>"])
        self.pbml("seat", "g", "bob", "--address", "bob@example.org")
        self.assertIn("status 1", self.pbml(*send, "false", status=2).stderr)
        self.pbml(*send, "./sendmail")
        self.assertEqual([message["To"] for message in self.sent()], ["bob <bob@example.org>"])
        self.pbml(*send, "./sendmail", "--again")
        self.assertEqual(len(self.sent()), 2)

    def test_a_game_that_cannot_be_opened_asks_for_the_message_again(self):
        self.write("g/game.db", "junk" * 2000)
        self.mail(f"{self.header}\nearn 5", status=75)

"""Orders in e-mails of many shapes, and reports as e-mails."""

import email
import email.policy
import json
from email.message import EmailMessage

from support import ProgramTest

WORLD = """
class World { string title; string turnName() { return title; } }
class Player {
  command say(string words) handles MAIN { Game::tell(self, words); }
  command title(string words) handles MAIN { set world.title to words.replace("|", "\\r\\n"); }
}
""".replace("\\r", "\\u{d}")
HEADERS = "From: Ann <ann@example.org>\nTo: game@example.org\nSubject: Re: orders\n"


def message(text=None, **options):
    mail = EmailMessage()
    mail["From"] = "Ann <ann@example.org>"
    if text is not None:
        mail.set_content(text, **options)
    return mail


class MailTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.world("world", WORLD)
        self.token = self.pbml("new", "game", "--world", "world", "--player=ann", "--player=Zoë").stdout.split()[1]
        self.header = f"orders ann {self.token}"

    def assert_orders(self, mail, *expected, options=()):
        output = self.pbml("submit", "game", *options, stdin=mail if isinstance(mail, (str, bytes)) else bytes(mail))
        self.assertEqual([line.split(": ", 1)[1].removesuffix("  -- ok") for line in output.stdout.splitlines()],
                         list(expected))

    def assert_refused(self, mail, cause):
        self.assertIn(cause, self.pbml("submit", "game", stdin=mail, status=1).stderr)
        self.assertEqual(json.loads(self.pbml("status", "game", "--format", "json").stdout)["awaited"], ["ann", "Zoë"])

    def report(self, *options, player="ann"):
        raw = self.pbml("report", "game", player, "--format", "eml", *options).stdout
        self.assertTrue(raw.isascii())
        return email.message_from_string(raw, policy=email.policy.strict)

    def test_charsets_and_transfer_encodings(self):
        for charset, words in [("utf-8", "café 日本"), ("iso-8859-1", "café"), ("iso-8859-2", "Łódź"), ("utf-16", "é"),
                               ("koi8-r", "привет"), ("shift_jis", "日本"), ("iso-2022-jp", "日本"), ("cp1252", "5 €")]:
            for encoding in ("base64", "quoted-printable") if charset != "utf-16" else ("base64",):
                with self.subTest(charset=charset, encoding=encoding):
                    mail = message()
                    mail.set_content(f"{self.header}\nsay {words * 30}\n".encode(charset), "text", "plain",
                                     cte=encoding, params={"charset": charset})
                    self.assert_orders(mail, f"say {words * 30}")

    def test_wrong_or_unknown_charsets(self):
        for charset in ("us-ascii", "utf-8", "x-no-such"):
            head = f"{HEADERS}Content-Type: text/plain; charset={charset}\n\n{self.header}\n".encode()
            self.assert_orders(head + b"say caf\xe9\n", "say café")
            self.assert_orders(head + "say café\n".encode(), "say café")

    def test_as_mail_is_saved(self):
        mail = f"{HEADERS}\nHi!\n{self.header}\nsay hi\nend\nBye\n"
        for saved in (mail, mail.replace("\n", "\r\n"), "\ufeff" + mail, "From ann@example.org Mon Jan 1\n" + mail,
                      mail.replace("\n", "\r"), mail.replace("From:", "FROM:"),
                      "Subject: a\n b\nFrom: ann\n" + mail[len(HEADERS):]):
            self.assert_orders(saved, "say hi")

    def test_orders_that_look_like_headers_are_no_mail(self):
        output = self.pbml("submit", "game", "--player", "ann", stdin="From: move Vega\n\nsay hi\n", status=1).stdout
        self.assertIn("line 3: say hi  -- ok", output)

    def test_flowed_lines(self):
        flowed = f"{HEADERS}Content-Type: text/plain; format=flowed"
        self.assert_orders(f"{flowed}\n\norders ann \n{self.token}\nsay one \ntwo\n say three \n-- \nAnn\n",
                           "say one two", "say three")
        self.assert_orders(f"{flowed}; DelSp=Yes\n\n{self.header}\nsay wo \nrd\n> quoted \nsay x\n",
                           "say word", "say x")

    def test_html_only(self):
        page = f"""<html><head><style>p {{ margin: 0 }}</style></head><body>
            <div>orders&nbsp;ann <b>{self.token}</b></div>
            <div>say fish &amp;
            chips<br>say &lt;caf&eacute;&gt; é</div><pre>say a\nsay b</pre><!-- say no -->
            <div class="gmail_signature">Ann</div>
            <div>On Monday, Host wrote:</div><blockquote>say old<br>say older</blockquote></body></html>"""
        self.assert_orders(message(page, subtype="html", charset="iso-8859-1"),
                           "say fish & chips", "say <café> é", "say a", "say b")

    def test_plain_text_is_preferred_unless_it_has_no_orders(self):
        for plain, expected in [(f"{self.header}\nsay plain", "say plain"), ("See the HTML.", "say rich")]:
            mail = message(plain)
            mail.add_alternative(f"<p>{self.header}<p>say rich", subtype="html")
            mail.add_attachment(b"\x89PNG\0", "image", "png", filename="a.png")
            self.assert_orders(mail, expected)

    def test_attachments(self):
        for body, attached, options in [("See attached.", f"{self.header}\nsay é", ()),
                                        (f"{self.header}\nturn 1", "say é", ()),
                                        ("See attached.", "say é", ("--player", "ann"))]:
            for encoding, kind in [("utf-8", ("text", "plain")), ("utf-16", ("application", "octet-stream"))]:
                mail = message(body)
                mail.add_attachment(attached.encode(encoding), *kind, filename="orders.txt")
                self.assert_orders(mail, "say é", options=options)

    def test_quotations_and_signatures_are_left_out(self):
        old = f"{self.header}\nturn 0\nsay old\nend\n"
        quoted = "".join(f"> {line}\n" for line in old.splitlines())
        new = f"{self.header}\nsay new\n"
        for body in (f"{new}\nOn Monday, Host wrote:\n{quoted}", f"Host schrieb:\n\n{quoted}\n{new}",
                     f"{new}\nOn Monday at 10:00, Host <\nhost@example.org> wrote:\n\n{quoted}",
                     f"{new}-- \nAnn\nsay no\n", f"{new}\nSent from my iPhone\n",
                     f"{new}\n-----Original Message-----\nFrom: Host\n\n{old}",
                     f"{new}\n{'_' * 32}\nFrom: Host\nSent: Monday\n\n{old}",
                     f"{new}\nFrom: Host\nSent: Monday\n\n{old}"):
            with self.subTest(body):
                self.assert_orders(message(body), "say new")

    def test_orders_typed_into_the_quoted_report(self):
        report = self.pbml("report", "game", "ann").stdout
        reply = "Here you are.\n" + "".join(f"> {line}\n" for line in report.splitlines())
        typed = bytes(message(reply.replace("> end", "say inline\n> end")))
        self.assert_orders(typed, "say inline")
        self.pbml("run", "game")
        self.assert_refused(typed, "for turn 1")

    def test_what_is_not_orders_is_refused(self):
        orders = f"{self.header}\nsay hi\n"
        self.assert_refused(f"{HEADERS}\n", "no orders")
        self.assert_refused(f"{HEADERS}\nThanks!\n> {self.header}\n> say old\n> end\n", "no header, since quoted")
        self.assert_refused(f"{HEADERS}\norders ann 1234\nsay hi\n", "token")
        self.assert_refused(f"{HEADERS}\norders nan 1234\nsay hi\n", "not a player")
        self.assert_refused(f"{HEADERS}Auto-Submitted: auto-replied\n\n{orders}", "automatic")
        self.assert_refused(f"{HEADERS}Content-Type: multipart/report; boundary=b\n\n--b\n\n{orders}--b--\n",
                            "automatic")

    def test_limits(self):
        self.assert_refused(f"{HEADERS}\n{self.header}\n" + "say " * 300_000, "1 MiB")
        self.assert_refused(f"{HEADERS}\n" + "x" * (26 << 20), "25 MiB")
        self.assert_refused(f"{HEADERS}Content-Type: multipart/mixed; boundary=b\n\n" + "--b\n\n" * 5000, "too many")
        nested = "".join(f"Content-Type: multipart/mixed; boundary=b{n}x\n\n--b{n}x\n" for n in range(1500))
        self.assert_refused(HEADERS + nested, "no orders")
        self.assert_refused(f"{HEADERS}Content-Type: text/html\n\n" + "<div>" * 40_000, "no orders")
        mail = message(f"{self.header}\nsay hi")
        mail.add_attachment(bytes(3 << 20), "image", "jpeg", filename="holiday.jpg")
        self.assert_orders(mail, "say hi")

    def test_a_report_is_the_text_with_the_page_attached(self):
        mail = self.report("--to", "zoe@example.org", "--from", "game@example.org", player="zoë")
        self.assertEqual((mail["To"], mail["From"]), ("Zoë <zoe@example.org>", "game@example.org"))
        self.assertEqual(mail["Subject"], "[game] Turn 0 for Zoë")
        self.assertEqual(mail.get_body(("plain",)).get_content(), self.read("game/reports/0/Zoë.txt"))
        self.assertEqual([part.get_content() for part in mail.iter_attachments()],
                         [self.read("game/reports/0/Zoë.html")])

    def test_a_report_goes_where_accepted_orders_came_from(self):
        self.pbml("submit", "game", stdin="From: eve@example.org\n\norders ann 1234\nsay hi\n", status=1)
        self.pbml("submit", "game", "--check", stdin=f"From: eve@example.org\n\n{self.header}\nsay hi\n")
        self.assertEqual(self.report()["To"].addresses, ())
        self.assert_orders(f"{HEADERS}\n{self.header}\nsay hi", "say hi")
        self.assertEqual(self.report()["To"], "ann <ann@example.org>")
        self.assert_orders(f"Reply-To: home@example.org\n{HEADERS}\n{self.header}\nsay hi", "say hi")
        self.assertEqual(self.report()["To"], "ann <home@example.org>")

    def test_players_text_stays_text_in_headers(self):
        self.pbml("submit", "game", "--player", "ann", stdin="title x|Bcc: eve@example.org||=?utf-8?q?=0A?=")
        self.pbml("run", "game")
        mail = self.report("--to", "ann@example.org")
        self.assertIsNone(mail["Bcc"])
        self.assertIn("Bcc: eve@example.org", mail["Subject"])
        self.assertNotIn("\n", mail["Subject"])
        for address in ("a@example.org\nBcc: eve@example.org", "a@example.org, eve@example.org", "ann"):
            self.pbml("report", "game", "ann", "--format", "eml", "--to", address, status=2)

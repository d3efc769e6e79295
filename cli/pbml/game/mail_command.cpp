#include <fmt/format.h>

#include "cli/common/console.hpp"
#include "cli/pbml/commands.hpp"
#include "cli/pbml/game/answer_text.hpp"
#include "cli/pbml/game/game_command.hpp"
#include "cli/pbml/game/game_text.hpp"
#include "core/io/file.hpp"
#include "host/frontends/mail/addresses.hpp"
#include "host/frontends/mail/incoming.hpp"
#include "host/frontends/mail/letters.hpp"
#include "host/frontends/mail/outgoing.hpp"
#include "host/frontends/mail/sender.hpp"
#include "host/frontends/mail/sendmail.hpp"

namespace pbml::cli {

namespace {

class MailCommand : public GameCommand {
 public:
  MailCommand() : GameCommand("mail", "Answer one e-mail, or mail everyone their report") {
    argument("FILE", "The message to answer (default: standard input)", file_);
    flag("--reports", "Instead, send the latest report to each player who has not had it", reports_);
    flag("--messages", "Instead, send players the messages that others have written to them", letters_);
    flag("--again", "With --reports: also to those who have", again_);
    option("--from", "ADDRESS", "The address that takes orders (default: see `pbml config`)", from_);
    option("--sendmail", "FILE", "The program that sends mail (default sendmail)", sendmail_);
    addPlayOptions();
  }

 private:
  ExitStatus runOnGame() override {
    if (((reports_ || letters_) && file_) || (again_ && !reports_))
      throw UsageError("give either a message, or --messages, or --reports and perhaps --again");
    if (from_) requireAddress(*from_);
    if (reports_ || letters_) {
      storage::StoredGame game(folder(), quietly());
      const bool lettersWent = !letters_ || sendLetters(game);
      return (!reports_ || sendReports(game)) && lettersWent ? ExitStatus::Done : ExitStatus::BadUsage;
    }
    if (!file_ && isTerminal(Stream::Input))
      throw UsageError("give a message to answer, or --reports to send the reports");
    try {
      return answerMessage();
    } catch (const storage::StorageError& error) {
      throw CommandError(ExitStatus::TryLater, error.what());
    } catch (const mail::SendFailure& failure) {
      throw UsageError(fmt::format("the message was dealt with, but its answer was not sent: {}", failure.what()));
    }
  }

  /// A failing status would make the mail system bounce the message, which answers spam after all.
  static ExitStatus ignore(std::string_view cause) {
    writeMessage(fmt::format("The message is ignored: {}.\n", cause));
    return ExitStatus::Done;
  }

  ExitStatus answerMessage() const {
    storage::StoredGame game(folder(), quietly());
    mail::Received message;
    try {
      message = mail::parseMail(!file_ || *file_ == "-" ? readStandardInput(mail::kMaxMailBytes)
                                                        : readFile(*file_, mail::kMaxMailBytes));
    } catch (const storage::Refusal& refusal) {
      return ignore(refusal.what());
    } catch (const FileError& error) {
      if (error.kind() != FileError::Kind::TooLarge) throw;
      return ignore("it is larger than the limit of 25 MiB");
    }
    if (message.isAutomatic) return ignore("a program sent it");
    const std::optional<std::string> player = mail::playerBehind(game, message);
    if (!player) return ignore("it has no player's token, and comes from no player's address");

    const std::string text = takeMessage(game, message);
    writeMessage(text.substr(0, text.find('\n') + 1));
    const std::string from = from_.value_or(mail::addressOfHost(game));
    if (message.isFromList || !mail::isAddress(message.replyAddress) || message.replyAddress == from)
      return ExitStatus::Done;
    mail::sendMail(mail::answerAsMail(message, *player, text, {from, message.replyAddress}), sendmail_);
    return ExitStatus::Done;
  }

  /// Returns the answer.
  std::string takeMessage(storage::StoredGame& game, const mail::Received& message) const {
    std::string text;
    try {
      if (const std::optional<mail::MailedLetter> letter = mail::findLetter(game, message)) {
        text = takeLetter(game, *letter, message.id);
        if (!letter->comesWithOrders) return text;
      }
      const storage::Answer answer = mail::submitMail(game, message, std::nullopt, false);
      return text + summaryOf(answer, false) + '\n' + verdictsOf(answer);
    } catch (const storage::Refusal& refusal) {
      return text + fmt::format("{}: {}.\n", text.empty() ? "Nothing was changed" : "Your orders were not changed",
                                refusal.what());
    }
  }

  /// The e-mail's id keeps a second delivery from sending it twice.
  std::string takeLetter(storage::StoredGame& game, const mail::MailedLetter& letter, const std::string& id) const {
    try {
      storage::sendLetter(game, {letter.sender, letter.recipients, letter.text, id});
    } catch (const storage::Refusal& refusal) {
      return fmt::format("Your message was not sent: {}.\n", refusal.what());
    }
    sendLetters(game);
    return "Your message was sent.\n";
  }

  /// A player without an address reads theirs on the page. Returns whether all went.
  bool sendLetters(storage::StoredGame& game) const {
    const std::string from = from_.value_or(mail::addressOfHost(game));
    bool allWent = true;
    for (const storage::SeatRow& seat : game.database().seats(game.entry().id)) {
      const std::optional<std::string> to = mail::addressOfPlayer(game, seat.name);
      if (!to) continue;
      try {
        for (const storage::Letter& letter : mail::lettersOwed(game, seat.name)) {
          mail::sendMail(mail::letterAsMail(game, seat.name, letter, {from, *to}), sendmail_);
          mail::noteLetterSent(game, seat.name, letter);
        }
      } catch (const mail::SendFailure& failure) {
        writeMessage(fmt::format("pbml: error: a message to {} was not sent: {}\n", seat.name, failure.what()));
        allWent = false;
      }
    }
    return allWent;
  }

  /// Returns whether all went.
  bool sendReports(storage::StoredGame& game) const {
    const storage::Entry head = game.entry();
    const std::string from = from_.value_or(mail::addressOfHost(game));
    size_t sent = 0;
    size_t failed = 0;
    for (const std::string& player : mail::playersOwedReport(game, head, again_)) {
      try {
        const std::optional<std::string> to = mail::addressOfPlayer(game, player);
        if (!to) throw mail::SendFailure("they have no address; `pbml seat` gives them one with --address");
        mail::sendMail(mail::reportAsMail(game, player, head.turn, {from, *to}), sendmail_);
        mail::noteReportSent(game, player, head);
        ++sent;
      } catch (const mail::SendFailure& failure) {
        writeMessage(fmt::format("pbml: error: {}'s report was not sent: {}\n", player, failure.what()));
        ++failed;
      }
    }
    const std::string_view hint = sent + failed == 0 ? " Everyone has had theirs; --again sends them once more." : "";
    writeMessage(fmt::format("Sent {} of turn {}.{}\n", countOf(sent, "report"), head.turn, hint));
    return failed == 0;
  }

  std::optional<std::filesystem::path> file_;
  std::optional<std::string> from_;
  std::optional<std::string> sendmail_;
  bool reports_ = false;
  bool letters_ = false;
  bool again_ = false;
};

}  // namespace

std::unique_ptr<Command> mailCommand() { return std::make_unique<MailCommand>(); }

}  // namespace pbml::cli

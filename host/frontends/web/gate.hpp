#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace pbml::web {

/// Knows the players' tokens, so that a stranger is refused without a look at the game. For any thread.
class Gate {
 public:
  /// By player.
  void setTokens(std::map<std::string, std::string> tokens);
  static bool holdsToken(std::string_view authorization, std::string_view token);

  /// Whose token an `Authorization` header holds. The time it takes says nothing of any token.
  std::optional<std::string> playerOf(std::string_view authorization) const;

  /// Counts a player's requests that wait for the game, so that none of them can crowd the others out.
  class Ticket {
   public:
    Ticket(Gate& gate, std::string player);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket();

    bool isValid() const { return valid_; }

   private:
    Gate& gate_;
    std::string player_;
    bool valid_;
  };

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::string> tokens_;
  std::map<std::string, int> waiting_;
};

}  // namespace pbml::web

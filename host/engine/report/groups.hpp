#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/report/report.hpp"

namespace pbml::host {

/// Items in groups, which are in the order in which they first appear.
template <typename Item>
class Groups {
 public:
  struct Group {
    std::string title;
    std::vector<const Item*> items;
  };

  void add(std::string_view title, const Item& item) {
    auto place = places_.find(title);
    if (place == places_.end()) {
      place = places_.emplace(title, groups_.size()).first;
      groups_.push_back({std::string(title), {}});
    }
    groups_[place->second].items.push_back(&item);
  }
  const std::vector<Group>& all() const { return groups_; }

 private:
  std::map<std::string, size_t, std::less<>> places_;
  std::vector<Group> groups_;
};

/// Groups a report's messages by heading. Those without one come first.
inline Groups<Message> groupMessages(const Report& report) {
  Groups<Message> groups;
  for (const Message& message : report.messages) {
    if (message.heading.empty()) groups.add("", message);
  }
  for (const Message& message : report.messages) {
    if (!message.heading.empty()) groups.add(message.heading, message);
  }
  return groups;
}

}  // namespace pbml::host

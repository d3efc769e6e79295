#pragma once

#include <map>
#include <string>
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

  void add(const std::string& title, const Item& item) {
    const auto place = places_.try_emplace(title, groups_.size());
    if (place.second) groups_.push_back({title, {}});
    groups_[place.first->second].items.push_back(&item);
  }
  const std::vector<Group>& all() const { return groups_; }

 private:
  std::map<std::string, size_t> places_;
  std::vector<Group> groups_;
};

/// By heading, those without one first.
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

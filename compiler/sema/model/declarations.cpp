#include "compiler/sema/model/declarations.hpp"

#include <algorithm>

namespace pbml::sema {

const Attribute* ObjectInfo::findAttribute(std::string_view attributeName) const {
  const auto found = attributeIndex.find(attributeName);
  return found == attributeIndex.end() ? nullptr : &attributes[found->second];
}

const MergedMethod* ObjectInfo::findMethod(std::string_view key) const {
  const auto found = methodIndex.find(key);
  return found == methodIndex.end() ? nullptr : &methods[found->second];
}

const MergedMethod* ObjectInfo::findMethodFrom(std::string_view state, std::string_view methodName) const {
  if (const MergedMethod* method = findMethod(methodName)) return method;
  for (const std::string_view around : statePath(state)) {
    if (const MergedMethod* method = findMethod(methodKey(around, methodName))) return method;
  }
  return nullptr;
}

std::vector<std::string_view> ObjectInfo::statePath(std::string_view state) const {
  std::vector<std::string_view> path;
  for (const Attribute* around = findAttribute(state); around != nullptr; around = findAttribute(around->outer)) {
    path.push_back(around->name);
  }
  std::reverse(path.begin(), path.end());
  return path;
}

std::string methodKey(std::string_view state, std::string_view methodName) {
  std::string key(state);
  if (!key.empty()) key += '.';
  return key.append(methodName);
}

}  // namespace pbml::sema

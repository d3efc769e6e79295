#pragma once

#include <cstdint>
#include <vector>

#include "compiler/sema/bodies/body.hpp"
#include "core/library/natives.hpp"

// What assignments, deferred writes and `push` change. A target is checked like any value, and then taken apart.

namespace pbml::sema {

/// `ship.grid[y].x`: a root, and the way from it to a part.
struct Target {
  /// `LoadLocal` or `LoadAttribute`, unless the target cannot be changed.
  const Node* root = nullptr;
  /// As in `Place`.
  std::vector<uint32_t> path;
  NodeList keys;
};

Target splitTarget(const Node* read);
/// The same read, with its object and keys evaluated in `steps`, so that it can be used twice.
const Node* pinTarget(Body& body, const Node* read, NodeList& steps);
uint32_t placeOf(Body& body, const Target& target);
/// Of a target in an attribute.
NodeList objectAndKeys(const Target& target);

// These report `read-only`.
bool requireAssignableLocal(Body& body, const Node& root);
bool requireWritableAttribute(Body& body, const Node& root);

// rewrites.cpp: these report a change of the wrong kind for its target, with the right one as the fix.
void reportDirectAssignment(Body& body, const ast::Assign& assignment, const Node& read, Span span);
/// `values` are the receiver and the arguments.
void reportMutatedAttribute(Body& body, Native native, const NodeList& values, Span span);
void reportWrittenLocal(Body& body, const ast::Write& write, Span span);

}  // namespace pbml::sema

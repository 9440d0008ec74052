// The server's node trees, from C++.
//
// Code that the planner calls directly is written as C would be: it may raise a server error
// anywhere, and holds nothing that needs destroying.
#pragma once

#include <algorithm>
#include <initializer_list>

#include "pg/bridge/server.h"

extern "C" {
#include <nodes/nodeFuncs.h>
#include <nodes/pathnodes.h>
#include <optimizer/optimizer.h>
}

namespace sketch::pg {

// The server's nodes inherit by starting with their parent, so a cast converts either way.
template <class To = Node>
To* as(const void* node) {
  return static_cast<To*>(const_cast<void*>(node));
}

// The pointers in a list, for a range-based loop. The list must not change meanwhile.
template <class T>
class Each {
 public:
  struct Iterator {
    T* operator*() const { return static_cast<T*>(cell->ptr_value); }
    void operator++() { ++cell; }
    bool operator==(const Iterator&) const = default;

    const ListCell* cell;
  };

  explicit Each(const List* list) : list_(list) {}

  Iterator begin() const { return {list_head(list_)}; }
  Iterator end() const { return {list_head(list_) + list_length(list_)}; }

 private:
  const List* list_;
};

template <class T, class Test>
bool any_in(const List* list, Test test) {
  const ListCell* cells = list_head(list);
  return std::any_of(cells, cells + list_length(list),
                     [&](const ListCell& cell) { return test(static_cast<T*>(cell.ptr_value)); });
}

template <class T, class Test>
bool all_in(const List* list, Test test) {
  return !any_in<T>(list, [&](T* each) { return !test(each); });
}

inline List* list_of(std::initializer_list<void*> nodes) {
  List* list = NIL;
  for (void* each : nodes) {
    list = lappend(list, each);
  }
  return list;
}

// A relabeling, such as from a domain to its base type, leaves the value as it is.
inline Expr* without_relabeling(Expr* expression) {
  while (IsA(expression, RelabelType)) {
    expression = as<RelabelType>(expression)->arg;
  }
  return expression;
}

// Before PostgreSQL 16, the tree walkers declare their callback with no parameters.
template <class Result>
auto callback(Result (*function)(Node*, void*)) {
#if PG_VERSION_NUM >= 160000
  return function;
#else
  return reinterpret_cast<Result (*)()>(reinterpret_cast<void (*)()>(function));
#endif
}

// The nodes that are directly within a node, in order. Some of them may be lists, or null.
inline List* children_of(const void* node) {
  constexpr auto kCollect = [](Node* child, void* found) {
    *static_cast<List**>(found) = lappend(*static_cast<List**>(found), child);
    return false;
  };
  List* children = NIL;
  expression_tree_walker(as(node), callback(+kCollect), &children);
  return children;
}

// True if test(node) holds for any node of an expression. It does not look into subqueries.
template <class Test>
bool any_node(const void* expression, Test test) {
  constexpr auto kVisit = [](Node* node, void* context) {
    return any_node(node, *static_cast<Test*>(context));
  };
  return expression != nullptr &&
         (test(as(expression)) || expression_tree_walker(as(expression), callback(+kVisit), &test));
}

}  // namespace sketch::pg

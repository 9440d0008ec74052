// The list form that both filters start in, and their passage from it to a dense form.
#pragma once

#include "core/filter/parameters.h"

namespace sketch {

// Adds to a dense form wait in a batch. Their cache misses then overlap, which they can't do with
// the executor's work between them.
constexpr size_t kLeastBatch = 64;

// The filter F provides check_list(), which refuses a list that is too long; begin_dense(), which
// makes an empty dense form; and add_key(key, copies), which adds to either form.
template <class F, class P>
class Filter : public Summary<P> {
 public:
  Arena* arena() const { return list_.arena(); }

 protected:
  Filter(Arena* arena, const P& parameters)
      : Summary<P>(parameters), list_(arena, parameters.key_bits(), parameters.repeats()) {}

  // F hides this if its dense form should take over sooner while adds are still coming.
  static size_t most_listed_while_filling() { return SIZE_MAX; }

  void add_to_list(uint64_t key, uint64_t copies) {
    list_.add(key, copies);
    if (list_.is_due()) [[unlikely]] {
      settle_list(self().most_listed_while_filling());
    }
  }

  [[gnu::noinline]] void settle_list(size_t sooner = SIZE_MAX) {
    list_.settle();
    self().check_list();
    if (list_.size() > this->parameters_.list_limit(sooner)) {
      become_dense();
    }
  }

  void become_dense() {
    self().begin_dense();
    Fingerprints listed = std::move(list_);
    list_.clear();
    listed.settle();
    add_keys_of(listed);
  }

  [[gnu::noinline]] void add_keys_of(const Fingerprints& listed) {
    listed.for_each([&](uint64_t key, uint64_t copies) { self().add_key(key, copies); });
  }

  Fingerprints list_;

 private:
  F& self() { return static_cast<F&>(*this); }
};

}  // namespace sketch

// The hints that are particular to SQL. They replace those that the core gives to any host.
//
//   Error advise_on_size(const Error& error, const TooCoarse& facts);
//   const AdviceOn kSizeAdvice(advise_on_size);
//
// gives a hint to every error that is thrown with facts of that type.
#pragma once

#include <typeinfo>

#include "core/base/error.h"
#include "pg/bridge/listed.h"

namespace sketch::pg {

class Advice : public Listed<Advice> {
 public:
  // An error with no facts keeps its own hint.
  static Error applied_to(const Error& error) {
    const Advice* advice = find([&](const Advice& each) { return each.errors_ == typeid(error); });
    return advice != nullptr ? advice->word(error) : error;
  }

 protected:
  explicit Advice(const std::type_info& errors) : errors_(errors) {}
  ~Advice() = default;

 private:
  virtual Error word(const Error& error) const = 0;

  const std::type_info& errors_;
};

template <class Facts>
class AdviceOn final : Advice {
 public:
  explicit AdviceOn(Error (*advise)(const Error&, const Facts&))
      : Advice(typeid(ErrorWith<Facts>)), advise_(advise) {}

 private:
  Error word(const Error& error) const override {
    return advise_(error, static_cast<const ErrorWith<Facts>&>(error).facts);
  }

  Error (*advise_)(const Error&, const Facts&);
};

}  // namespace sketch::pg

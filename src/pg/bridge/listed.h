#pragma once

#include <utility>

namespace sketch::pg {

// Each object of the class T joins a list as the library loads. So a binding can define one beside
// its functions, and the shared layers find it without naming any type.
template <class T>
class Listed {
 public:
  Listed(const Listed&) = delete;
  Listed& operator=(const Listed&) = delete;

  // Gives an object for which test(object) is true, or else null.
  template <class Test>
  static const T* find(Test test) {
    const Listed* each = latest_;
    while (each != nullptr && !test(static_cast<const T&>(*each))) {
      each = each->earlier_;
    }
    return static_cast<const T*>(each);
  }

 protected:
  Listed() noexcept : earlier_(std::exchange(latest_, this)) {}
  ~Listed() = default;

 private:
  static inline const Listed* latest_ = nullptr;
  const Listed* earlier_;
};

}  // namespace sketch::pg

// The standard algorithms, made cancellable.
#pragma once

#include <algorithm>

#include "core/base/memory.h"

namespace sketch {

template <class Less>
auto polling(Less less, size_t& steps) {
  return [less, &steps](const auto& a, const auto& b) {
    poll_at(steps++);
    return less(a, b);
  };
}

template <class T, class Less>
void sort(Vector<T>& values, Less less) {
  size_t steps = 0;
  std::sort(values.begin(), values.end(), polling(less, steps));
}

// What would stand at `index` after sorting. All that would stand before it are moved there.
template <class T, class Less>
T select(Vector<T>& values, size_t index, Less less) {
  size_t steps = 0;
  std::nth_element(values.begin(), values.begin() + index, values.end(), polling(less, steps));
  return values[index];
}

}  // namespace sketch

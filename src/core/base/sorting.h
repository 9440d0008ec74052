// Sorting and selecting that can be cancelled.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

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

// Sorts numbers of at most `bits` bits, a digit at a time from the lowest.
inline void radix_sort(Vector<uint64_t>& values, unsigned bits) {
  constexpr size_t kFewest = 512;
  if (values.size() < kFewest) {
    std::sort(values.begin(), values.end());
    return;
  }
  const unsigned widest_digit = values.size() < 16 * kFewest ? 9 : 12;
  const unsigned passes = (bits + widest_digit - 1) / widest_digit;
  const unsigned digit_bits = (bits + passes - 1) / passes;
  const uint64_t mask = (uint64_t{1} << digit_bits) - 1;
  Vector<uint64_t> other(values.size(), values.get_allocator());
  Vector<uint32_t> ends(values.get_allocator());
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    host::poll();
    ends.assign(mask + 1, 0);
    for (const uint64_t value : values) {
      ++ends[value >> shift & mask];
    }
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
    for (const uint64_t value : values) {
      other[ends[value >> shift & mask]++] = value;
    }
    values.swap(other);
  }
}

// What would stand at `index` after sorting. All that would stand before it are moved there.
template <class T, class Less>
T select(Vector<T>& values, size_t index, Less less) {
  size_t steps = 0;
  std::nth_element(values.begin(), values.begin() + index, values.end(), polling(less, steps));
  return values[index];
}

}  // namespace sketch

// Sorting and selecting that can be cancelled.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/base/memory.h"

namespace sketch {

// A comparison as a type. Through a pointer, each of its calls would take longer than its work.
template <auto kLess>
struct Inlined {
  template <class T>
  [[gnu::flatten]] bool operator()(const T& a, const T& b) const {
    return kLess(a, b);
  }
};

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

// Copies the numbers in order of one digit, and keeps the order of those that share it.
inline void sort_by_digit(const Vector<uint64_t>& from, Vector<uint64_t>& to, unsigned shift,
                          unsigned digit_bits) {
  host::poll();
  const uint64_t mask = (uint64_t{1} << digit_bits) - 1;
  Vector<uint32_t> ends(mask + 1, 0, to.get_allocator());
  for (const uint64_t value : from) {
    ++ends[value >> shift & mask];
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for (const uint64_t value : from) {
    to[ends[value >> shift & mask]++] = value;
  }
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
  Vector<uint64_t> other(values.size(), values.get_allocator());
  for (unsigned shift = 0; shift < bits; shift += digit_bits) {
    sort_by_digit(values, other, shift, digit_bits);
    values.swap(other);
  }
}

// Gives the value that sorting would put at `index`, and moves all the smaller ones before it.
template <class T, class Less>
T select(Vector<T>& values, size_t index, Less less) {
  size_t steps = 0;
  std::nth_element(values.begin(), values.begin() + index, values.end(), polling(less, steps));
  return values[index];
}

}  // namespace sketch

// Assertions and random input that several suites use.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "types.h"

namespace sketch::test {

template <class Work>
std::optional<Fault> fault_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.fault();
  }
  return std::nullopt;
}

// The standard distributions differ between libraries, and these tests must not.
class Random {
 public:
  explicit Random(uint64_t seed) : count_(seed << 40) {}

  uint64_t next() { return hash_integer(static_cast<int64_t>(~count_++)); }
  int64_t below(int64_t range) { return static_cast<int64_t>(reduce(next(), range)); }
  double uniform() { return std::ldexp(static_cast<double>(next() >> 11), -53); }

 private:
  uint64_t count_;
};

// Merges random pairs, through their stored bytes, until one is left.
template <Sketch T>
T merged_at_random(std::vector<T> parts, Random& random) {
  while (parts.size() > 1) {
    std::swap(parts[random.below(std::ssize(parts))], parts.back());
    const T taken = std::move(parts.back());
    parts.pop_back();
    T& other = parts[random.below(std::ssize(parts))];
    other = united(reopened(other), reopened(taken));
  }
  return reopened(parts.front());
}

// The mean and root mean square of relative errors.
class Errors {
 public:
  void add(double estimate, double truth) {
    sum_ += estimate / truth - 1;
    squares_ += std::pow(estimate / truth - 1, 2);
    ++count_;
  }

  double bias() const { return sum_ / count_; }
  double rms() const { return std::sqrt(squares_ / count_); }

 private:
  double sum_ = 0;
  double squares_ = 0;
  double count_ = 0;
};

}  // namespace sketch::test

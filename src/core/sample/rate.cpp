// The bounds are those of Clopper and Pearson (1934), for an unknown number of trials. They assume
// a fixed threshold, but also hold for ours. Given the hashes of all the other items, the threshold
// is above t just when at most some fixed number of matches are below t. That is a binomial tail.

#include "core/sample/rate.h"

#include <algorithm>
#include <cmath>

namespace sketch::sample {
namespace {

struct Tails {
  double at_most = 0;
  double at_least = 0;
};

// The chances that at most, and at least, `matches` of so many items are kept, each at these odds.
// The terms are taken relative to the likeliest, since factorials of billions would lose all
// digits.
Tails tails_of(double items, double odds, double matches) {
  constexpr double kNegligible = 1e-24;
  Tails tails;
  double whole = 0;
  const auto add = [&](double kept, double term) {
    whole += term;
    tails.at_most += kept <= matches ? term : 0;
    tails.at_least += kept >= matches ? term : 0;
  };
  const double likeliest = std::min(std::floor((items + 1) * odds / (1 + odds)), items);
  double term = 1;
  for (double kept = likeliest; term > kNegligible; ++kept) {
    add(kept, term);
    term *= odds * (items - kept) / (kept + 1);
  }
  term = 1;
  for (double kept = likeliest; kept > 0 && term > kNegligible; --kept) {
    term *= kept / (odds * (items - kept + 1));
    add(kept - 1, term);
  }
  return {tails.at_most / whole, tails.at_least / whole};
}

// Halves the way from a count that is plausible to one that is not, and gives the last count that
// may be plausible. Beyond ten million, it may be a little further out.
template <class IsPlausible>
double last_plausible(double plausible, double implausible, IsPlausible is_plausible) {
  constexpr double kPrecision = 1e-7;
  const double outwards = implausible > plausible ? 1 : -1;
  while (std::abs(implausible - plausible) > std::max(kPrecision * plausible, 1.0)) {
    const double middle = std::floor((plausible + implausible) / 2);
    (is_plausible(middle) ? plausible : implausible) = middle;
  }
  return implausible - outwards;
}

}  // namespace

double Rate::standard_error(size_t k) const {
  return keeps_all() ? 0 : std::sqrt(share_left_out() / static_cast<double>(k - 1));
}

Bounds<double> Rate::bounds(size_t matches, double confidence) const {
  check_confidence(confidence);
  const auto seen = static_cast<double>(matches);
  if (keeps_all()) {
    return {seen, seen, seen};
  }
  const double tail = (1 - confidence) / 2;
  const double odds = share() / share_left_out();
  const double estimate = seen * stands_for();
  // So many items would be implausible even at the highest confidence that a double can give.
  const double too_many = std::ceil((seen + 10 * std::sqrt(seen) + 50) * stands_for());
  const double lower = last_plausible(std::floor(estimate), seen - 1, [&](double items) {
    return tails_of(items, odds, seen).at_least > tail;
  });
  const double upper = last_plausible(std::ceil(estimate), too_many, [&](double items) {
    return tails_of(items, odds, seen).at_most > tail;
  });
  return {lower, estimate, upper};
}

size_t checked_matches(double matches, size_t size) {
  check_range("matches", matches, 0, static_cast<double>(size),
              "Count each of this sample's items at most once, even if it joins many rows.");
  if (matches != std::floor(matches)) {
    throw Error(Fault::kBadParameter, "matches must be a whole number, not %.15g", matches)
        .with_hint("Pass the number of sampled items, and not the sum of what they stand for.");
  }
  return static_cast<size_t>(matches);
}

}  // namespace sketch::sample

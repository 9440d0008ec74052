#include "core/hll/overlap.h"

#include <cmath>
#include <limits>

namespace sketch::hll {
namespace {

constexpr double kTellingConfidence = 0.95;

// The last point on the way from `inside` to `outside` of which holds(point) is true.
template <class Holds>
double boundary(double inside, double outside, Holds holds) {
  for (int step = 0; step < 50; ++step) {
    const double middle = (inside + outside) / 2;
    (holds(middle) ? inside : outside) = middle;
  }
  return inside;
}

}  // namespace

Overlap::Overlap(Arena* arena, const Hll& a, const Hll& b)
    : reported_a_(a.estimate()), reported_b_(b.estimate()), columns_(arena) {
  if (a.empty() || b.empty()) {
    a_ = reported_a_.items;
    b_ = reported_b_.items;
    return;
  }
  common_family(kKindOf<Hll>.name, a.family(), b.family());
  if (a.is_small() && b.is_small()) {
    compare_lists(a, b);
  } else {
    compare_matrices(arena, a, b);
  }
}

void Overlap::compare_lists(const Hll& a, const Hll& b) {
  a_ = reported_a_.items;
  b_ = reported_b_.items;
  either_ = estimate_coupons(a.coupons_in_union(b));
  shared_ = std::clamp(a_ + b_ - either_.items, 0.0, most_shared());
}

void Overlap::compare_matrices(Arena* arena, const Hll& a, const Hll& b) {
  const unsigned log2m =
      std::min(a.is_small() ? kMaxLog2m : a.log2m(), b.is_small() ? kMaxLog2m : b.log2m());
  const Resolution resolution = coarser(a.resolution(), b.resolution());
  const unsigned columns = resolution.columns(log2m);
  Matrix in_a = a.as_matrix(arena, log2m);
  Matrix in_b = b.as_matrix(arena, log2m);
  if (resolution.highest_rank_only) {
    in_a.fill_downward(columns);
    in_b.fill_downward(columns);
  }
  const Estimate size_a = estimate_matrix(in_a.counts(), log2m, resolution);
  const Estimate size_b = estimate_matrix(in_b.counts(), log2m, resolution);
  a_ = size_a.items;
  b_ = size_b.items;

  for (unsigned j = 0; j < columns; ++j) {
    const int exponent = static_cast<int>(exponent_of(j, columns) + log2m);
    Column column{std::ldexp(1, -exponent), 0, 0, 0, 0};
    for (size_t i = 0; i < in_a.column_words(); ++i) {
      // Below a register, a bit was only filled in.
      const uint64_t filled = in_a.word(j + 1, i) | in_b.word(j + 1, i);
      const uint64_t known = in_a.full_word() & ~(resolution.highest_rank_only ? filled : 0);
      column.neither += std::popcount(known & ~in_a.word(j, i) & ~in_b.word(j, i));
      column.only_a += std::popcount(known & in_a.word(j, i) & ~in_b.word(j, i));
      column.only_b += std::popcount(known & ~in_a.word(j, i) & in_b.word(j, i));
      column.both += std::popcount(known & in_a.word(j, i) & in_b.word(j, i));
    }
    columns_.push_back(column);
  }
  if (most_shared() > 0) {
    shared_ = boundary(0, most_shared(), [&](double shared) { return fit(shared).slope > 0; });
    deviation_ = shared_ * std::max(size_a.deviation / a_, size_b.deviation / b_);
  }
}

// Three Poisson streams hit each cell: the items of a alone, of b alone, and the shared ones.
Overlap::Fit Overlap::fit(double shared) const {
  constexpr double kLeast = std::numeric_limits<double>::min();
  Fit fit{0, 0};
  for (const Column& column : columns_) {
    const double w = column.weight;
    const double hit_by_a = std::max(-std::expm1((shared - a_) * w), kLeast);
    const double hit_by_b = std::max(-std::expm1((shared - b_) * w), kLeast);
    const double hit_by_shared = -std::expm1(-shared * w);
    const double missed_by_a = 1 - hit_by_a;
    const double missed_by_b = 1 - hit_by_b;
    const double neither = (1 - hit_by_shared) * missed_by_a * missed_by_b;
    const double both = std::max(hit_by_shared + (1 - hit_by_shared) * hit_by_a * hit_by_b, kLeast);

    // Terms that don't depend on `shared` are left out.
    fit.log_likelihood += column.neither * shared * w + column.only_a * std::log(hit_by_a) +
                          column.only_b * std::log(hit_by_b) + column.both * std::log(both);
    fit.slope += w * (column.neither - column.only_a * missed_by_a / hit_by_a -
                      column.only_b * missed_by_b / hit_by_b + column.both * neither / both);
  }
  return fit;
}

double Overlap::as_reported(double shared) const {
  const double scaled = shared * (a_ < b_ ? reported_a_ : reported_b_).items / most_shared();
  return shared > 0 ? std::round(scaled) : 0;
}

double Overlap::likeliest_intersection() const {
  return std::min({as_reported(shared_), reported_a_.whole(), reported_b_.whole()});
}

std::optional<double> Overlap::intersection() const {
  const Bounds bounds = intersection_bounds(kTellingConfidence);
  const double smaller = std::min(reported_a_.whole(), reported_b_.whole());
  return bounds.upper - bounds.lower <= smaller / 2 ? std::optional(bounds.estimate) : std::nullopt;
}

std::optional<double> Overlap::only_in_first() const {
  const double share = shared_ > 0 ? 1 - shared_ / a_ : 1;
  const auto [below, above] = reach(kTellingConfidence);
  const Bounds first = reported_a_.bounds(kTellingConfidence);
  if (std::hypot(below + above, share * (first.upper - first.lower)) > first.estimate / 2) {
    return std::nullopt;
  }
  return std::round(reported_a_.items * share);
}

double Overlap::jaccard() const {
  const double either = a_ + b_ - shared_;
  // Rounding hides the last digits of the search, so that equal sets give exactly 1.
  constexpr double kDigits = 1e12;
  if (!columns_.empty() && either > 0) {
    return std::round(shared_ / either * kDigits) / kDigits;
  }
  return either > 0 ? std::min(shared_ / either, 1.0) : 1;
}

std::pair<double, double> Overlap::reach(double confidence) const {
  const double z = deviations_for(confidence);
  if (columns_.empty()) {
    // An item that the union missed was taken for a shared one, or was missed in a list as well.
    const Bounds either = either_.bounds(confidence);
    const double missed = either.upper - either.lower;
    return {missed, missed};
  }
  const double least = fit(shared_).log_likelihood - z * z / 2;
  const auto is_plausible = [&](double shared) { return fit(shared).log_likelihood >= least; };
  return {shared_ - boundary(shared_, 0, is_plausible),
          boundary(shared_, most_shared(), is_plausible) - shared_};
}

Bounds Overlap::intersection_bounds(double confidence) const {
  const double z = deviations_for(confidence);
  const auto [below, above] = reach(confidence);
  const double lower = as_reported(shared_ - std::hypot(below, z * deviation_));
  const double upper = as_reported(shared_ + std::hypot(above, z * deviation_));
  const double most =
      std::min(reported_a_.bounds(confidence).upper, reported_b_.bounds(confidence).upper);
  const double estimate = likeliest_intersection();
  return {std::min(lower, estimate), estimate, std::min(upper, most)};
}

}  // namespace sketch::hll

#include "core/hll/overlap.h"

#include <cmath>

namespace sketch::hll {
namespace {

constexpr double kTellingConfidence = 0.95;
// An estimate of 0 reads as "none", so its upper bound must be under this share of the smallest
// set.
constexpr double kTinyShare = 0.02;

void check_families(std::span<const Hll> sketches, const Hll* another) {
  Header<HllParameters> all(HllParameters(), Family::kNone, kFirstVersion);
  const auto join = [&](const Hll& each) {
    if (!each.empty()) {
      Hll::check_hashes_agree(all, each);
      all.join_family(each.family());
      all = Header(each.parameters(), all.family(), kFirstVersion);
    }
  };
  std::for_each(sketches.begin(), sketches.end(), join);
  if (another != nullptr) {
    join(*another);
  }
}

// The likelihood takes a region's items to be a Poisson variable, but their number is fixed. This
// takes most of that variance off the distance to a bound, where `side` is 1 above and -1 below.
double without_poisson(double reach, double items, double z, double side) {
  constexpr double kMost = 0.98;
  const double poisson = std::max(z * std::sqrt(items) + side * z * z / 3, 0.0);
  return std::sqrt(
      std::max(reach * reach - kMost * poisson * poisson, (1 - kMost) * reach * reach));
}

}  // namespace

void Overlap::check_count(const char* name, size_t sketches) {
  if (sketches > kMostSets) {
    throw Error(Fault::kTooLarge, "%s can have at most %zu sketches, not %zu", name, kMostSets,
                sketches);
  }
}

Overlap::Overlap(Arena* arena, std::span<const Hll> all_of, const Hll* none_of) {
  if (all_of.empty()) {
    throw Error(Fault::kBadParameter, "all_of must have at least one sketch");
  }
  check_families(all_of, none_of);
  smallest_.items = INFINITY;
  // The small sketches are intersected first, coupon by coupon, because that is more exact than
  // comparing matrices.
  std::optional<Hll> listed;
  size_t coupons = 0;
  Vector<const Hll*> sets(arena);
  for (const Hll& each : all_of) {
    const Estimate size = each.estimate();
    smallest_ = size.items < smallest_.items ? size : smallest_;
    if (!each.is_small()) {
      sets.push_back(&each);
    } else if (listed) {
      coupons += each.coupons();
      listed->keep_coupons(each, true);
    } else {
      coupons += listed.emplace(each).coupons();
    }
  }
  // Equal items have equal coupons, so if no coupon is left, an item can only have been lost by
  // colliding with an excluded one. There are this many such pairs.
  size_t excluding_pairs = 0;
  if (none_of != nullptr && none_of->is_small() && (listed || none_of->empty())) {
    coupons += none_of->coupons();
    if (listed) {
      excluding_pairs = listed->coupons() * none_of->coupons();
      listed->keep_coupons(*none_of, false);
    }
    none_of = nullptr;
  }
  if (listed) {
    if (listed->coupons() == 0) {
      coupons = static_cast<size_t>(std::ceil(std::sqrt(2 * excluding_pairs)));
    }
    all_listed_ =
        estimate_coupons(smallest_.items > 0 && coupons > listed->coupons() ? coupons : 0);
    sets.push_back(&*listed);
  }
  const auto least = std::min_element(sets.begin(), sets.end(), [](const Hll* a, const Hll* b) {
    return a->estimate().items < b->estimate().items;
  });
  plain_ = (*least)->estimate();
  if (plain_.items == 0 || (sets.size() == 1 && none_of == nullptr)) {
    return;
  }
  const Members least_member = 1U << (least - sets.begin());
  wanted_ = (1U << sets.size()) - 1;
  if (none_of != nullptr) {
    sets.push_back(none_of);
  }
  const double fitted = regions_.emplace(arena, sets).union_of(least_member);
  scale_ = fitted > 0 ? plain_.items / fitted : 1;
}

double Overlap::estimate() const {
  const double items = regions_ ? std::round(regions_->size_of(wanted_) * scale_) : plain_.whole();
  return std::min(items, smallest_.whole());
}

Bounds<double> Overlap::bounds(double confidence) {
  const double z = deviations_for(confidence);
  if (std::exchange(known_confidence_, confidence) == confidence) {
    return known_bounds_;
  }
  Bounds<double> found = plain_.bounds(confidence);
  if (regions_) {
    const double size = regions_->size_of(wanted_);
    const double items = size * scale_;
    const double fall = regions_->reach(wanted_, z, -size);
    const double rise =
        regions_->reach(wanted_, z, 2 * std::max(found.upper / scale_, size) + z * z);
    found.lower =
        fall < size ? std::floor(items - without_poisson(fall * scale_, items, z, -1)) : 0;
    found.upper =
        std::min(std::ceil(items + without_poisson(rise * scale_, items, z, 1)), found.upper);
  }
  const double doubt = all_listed_.bounds(confidence).upper - all_listed_.at_least;
  const double best = estimate();
  const double most = smallest_.bounds(confidence).upper;
  return known_bounds_ = {std::clamp(found.lower - doubt, 0.0, best), best,
                          std::max(std::min(found.upper + doubt, most), best)};
}

// Counts the items of each set that are neither excluded nor in the overlap, and gives the least
// count above 0. An exclusion can make that far smaller than any of the sketches.
double Overlap::smallest_without_excluded() const {
  double least = smallest_.whole();
  for_each_one(wanted_, [&](unsigned member) {
    double items = 0;
    for (Members region = 1; region < wanted_; ++region) {
      items += (region >> member & 1) != 0 ? regions_->size_of(region) * scale_ : 0;
    }
    least = items > 0 ? std::min(least, items) : least;
  });
  return least;
}

bool Overlap::can_tell(const Bounds<double>& shown) {
  if (!regions_) {
    return true;
  }
  const Bounds<double> usual = bounds(kTellingConfidence);
  if (shown.estimate == 0) {
    return std::max(usual.upper, shown.upper) < kTinyShare * smallest_without_excluded();
  }
  return usual.upper - usual.lower <= smallest_.whole() / 2;
}

std::optional<double> Overlap::told_estimate() { return told({0, estimate(), 0}).estimate; }

CautiousBounds Overlap::told(const Bounds<double>& shown) {
  return {shown.lower, can_tell(shown) ? std::optional(shown.estimate) : std::nullopt, shown.upper};
}

double jaccard(Arena* arena, const Hll& a, const Hll& b) {
  check_families({&a, 1}, &b);
  if (a.empty() || b.empty()) {
    return a.empty() && b.empty() ? 1 : 0;
  }
  if (a.is_small() && b.is_small()) {
    Hll both = a;
    both.keep_coupons(b, true);
    return static_cast<double>(both.coupons()) /
           static_cast<double>(a.coupons() + b.coupons() - both.coupons());
  }
  constexpr Members kBoth = 0b11;
  const Regions regions(arena, std::array{&a, &b});
  const double shared = regions.size_of(kBoth);
  return shared > 0 ? shared / regions.union_of(kBoth) : 0;
}

std::optional<double> told_jaccard(Arena* arena, const Hll& a, const Hll& b) {
  const double index = jaccard(arena, a, b);
  return index > 0 ? index : Overlap(arena, std::array{a, b}).told({}).estimate;
}

Vector<CautiousBounds> funnel(Arena* arena, std::span<const Hll> steps, double confidence) {
  Vector<CautiousBounds> found(arena);
  Bounds<double> before{INFINITY, INFINITY, INFINITY};
  for (size_t count = 1; count <= steps.size(); ++count) {
    Overlap overlap(arena, steps.first(count));
    const Bounds<double> own = overlap.bounds(confidence);
    before = {std::min(own.lower, before.estimate), std::min(own.estimate, before.estimate),
              std::min(own.upper, before.upper)};
    found.push_back(overlap.told(before));
  }
  return found;
}

}  // namespace sketch::hll

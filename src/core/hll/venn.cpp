#include "core/hll/venn.h"

#include <cmath>
#include <numeric>

#include "core/base/vectorized.h"

namespace sketch::hll {
namespace {

// The table has `width` numbers for each set. This calls step(without, with) on the entries of each
// two sets that differ by one member, a member at a time. That sums over all subsets or supersets,
// or undoes such a sum, in n 2^n steps.
template <class Step>
void for_each_member(Vector<double>& table, size_t width, Step step) {
  vectorized([=, all = std::span(table)] {
    for (size_t half = width; half < all.size(); half *= 2) {
      for (size_t start = 0; start < all.size(); start += 2 * half) {
        for (size_t i = start; i < start + half; ++i) {
          step(all[i], all[i + half]);
        }
      }
    }
  });
}

// Calls visit(pattern, count) for each pattern that some of these cells have.
template <class Visit>
void split(std::span<const uint64_t> words, uint64_t cells, Members pattern, const Visit& visit) {
  if (words.empty()) {
    return visit(pattern, std::popcount(cells));
  }
  const auto rest = words.first(words.size() - 1);
  if (const uint64_t zeros = cells & ~words.back(); zeros != 0) {
    split(rest, zeros, pattern << 1, visit);
  }
  if (const uint64_t ones = cells & words.back(); ones != 0) {
    split(rest, ones, pattern << 1 | 1, visit);
  }
}

}  // namespace

Venn::Venn(Arena* arena, std::span<const Hll* const> sketches)
    : regions_(size_t{1} << sketches.size()),
      weights_(arena),
      counts_(arena),
      within_(arena),
      work_(arena) {
  unsigned log2m = kMaxLog2m;
  Resolution resolution;
  for (const Hll* sketch : sketches) {
    log2m = sketch->is_small() ? log2m : std::min(log2m, sketch->log2m());
    resolution = coarser(resolution, sketch->resolution());
  }
  registers_ = std::ldexp(1, static_cast<int>(log2m));
  const unsigned columns = resolution.columns(log2m);
  Vector<Matrix> matrices(arena);
  Members highest_rank_only = 0;
  for (const Hll* sketch : sketches) {
    Matrix& matrix = matrices.emplace_back(sketch->as_matrix(arena, log2m));
    if (sketch->resolution().highest_rank_only || matrix.columns() > columns) {
      matrix.fill_downward(columns);
      highest_rank_only |= 1U << (matrices.size() - 1);
    }
  }
  count_patterns(matrices, highest_rank_only, columns);
  drop_plain_columns();
}

void Venn::count_patterns(std::span<const Matrix> matrices, Members highest_rank_only,
                          unsigned columns) {
  unsigned used = 0;
  for (const Matrix& matrix : matrices) {
    used = std::max(used, matrix.columns());
  }
  for (unsigned j = 0; j < columns; ++j) {
    const double weight = std::ldexp(1 / registers_, -static_cast<int>(exponent_of(j, columns)));
    if (j < used) {
      weights_.push_back(weight);
    } else {
      empty_weight_ += weight * registers_;
    }
  }
  counts_.assign(regions_ * used, 0);
  Vector<uint64_t> words(matrices.size(), counts_.get_allocator());
  for (unsigned j = 0; j < used; ++j) {
    host::poll();
    for (size_t i = 0; i < matrices.front().column_words(); ++i) {
      uint64_t known = matrices.front().full_word();
      for (size_t each = 0; each < matrices.size(); ++each) {
        words[each] = matrices[each].word(j, i);
        // A bit below a register's highest rank was only filled in, so its cell is left out.
        known &= (highest_rank_only >> each & 1) != 0 ? ~matrices[each].word(j + 1, i) : known;
      }
      split(words, known, 0,
            [&](Members pattern, int cells) { counts_[pattern * used + j] += cells; });
    }
  }
}

// A column hardly changes the likelihood if it and the next two are all ones in every sketch.
void Venn::drop_plain_columns() {
  const size_t all = columns();
  const auto has_a_zero = [&](size_t j) {
    for (size_t pattern = 0; pattern + 1 < regions_; ++pattern) {
      if (counts_[pattern * all + j] > 0) {
        return true;
      }
    }
    return false;
  };
  size_t dropped = 0;
  while (dropped + 3 < all && !has_a_zero(dropped) && !has_a_zero(dropped + 1) &&
         !has_a_zero(dropped + 2)) {
    ++dropped;
  }
  size_t index = 0;
  std::erase_if(counts_, [&](double /*count*/) { return index++ % all < dropped; });
  weights_.erase(weights_.begin(), weights_.begin() + static_cast<ptrdiff_t>(dropped));
}

double Venn::rough_size(Members region) const {
  double cells = 0;
  double weight = empty_weight_;
  for (size_t j = columns(); j-- > 0 && counts_[j] >= 0.7 * registers_;) {
    cells += counts_[region * columns() + j];
    weight += weights_[j] * registers_;
  }
  return cells > 0 ? cells / weight : 0;
}

// A cell's pattern lies within a set S if no region that reaches outside S has hit it. Inclusion
// and exclusion over those chances gives that of each pattern, and the same steps backwards give
// the slopes.
double Venn::misfit(const Vector<double>& sizes, Vector<double>& slopes) {
  const size_t width = columns();
  Vector<double>& inside = slopes = sizes;
  for_each_member(inside, 1, [](double& without, double& with) { with += without; });
  const double total = inside.back();

  // Each chance is kept with 1 subtracted, so that a chance which is nearly 1 keeps its precision.
  within_.resize(counts_.size());
  for (size_t set = 0; set < regions_; ++set) {
    within_[set * width + width - 1] = std::expm1((inside[set] - total) * weights_.back());
  }
  for (size_t j = width - 1; j-- > 0;) {
    const bool doubles = weights_[j] > weights_[j + 1];
    for (size_t i = j; i < within_.size(); i += width) {
      within_[i] = doubles ? within_[i + 1] * (within_[i + 1] + 2) : within_[i + 1];
    }
  }
  work_ = within_;
  for_each_member(work_, width, [](double& without, double& with) { with -= without; });

  // This outweighs the rounding of those sums, so that no chance is 0 or less.
  constexpr double kLeastChance = 1e-12;
  double misfit = empty_weight_ * total;
  for (size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] == 0) {
      work_[i] = 0;
      continue;
    }
    const double chance = std::max(work_[i] + (i < width ? 1 : 0), 0.0) + kLeastChance;
    misfit -= counts_[i] * std::log(chance);
    work_[i] = counts_[i] / chance;
  }

  for_each_member(work_, width, [](double& without, double& with) { without -= with; });
  for (size_t set = 0; set < regions_; ++set) {
    slopes[set] = 0;
    for (size_t j = 0, i = set * width; j < width; ++j, ++i) {
      slopes[set] += weights_[j] * (within_[i] + 1) * work_[i];
    }
  }
  for_each_member(slopes, 1, [](double& without, double& with) { without += with; });
  const double over_all_sets = slopes.front() + empty_weight_;
  for (double& slope : slopes) {
    slope = over_all_sets - slope;
  }
  return misfit;
}

}  // namespace sketch::hll

// The landmarks of both sketches cut the keys into pieces. Within a piece both estimated ranks rise
// evenly, so they differ most at one of its ends. The true ranks only rise too, so neither can lead
// by more than its greatest at the end less the other's least at the start.

#include "core/quantiles/distance.h"

#include "core/base/sorting.h"

namespace sketch::quantiles {
namespace {

// The ranks of one key, over a common denominator so that they subtract exactly.
struct Ranks {
  Ranks(const Distribution& values, uint64_t other_total, uint64_t key) {
    const Distribution::Count count = values.count_through(key);
    lower = uint128{count.rows.lower} * other_total;
    estimate = uint128{count.rows.estimate} * other_total;
    upper = uint128{count.rows.upper} * other_total;
    is_guess = count.is_guess;
  }

  uint128 lower;
  uint128 estimate;
  uint128 upper;
  bool is_guess;
};

// What is known of the most by which one rank is ahead of the other.
class Lead {
 public:
  void note_key(const Ranks& ahead, const Ranks& behind) {
    raise(most_.lower, ahead.lower, behind.upper);
    // A spike's rows are not spread evenly, so a guess would show a difference where none is.
    if (!ahead.is_guess && !behind.is_guess) {
      raise(most_.estimate, ahead.estimate, behind.estimate);
    }
  }

  void note_piece(const Ranks& ahead_at_end, const Ranks& behind_at_start) {
    raise(most_.upper, ahead_at_end.upper, behind_at_start.lower);
  }

  Bounds<double> as_share_of(uint128 whole) const {
    const auto share = [&](uint128 part) {
      return static_cast<double>(static_cast<long double>(part) / static_cast<long double>(whole));
    };
    return {share(most_.lower), share(std::max(most_.lower, most_.estimate)), share(most_.upper)};
  }

 private:
  static void raise(uint128& most, uint128 ahead, uint128 behind) {
    most = std::max(most, ahead - std::min(ahead, behind));
  }

  Bounds<uint128> most_{};
};

}  // namespace

Bounds<double> distance(const Distribution& a, const Distribution& b) {
  Vector<uint64_t> landmarks(a.arena());
  a.append_landmarks(landmarks);
  b.append_landmarks(landmarks);
  radix_sort(landmarks, 64);
  landmarks.erase(std::unique(landmarks.begin(), landmarks.end()), landmarks.end());

  const auto ranks_at = [&](uint64_t key) {
    return std::array{Ranks(a, b.total(), key), Ranks(b, a.total(), key)};
  };
  Lead lead;
  // From the last landmark on, both ranks are 1.
  for (size_t i = 1; i < landmarks.size(); ++i) {
    poll_at(i);
    const uint64_t start = landmarks[i - 1];
    const uint64_t end = landmarks[i] - 1;
    const std::array at_start = ranks_at(start);
    const std::array at_end = end > start ? ranks_at(end) : at_start;
    for (const size_t ahead : {0, 1}) {
      lead.note_key(at_start[ahead], at_start[1 - ahead]);
      lead.note_key(at_end[ahead], at_end[1 - ahead]);
      lead.note_piece(at_end[ahead], at_start[1 - ahead]);
    }
  }
  return lead.as_share_of(uint128{a.total()} * b.total());
}

}  // namespace sketch::quantiles

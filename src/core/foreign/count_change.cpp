#include "core/foreign/count_change.h"

#include <cmath>

namespace sketch::hll {
namespace {

// postgresql-hll counts with the estimator of Flajolet, Fusy, Gandouet and Meunier ("HyperLogLog",
// 2007), with both of that paper's corrections. Its own arithmetic overflows from a regwidth of 6,
// and gives NaN for sound registers. Those lose nothing here, so that is not copied.
double classic_estimate(const Hll& sketch, unsigned regwidth) {
  const unsigned log2m = sketch.log2m();
  const double registers = size_t{1} << log2m;
  double harmonic_sum = 0;
  double zeros = 0;
  for (const uint8_t rank : sketch.as_matrix(sketch.arena(), log2m).highest_ranks(sketch.arena())) {
    harmonic_sum += 1 / static_cast<double>(uint64_t{1} << rank);
    zeros += rank == 0 ? 1 : 0;
  }
  constexpr std::array kSmallAlphas = {0.673, 0.697, 0.709};
  const double alpha = log2m - kMinLog2m < kSmallAlphas.size() ? kSmallAlphas[log2m - kMinLog2m]
                                                               : 0.7213 / (1 + 1.079 / registers);
  const double raw = alpha * registers * registers / harmonic_sum;
  if (zeros > 0 && raw < 2.5 * registers) {
    return registers * std::log(registers / zeros);
  }
  const double hashes = std::ldexp(registers, (1 << regwidth) - 2);
  return raw <= hashes / 30 ? raw : -hashes * std::log1p(-raw / hashes);
}

}  // namespace

std::optional<CountChange> count_change(Bytes value, const Hll& imported) {
  if (imported.empty()) {
    return std::nullopt;
  }
  const double after = imported.estimate().whole();
  if (!imported.resolution().highest_rank_only) {
    constexpr size_t kHeaderBytes = 3;
    const size_t hashes = (value.size() - kHeaderBytes) / sizeof(uint64_t);
    const CountChange change{static_cast<double>(hashes), after, true};
    return imported.is_small() && after == change.before ? std::nullopt : std::optional(change);
  }
  const double before = classic_estimate(imported, (value[1] >> 5) + 1);
  const double standard_error = 1.04 * before / std::sqrt(size_t{1} << imported.log2m());
  // The half allows for rounding, since our counts are whole.
  const bool is_kept =
      std::isfinite(before) && std::abs(after - before) <= 3 * standard_error + 0.5;
  return is_kept ? std::nullopt : std::optional(CountChange{before, after, false});
}

}  // namespace sketch::hll

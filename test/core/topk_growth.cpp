// A topk that was given no capacity stores what a later union needs, and little more.

#include <functional>
#include <map>

#include "checks.h"

namespace sketch::test {
namespace {

struct Periods {
  const char* name;
  int64_t count;
  int64_t rows;
  std::function<double(Random&, int64_t period)> draw;
};

double flat(Random& random, double items) { return std::pow(random.uniform(), 1.3) * items; }

std::vector<Periods> all_periods() {
  const auto of_4000 = [](Random& r, int64_t /*period*/) { return flat(r, 4000); };
  // Ten items have just over 0.05% of the rows each, and no other item repeats.
  const auto among_strangers = [](Random& r, int64_t /*period*/) {
    return r.uniform() < 0.0057 ? r.below(10) : r.below(int64_t{1} << 50);
  };
  // Ten steady items lead overall, but 300 passing ones outnumber them in each period.
  const auto among_fashions = [](Random& r, int64_t period) {
    return r.below(100) == 0 ? r.below(10) : 1000 * (period + 1) + r.below(300);
  };
  // Half of a period's rows go to ten items that never come back.
  const auto among_news = [](Random& r, int64_t period) {
    return r.below(2) == 0 ? static_cast<double>(1000 * (period + 1) + r.below(10)) : flat(r, 1000);
  };
  return {{"among news", 365, 2000, among_news},
          {"among more news", 365, 4500, among_news},
          {"flat, in short periods", 200, 500, of_4000},
          {"flat, in longer ones", 30, 5000, of_4000},
          {"among strangers, in short periods", 30, 4000, among_strangers},
          {"among strangers, in longer ones", 30, 9000, among_strangers},
          {"among fashions", 20, 10'000, among_fashions}};
}

// An item may stand in for one whose count is within 5% of its own.
void check_top_ten(const Topk& sketch, const std::map<int64_t, int64_t>& truth) {
  std::vector<double> counts;
  counts.reserve(truth.size());
  for (const auto& [value, count] : truth) {
    counts.push_back(static_cast<double>(count));
  }
  std::partial_sort(counts.begin(), counts.begin() + 10, counts.end(), std::greater());
  auto expected = counts.begin();
  for (const Topk::Ranked& each : sketch.top(arena(), 10)) {
    const int64_t count = truth.at(std::stoll(std::string(text_of(each.label))));
    EXPECT_NEAR(each.count.estimate, count, 0.05 * count);
    EXPECT_GE(count, 0.95 * *expected++);
    EXPECT_GE(each.count.upper, count);
    EXPECT_TRUE(each.beats_forgotten);
  }
  EXPECT_EQ(expected - counts.begin(), 10);
}

TEST(TopkGrowth, StoredPeriodsGiveTheTrueTopTen) {
  Random random(1);
  for (const Periods& periods : all_periods()) {
    SCOPED_TRACE(periods.name);
    std::map<int64_t, int64_t> truth;
    Topk at_once(arena(), TopkParameters());
    for (int64_t period = 0; period < periods.count; ++period) {
      Topk part(arena(), TopkParameters());
      for (int64_t row = 0; row < periods.rows; ++row) {
        const auto value = static_cast<int64_t>(periods.draw(random, period));
        add(part, value);
        ++truth[value];
      }
      ASSERT_EQ(stored(reopened(part)), stored(part));
      unite(at_once, reopened(part));
    }
    check_top_ten(reopened(at_once), truth);
  }
}

TEST(TopkGrowth, SoDoPeriodsOfUnevenWeights) {
  Random random(3);
  std::map<int64_t, int64_t> truth;
  Topk all(arena(), TopkParameters());
  for (int period = 0; period < 300; ++period) {
    Topk part(arena(), TopkParameters());
    for (int row = 0; row < 1000; ++row) {
      const auto value = static_cast<int64_t>(flat(random, 4000));
      const auto weight = static_cast<int64_t>(100 / std::pow(1.0001 - random.uniform(), 0.7));
      add(part, value, weight);
      truth[value] += weight;
    }
    unite(all, reopened(part));
  }
  check_top_ten(reopened(all), truth);
}

TEST(TopkGrowth, ARowThatIsUpdatedOftenKeepsTheTrueTopTen) {
  Random random(2);
  std::map<int64_t, int64_t> truth;
  Topk row(arena(), TopkParameters());
  for (int update = 0; update < 400; ++update) {
    for (int i = 0; i < 300; ++i) {
      const auto value = static_cast<int64_t>(flat(random, 1500));
      add(row, value);
      ++truth[value];
    }
    row = decode<Topk>(arena(), bytes_of(stored(row))).value();
  }
  check_top_ten(row, truth);
  EXPECT_LE(row.max_error(), row.top(arena(), 10).back().count.estimate / 4);
}

TEST(TopkGrowth, ItGrowsOnlyWhereCountsAreClose) {
  Topk skewed(arena(), TopkParameters());
  for (int64_t value = 1; value < 10'000; ++value) {
    add(skewed, value, 1'000'000 / value);
  }
  EXPECT_LT(reopened(skewed).size(), 250);
  EXPECT_EQ(reopened(build<Topk>(TopkParameters(), 0, 3000)).size(), 3000);
  // Among this many rows, an item that occurred once is too rare to lead.
  EXPECT_EQ(reopened(build<Topk>(TopkParameters(), 0, 100'000)).size(), 200);
}

TEST(TopkGrowth, AGivenCapacityIsObeyed) {
  const auto given = build<Topk>(TopkParameters(10, 200), 0, 3000);
  EXPECT_EQ(reopened(united(given, given)).size(), 200);
  EXPECT_EQ(stored(given)[1], kFirstVersion);
  EXPECT_EQ(reopened(united(reopened(given), build<Topk>(TopkParameters(), 0, 3000))).size(), 3000);
}

}  // namespace
}  // namespace sketch::test

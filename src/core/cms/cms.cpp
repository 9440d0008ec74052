#include "core/cms/cms.h"

#include <tuple>

#include "core/cms/unnamed.h"

namespace sketch {
namespace {

// Any fixed order would do for ties.
constexpr auto kMoreFrequent = [](const auto& a, const auto& b) {
  return std::tie(a.units, a.key) > std::tie(b.units, b.key);
};

}  // namespace

Cms::Cms(Arena* arena, const CmsParameters& parameters)
    : Summary(parameters),
      counts_(arena, cms::Layout(parameters)),
      candidates_(arena),
      labels_(arena) {}

Cms::Cms(Arena* arena, const View& view)
    : Summary(view.parameters(), view.family()),
      counts_(arena, view.counts_),
      candidates_(arena),
      labels_(arena) {
  if (parameters_.k > 0) {
    Reader reader(view.candidates_);
    for (const Labels::Named& candidate : labels_.read(reader, family_, parameters_.candidates())) {
      candidates_.append(candidate);
    }
  }
}

Vector<Cms::Candidate> Cms::estimated_candidates(Arena* arena) const {
  Vector<Candidate> all(arena);
  all.reserve(candidates_.size());
  candidates_.for_each([&](const Labels::Named& each) {
    all.push_back({each, units_of(each.key)});
  });
  return all;
}

void Cms::prune() {
  Vector<Candidate> all = estimated_candidates(arena());
  const Candidate last = select(all, parameters_.candidates() - 1, kMoreFrequent);
  candidates_.retain([&](const Labels::Named& each) {
    return !kMoreFrequent(last, Candidate{each, units_of(each.key)});
  });
  labels_.keep_only(candidates_);
  bar_ = counts_.total().whole(last.units);
}

void Cms::merge(const Cms& other) {
  parameters_ = parameters_.common_with(other.parameters_);
  counts_.fold(cms::Layout(parameters_));
  counts_.merge(other.counts_);
  other.candidates_.for_each([&](const Labels::Named& theirs) {
    nominate(theirs.key, [&] { return other.labels_[theirs.label]; });
  });
  typical_error_.reset();
  bar_ = 0;
  prune_if_full();
}

void Cms::resize(const CmsParameters& parameters) {
  const bool needs_more_counters =
      parameters.log2_width > parameters_.log2_width || parameters.depth > parameters_.depth;
  if (needs_more_counters && !is_small()) {
    throw Error(Fault::kBadParameter, "cannot make this cms finer")
        .with_detail("It has %s, and is no longer a list of exact counts.",
                     parameters_.description().data())
        .with_hint("Build it again from its rows, or resize the finer sketch instead.");
  }
  parameters_ = parameters;
  counts_.fold(cms::Layout(parameters_));
  if (parameters_.k == 0) {
    candidates_.clear();
  }
  typical_error_.reset();
  bar_ = 0;
}

void Cms::subtract(const Cms& other) {
  if (other.empty()) {
    return;
  }
  if (!empty()) {
    common_family(Parameters::kKind.name, family_, other.family_);
  }
  counts_.subtract(other.counts_);
  after_decrease();
}

void Cms::scale(double factor) {
  counts_.rescale(counts_.total().decay(factor));
  after_decrease();
}

void Cms::after_decrease() {
  if (counts_.has_none()) {
    *this = Cms(arena(), parameters_);
    return;
  }
  candidates_.retain([&](const Labels::Named& each) { return units_of(each.key) > 0; });
  labels_.keep_only(candidates_);
  typical_error_.reset();
  bar_ = 0;
}

double Cms::inner_product(Arena* scratch, const Cms& other) const {
  if (empty() || other.empty()) {
    return 0;
  }
  common_family(Parameters::kKind.name, family_, other.family_);
  return counts_.inner_product(scratch, other.counts_);
}

Vector<Cms::Ranked> Cms::top(Arena* arena, size_t n) const {
  if (parameters_.k == 0 && !empty()) {
    throw Error(Fault::kBadParameter, "cms has no candidates to list")
        .with_hint("Build it with a k of 1 or more.")
        .with_facts(cms::NoCandidates());
  }
  Vector<Candidate> best = estimated_candidates(arena);
  sort(best, [&](const Candidate& a, const Candidate& b) {
    return std::tuple(b.units, text_of(labels_[a.label].bytes)) <
           std::tuple(a.units, text_of(labels_[b.label].bytes));
  });
  Vector<Counted> named(arena);
  for (const Candidate& each : best) {
    named.push_back({cms::key_of(each.key), each.units});
  }
  cms::Unnamed unnamed(arena, counts_, named, n);
  Vector<Ranked> ranked(arena);
  for (auto next = best.begin(); ranked.size() < n;) {
    // After the last candidate, items with no name are listed only until the list has k entries.
    const bool has_next = next != best.end();
    if (!has_next && ranked.size() >= parameters_.k) {
      break;
    }
    if (const std::optional<uint64_t> units = unnamed.take_if_above(has_next ? next->units : 0)) {
      ranked.push_back({std::nullopt, counts_.total().whole(*units)});
    } else if (has_next) {
      ranked.push_back({labels_[next->label].bytes, counts_.total().whole(next->units)});
      ++next;
    } else {
      break;
    }
  }
  return ranked;
}

void Cms::write(Writer& writer) const {
  counts_.write(writer, version_needed());
  if (parameters_.k > 0) {
    Vector<Candidate> kept = estimated_candidates(writer.arena());
    if (kept.size() > parameters_.candidates()) {
      select(kept, parameters_.candidates(), kMoreFrequent);
      kept.resize(parameters_.candidates());
    }
    labels_.write(writer, family_, kept);
  }
}

void Cms::verify() const {
  require(!counts_.has_none(), "It has a family but no items.");
  require(!candidates_.has_repeated_key(), "It lists an item twice.");
  counts_.verify();
  labels_.verify();
}

}  // namespace sketch

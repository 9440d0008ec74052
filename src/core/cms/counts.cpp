#include "core/cms/counts.h"

#include <cmath>
#include <functional>
#include <numbers>

#include "core/base/vectorized.h"

namespace sketch::cms {
namespace {

enum Form : uint8_t { kList, kCounters };

[[noreturn]] void refuse_subtraction(const char* reason) {
  throw Error(Fault::kBadParameter, "cannot subtract a cms that is no part of the other")
      .with_detail("%s", reason)
      .with_hint("Subtract only a sketch that was merged in, and only once.");
}

}  // namespace

Counts::View::View(Reader& reader, Layout layout, Version version)
    : layout_(layout),
      is_small_(reader.varint_in(kList, kCounters) == kList),
      total_(Total::read(reader, version)) {
  if (is_small_) {
    list_ = CountedList(reader, kKeyBits, layout.counters());
  } else {
    counters_ = Packed(reader, layout.counters());
  }
}

uint64_t Counts::View::units(uint64_t key) const {
  return is_small_ ? list_.count_of(key)
                   : layout_.least(key, [&](size_t index) { return counters_[index]; });
}

Counts::Counts(Arena* arena, const View& view)
    : layout_(view.layout_),
      total_(view.total_),
      counters_(view.counters_.unpack(arena)),
      batch_(arena),
      list_(arena) {
  view.list_.load_into(list_);
}

uint64_t Counts::add_to_list(uint64_t key, uint64_t units) {
  const uint64_t count = increase(list_[key].count, units);
  if (list_.size() > layout_.list_limit()) [[unlikely]] {
    become_dense();
  }
  return count;
}

void Counts::add_each_once(std::span<const uint64_t> hashes) {
  if (is_small() || total_.unit != Unit() || !total_.has_room_for(hashes.size())) {
    for (const uint64_t hash : hashes) {
      add(key_of(hash), 1);
    }
    return;
  }
  total_.units += hashes.size();
  vectorized([layout = layout_, hashes, counters = counters_.data()] {
    for (const uint64_t hash : hashes) {
      layout.least(key_of(hash), [&](size_t index) { return ++counters[index]; });
    }
  });
}

void Counts::settle() {
  vectorized([layout = layout_, batch = std::span(batch_), counters = counters_.data()] {
    for (const Counted entry : batch) {
      layout.least(entry.key, [&](size_t index) { return counters[index] += entry.count; });
    }
  });
  batch_.clear();
}

void Counts::become_dense() {
  if (is_small()) {
    counters_.assign(layout_.counters(), 0);
    list_.for_each([&](const Counted& entry) { add_to_counters(entry.key, entry.count); });
    list_.clear();
  }
}

// A counter's position is the high bits of a random number, so halving the width adds each pair of
// neighbouring counters.
void Counts::fold(Layout layout) {
  settle();
  const unsigned dropped = layout_.log2_width - layout.log2_width;
  const bool changes = layout != layout_;
  layout_ = layout;
  if (list_.size() > layout.list_limit()) {
    become_dense();
  } else if (changes && !is_small()) {
    Vector<uint64_t> folded(layout.counters(), 0, arena());
    for (size_t i = 0; i < folded.size() << dropped; ++i) {
      poll_at(i);
      increase(folded[i >> dropped], counters_[i]);
    }
    counters_.swap(folded);
  }
}

// Replaces every count with update(count), and drops the listed items whose count becomes 0.
template <class Update>
void Counts::update_all(Update update) {
  for (size_t i = 0; i < counters_.size(); ++i) {
    poll_at(i);
    counters_[i] = update(counters_[i]);
  }
  list_.retain([&](Counted& entry) {
    entry.count = update(entry.count);
    return entry.count > 0;
  });
}

void Counts::rescale(const Rescale& rescale) {
  settle();
  total_ = {rescale(total_.units), rescale.unit()};
  if (rescale.ratio() != 1) {
    update_all([&](uint64_t count) { return rescale(count); });
  }
}

void Counts::change_unit(Unit unit) {
  if (unit != total_.unit) {
    rescale({total_.unit, unit});
  }
}

const Counts& Counts::converted(Layout layout, Unit unit, bool dense, std::optional<Counts>& spare,
                                Arena* arena) const {
  if (layout == layout_ && unit == total_.unit && !(dense && is_small())) {
    return *this;
  }
  spare.emplace(arena, layout_) = *this;
  spare->fold(layout);
  spare->change_unit(unit);
  if (dense) {
    spare->become_dense();
  }
  return *spare;
}

void Counts::merge(const Counts& other) {
  change_unit(total_.unit_for_sum(other.total_));
  std::optional<Counts> spare;
  const Counts& theirs = other.converted(layout_, total_.unit, false, spare, arena());
  total_.units += theirs.total_.units;
  theirs.list_.for_each([&](const Counted& entry) { add_units(entry.key, entry.count); });
  if (!theirs.is_small()) {
    become_dense();
    vectorized([&] {
      std::transform(counters_.begin(), counters_.end(), theirs.counters_.begin(),
                     counters_.begin(), std::plus());
    });
  }
}

void Counts::subtract(const Counts& other) {
  if (other.layout_.log2_width < layout_.log2_width || other.layout_.depth < layout_.depth) {
    refuse_subtraction("It has fewer counters, and a union with it would have as few.");
  }
  if (other.total_.whole() - 1 > total_.whole()) {
    refuse_subtraction("Its total is larger.");
  }
  settle();
  change_unit(total_.unit_for_sum({0, other.total_.unit}));
  std::optional<Counts> spare;
  const Counts& theirs = other.converted(layout_, total_.unit, !is_small(), spare, arena());
  if (!theirs.is_small()) {
    become_dense();
  }

  // Sketches that were scaled separately were rounded separately, so allow them half a count.
  const auto take = [tolerance = total_.half()](uint64_t& from, uint64_t units,
                                                const char* reason) {
    if (units > from + tolerance) {
      refuse_subtraction(reason);
    }
    from -= std::min(from, units);
  };
  constexpr const char* kLargerCount = "It has counted some item more often.";
  take(total_.units, theirs.total_.units, "Its total is larger.");
  theirs.list_.for_each(
      [&](Counted entry) { take(list_[entry.key].count, entry.count, kLargerCount); });
  for (size_t i = 0; i < counters_.size(); ++i) {
    poll_at(i);
    take(counters_[i], theirs.counters_[i], kLargerCount);
  }
  update_all([&](uint64_t count) { return std::min(count, total_.units); });
}

Vector<uint64_t> Counts::without(Arena* arena, const Vector<Counted>& known) const {
  Vector<uint64_t> left(counters_.begin(), counters_.end(), arena);
  list_.for_each([&](const Counted& entry) { left.push_back(entry.count); });
  for (const Counted& each : known) {
    const auto take_off = [&](size_t index) {
      return left[index] -= std::min(left[index], each.count);
    };
    if (!is_small()) {
      layout_.least(each.key, take_off);
    } else if (const Counted* listed = list_.find(each.key)) {
      take_off(listed - &*list_.begin());
    }
  }
  return left;
}

uint64_t max_error_of(Layout layout, const Total& total) {
  const double epsilon = std::numbers::e / static_cast<double>(layout.width());
  return static_cast<uint64_t>(epsilon * static_cast<double>(total.units));
}

double Counts::inner_product(Arena* scratch, const Counts& other) const {
  const double unit = total_.unit.size() * other.total_.unit.size();
  if (is_small() && other.is_small()) {
    uint128 sum = 0;
    list_.for_each([&](Counted each) { sum += uint128{each.count} * other.units(each.key); });
    return std::round(static_cast<double>(sum) * unit);
  }

  Layout layout = layout_;
  layout.log2_width = std::min(layout.log2_width, other.layout_.log2_width);
  layout.depth = std::min(layout.depth, other.layout_.depth);
  std::optional<Counts> spare_a;
  std::optional<Counts> spare_b;
  const Counts& a = converted(layout, total_.unit, true, spare_a, scratch);
  const Counts& b = other.converted(layout, other.total_.unit, true, spare_b, scratch);

  // Two different items share a counter with probability 1 / width. What that adds by chance is
  // taken off each counter array's estimate.
  const auto width = static_cast<double>(layout.width());
  const double by_chance = static_cast<double>(uint128{total_.units} * other.total_.units) / width;
  Vector<double> estimates(scratch);
  for (size_t start = 0; start < layout.counters(); start += layout.width()) {
    uint128 dot = 0;
    for (size_t i = start; i < start + layout.width(); ++i) {
      dot += uint128{a.counters_[i]} * b.counters_[i];
    }
    estimates.push_back((static_cast<double>(dot) - by_chance) / (1 - 1 / width));
  }
  std::sort(estimates.begin(), estimates.end());
  const double median =
      (estimates[(estimates.size() - 1) / 2] + estimates[estimates.size() / 2]) / 2;
  return median > 0 ? std::round(median * unit) : 0;
}

void Counts::write(Writer& writer, Version version) const {
  writer.varint(is_small() ? kList : kCounters);
  total_.write(writer, version);
  if (is_small()) {
    CountedList::write(writer, list_.sorted(writer.arena()), kKeyBits);
  } else {
    Packed::write(writer, counters_);
  }
}

void Counts::verify() const {
  const auto within_total = [&](uint64_t count) { return count <= total_.units; };
  require(
      std::all_of(counters_.begin(), counters_.end(), within_total) &&
          std::all_of(list_.begin(), list_.end(), [&](auto e) { return within_total(e.count); }),
      "A count exceeds the total.");
}

}  // namespace sketch::cms

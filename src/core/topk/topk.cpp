#include "core/topk/topk.h"

#include <cinttypes>
#include <cmath>
#include <functional>
#include <tuple>

#include "core/format/packed.h"

namespace sketch {

Topk::View::View(const Header<TopkParameters>& header, Reader& reader)
    : Header(header),
      counts_version_(parameters_.grows ? reader.varint_in(kFirstVersion, Total::kMultiplierVersion)
                                        : version()),
      total_(Total::read(reader, counts_version_)),
      rounding_(counts_version_ > kFirstVersion ? reader.varint_in(0, Total::kMaxUnits) : 0),
      floor_(reader.varint_in(0, total_.units)),
      entries_(reader.rest()) {}

Topk::Topk(Arena* arena, const TopkParameters& parameters)
    : Summary(parameters), entries_(arena), labels_(arena) {}

Topk::Topk(Arena* arena, const View& view) : Topk(arena, view.parameters()) {
  family_ = view.family();
  total_ = view.total_;
  rounding_ = view.rounding_;
  floor_ = view.floor_;
  Reader reader(view.entries_);
  const Vector<Labels::Named> named = labels_.read(reader, family_, parameters_.working_size());
  const Vector<uint64_t> observed = Packed(reader, named.size()).unpack(arena);
  const Vector<uint64_t> taken = Packed(reader, named.size()).unpack(arena);
  entries_.reserve(named.size());
  for (size_t i = 0; i < named.size(); ++i) {
    require(
        observed[i] > 0 && observed[i] <= total_.units && taken[i] <= std::min(observed[i], floor_),
        "A count is out of range.");
    entries_.append({named[i], observed[i], observed[i] - taken[i]});
  }
}

// Leaves at most half of the table, and at least `capacity` entries.
void Topk::prune() {
  Vector<uint64_t> excesses(entries_.size(), arena());
  std::transform(entries_.begin(), entries_.end(), excesses.begin(),
                 [](const Entry& entry) { return entry.excess; });
  const uint64_t rise = select(excesses, entries_.size() / 2, std::greater());
  const size_t above =
      std::count_if(excesses.begin(), excesses.end(), [&](uint64_t each) { return each > rise; });
  size_t ties = parameters_.capacity - std::min<size_t>(above, parameters_.capacity);

  entries_.retain([&](Entry& entry) {
    const bool stays_as_tie = ties > 0 && entry.excess == rise;
    const bool stays = stays_as_tie || entry.excess > rise;
    ties -= stays_as_tie ? 1 : 0;
    entry.excess -= rise;
    return stays;
  });
  labels_.keep_only(entries_);
  floor_ = raised_floor(rise);
}

void Topk::merge(const Topk& other) {
  parameters_ = finer(parameters_, other.parameters_);
  change_unit(total_.unit_for_sum(other.total_));
  const Rescale in_our_unit(other.total_.unit, total_.unit);
  const bool same_unit = other.total_.unit == total_.unit;
  total_.units += in_our_unit(other.total_.units);
  rounding_ = std::min(rounding_ + other.rounding_after(in_our_unit), Total::kMaxUnits);
  floor_ += in_our_unit(other.floor_);
  other.entries_.for_each([&](const Entry& theirs) {
    const Entry entry = same_unit ? theirs : rescaled(theirs, in_our_unit);
    if (entry.observed > 0) {
      count(entry.key, entry.observed, entry.excess, [&] { return other.labels_[entry.label]; });
    }
  });
  prune_if_full();
}

void Topk::resize(const TopkParameters& parameters) {
  if (parameters.capacity > parameters_.capacity && floor_ > total_.units / parameters.capacity) {
    throw Error(Fault::kBadParameter, "cannot raise the capacity of this topk from %u to %u",
                parameters_.capacity, parameters.capacity)
        .with_detail("It has dropped items that may have occurred %" PRId64
                     " times, which that capacity would have kept.",
                     max_error())
        .with_hint("To keep more items from now on, merge it with %s.",
                   host::call_of(host::Verb::kEmpty, Parameters::kKind.name,
                                 phrase("%u, %u", parameters.k, parameters.capacity))
                       .data());
  }
  parameters_ = parameters;
}

// An entry's excess is its observed count less what pruning took off. That last part is scaled, and
// not the excess, so that rounding can't lift it above the floor.
Topk::Entry Topk::rescaled(Entry entry, const Rescale& rescale) {
  const uint64_t taken = rescale(entry.observed - entry.excess);
  entry.observed = rescale(entry.observed);
  entry.excess = entry.observed - taken;
  return entry;
}

// A comparison involves two counts, what pruning took off, and the floor. Rounding can move each of
// them by half a unit.
uint64_t Topk::rounding_after(const Rescale& rescale) const {
  constexpr uint64_t kMostInOneStep = 3;
  return std::min<uint128>(rescale.wide(rounding_) + (rescale.is_exact() ? 0 : kMostInOneStep),
                           Total::kMaxUnits);
}

// A count must lead by more than this to be certainly the larger. Beside the rounding that was
// counted, there is that of the factors themselves, and that of values stored in format version 1.
uint64_t Topk::doubt_about(uint64_t count) const {
  constexpr uint64_t kUncountedRounding = 16;
  return rounding_ + (total_.unit == Unit() ? 0 : kUncountedRounding + (count >> 40));
}

void Topk::rescale(const Rescale& rescale) {
  total_ = {rescale(total_.units), rescale.unit()};
  rounding_ = rounding_after(rescale);
  floor_ = rescale(floor_);
  entries_.retain([&](Entry& entry) {
    entry = rescaled(entry, rescale);
    return entry.observed > 0;
  });
  labels_.keep_only(entries_);
}

void Topk::change_unit(Unit unit) {
  if (unit != total_.unit) {
    rescale({total_.unit, unit});
  }
}

void Topk::scale(double factor) {
  rescale(total_.decay(factor));
  if (total_.units == 0) {
    *this = Topk(arena(), parameters_);
  }
}

CountBounds Topk::bounds_of(uint64_t observed, uint64_t excess) const {
  const int64_t lower = total_.whole(observed);
  return {lower, lower, total_.whole(raised_floor(excess))};
}

CountBounds Topk::bounds(uint64_t hash) const {
  const Entry* entry = entries_.find(hash);
  return entry != nullptr ? bounds_of(entry->observed, entry->excess) : bounds_of(0, 0);
}

// Labels were read in order, so their offsets break ties alphabetically.
bool Topk::is_better(const Entry& a, const Entry& b) {
  return std::tuple(b.observed, b.excess, a.label.offset, +a.label.size) <
         std::tuple(a.observed, a.excess, b.label.offset, +b.label.size);
}

Topk::Ranked Topk::ranked(const Entry& entry, bool guaranteed) const {
  return {labels_[entry.label].bytes, bounds_of(entry.observed, entry.excess), guaranteed,
          entry.observed >= floor_};
}

Vector<Topk::Ranked> Topk::top(Arena* arena, size_t n) const {
  Vector<Entry> best(entries_.begin(), entries_.end(), arena);
  // Of all items, listed or not, at most n can have occurred more often than this.
  uint64_t bar = floor_;
  if (best.size() > n) {
    bar +=
        select(best, n, [](const Entry& a, const Entry& b) { return a.excess > b.excess; }).excess;
    select(best, n, is_better);
    best.resize(n);
  }
  sort(best, is_better);

  Vector<Ranked> list(arena);
  list.reserve(best.size());
  for (const Entry& entry : best) {
    list.push_back(ranked(entry, entry.observed > uint128{bar} + doubt_about(entry.observed)));
  }
  return list;
}

void Topk::refuse_share(double share) const {
  const Error error =
      Error(Fault::kBadParameter, "this topk cannot list every item above a share of %.15g", share)
          .with_detail("It has dropped items that may have occurred %" PRId64 " times in %" PRId64
                       ".",
                       max_error(), total());
  if (share * TopkParameters::kMaxCapacity < 1) {
    throw error.with_hint("No capacity is sure to be enough. Ask for a larger share.");
  }
  throw error.with_hint(
      "Build it, and all that is merged into it, with a capacity of at least %.0f.",
      std::ceil(1 / share));
}

Vector<Topk::Ranked> Topk::above(Arena* arena, double share) const {
  check_range("share", share, 0, 1);
  // Dividing keeps 29 of 100 from passing 0.29, which times 100 is just under 29.
  const auto is_above = [&](uint64_t count) {
    return count > 0 && static_cast<double>(count) / static_cast<double>(total_.units) > share;
  };
  if (is_above(floor_)) {
    refuse_share(share);
  }
  Vector<Entry> found(arena);
  entries_.for_each([&](const Entry& entry) {
    if (is_above(raised_floor(entry.excess) + doubt_about(entry.observed))) {
      found.push_back(entry);
    }
  });
  sort(found, is_better);
  Vector<Ranked> list(arena);
  for (const Entry& entry : found) {
    const uint64_t doubt = std::min(doubt_about(entry.observed), entry.observed);
    list.push_back(ranked(entry, is_above(entry.observed - doubt)));
  }
  return list;
}

void Topk::write(Writer& writer, Extent extent) const {
  Vector<Entry> kept(entries_.begin(), entries_.end(), writer.arena());
  uint64_t rise = 0;
  if (const size_t most = entries_to_write(kept, extent); kept.size() > most) {
    rise = select(kept, most, Inlined<is_kept_before>()).excess;
    kept.resize(most);
  }
  const Version version = parameters_.grows ? counts_version() : version_needed();
  if (parameters_.grows) {
    writer.varint(version);
  }
  total_.write(writer, version);
  if (version > kFirstVersion) {
    writer.varint(rounding_);
  }
  writer.varint(raised_floor(rise));
  kept = labels_.write(writer, family_, kept);
  Packed::write(writer, kept, [](const Entry& entry) { return entry.observed; });
  Packed::write(writer, kept,
                [&](const Entry& entry) { return entry.observed - entry.excess + rise; });
}

void Topk::verify() const {
  require(!entries_.has_repeated_key(), "It lists an item twice.");
  require(size() <= parameters_.stored_size(), "It lists more items than it may keep.");
  labels_.verify();
}

}  // namespace sketch

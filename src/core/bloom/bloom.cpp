#include "core/bloom/bloom.h"

#include <cmath>

#include "core/base/power.h"
#include "core/base/vectorized.h"
#include "core/bloom/blocks.h"

namespace sketch {
namespace {

enum Form : uint8_t { kList, kBits, kIntersectedBits };

double highest_rate(const FilterTarget& target) { return 2 * target.error_rate; }

void check_rate(const FilterTarget& target, const Bloom::Load& load) {
  if (load.error_rate > highest_rate(target)) {
    target.refuse_full(BloomParameters::kKind, load.items);
  }
}

}  // namespace

Bloom::View::View(const Header<BloomParameters>& header, Reader& reader) : Header(header) {
  const uint64_t form = parameters_.read_form(reader, kIntersectedBits);
  intersected_ = form == kIntersectedBits;
  if (form == kList) {
    list_.open(reader, parameters_.key_bits(), parameters_.repeats(), parameters_.most_keys());
  } else {
    bits_ = reader.take(parameters_.bits() / 8);
  }
}

bool Bloom::View::contains(uint64_t hash) const {
  const uint64_t fingerprint = parameters_.top_bits_of(hash);
  return bits_.size() > 0 ? bloom::has_bits(parameters_, bits_, fingerprint)
                          : list_.contains(fingerprint);
}

Bloom::Bloom(Arena* arena, const BloomParameters& parameters)
    : Filter(arena, parameters), words_(arena), batch_(arena) {}

Bloom::Bloom(Arena* arena, const View& view) : Bloom(arena, view.parameters()) {
  family_ = view.family();
  intersected_ = view.intersected_;
  list_.load(view.list_);
  words_.resize(view.bits_.size() / sizeof(uint64_t));
  copy_bytes(view.bits_.load(), words_.data());
}

bool Bloom::holds(uint64_t fingerprint) const {
  return vectorized([this, fingerprint] {
    return is_small()
               ? list_.contains(fingerprint)
               : bloom::has_bits(parameters_, bytes_of(words_.data(), words_.size()), fingerprint);
  });
}

bool Bloom::contains_so_far(uint64_t hash) {
  add_batch();
  return list_.waiting() > 0 ? list_.copies_so_far(parameters_.top_bits_of(hash)) > 0
                             : contains(hash);
}

uint64_t Bloom::sure_room() const {
  const uint64_t most = parameters_.most_keys();
  if (is_small()) {
    return most - std::min(list_.size(), most);
  }
  // On average the rate grows no faster than the number of items to the power of the hashes. Half
  // of the room that this gives, and a few items more, are left for bad luck.
  constexpr double kSpareItems = 32;
  const Load now = load();
  const double growth =
      std::pow(highest_rate(parameters_.target) / now.error_rate, 1.0 / parameters_.hashes);
  const double room = now.items * (growth - 1) / 2 - kSpareItems;
  return room > 0 ? static_cast<uint64_t>(std::min(room, static_cast<double>(most))) : 0;
}

void Bloom::check_room_for(Item item) const {
  Bloom trial = *this;
  trial.add(item);
  trial.settle();
}

// A filter that will leave its list is checked by its bits instead.
void Bloom::check_list() const {
  const uint64_t most = parameters_.most_keys();
  if (list_.size() > most && most <= parameters_.list_limit()) {
    parameters_.target.refuse_full(Parameters::kKind, static_cast<double>(list_.size()));
  }
}

void Bloom::check_bits() {
  check_rate(parameters_.target, load());
  unchecked_ = 0;
}

void Bloom::add_batch() {
  if (!batch_.empty()) {
    bloom::set_bits(parameters_, words_, batch_);
    unchecked_ += batch_.size();
  }
  batch_.clear();
  // Checking the error rate reads the whole filter, so it is done only after many adds.
  if (unchecked_ > parameters_.target.capacity / 4) {
    check_bits();
  }
}

void Bloom::settle() {
  if (list_.waiting() > 0) {
    settle_list();
  }
  add_batch();
  if (unchecked_ > 0) {
    check_bits();
  }
}

void Bloom::merge(const Bloom& other) {
  check_same_layout(parameters_, other.parameters_);
  if (other.is_small()) {
    add_keys_of(other.list_);
  } else {
    if (is_small()) {
      become_dense();
    }
    vectorized([&] { or_into(words_, bytes_of(other.words_.data(), other.words_.size())); });
    intersected_ = intersected_ || other.intersected_;
    check_bits();
  }
}

void Bloom::resize(const BloomParameters& parameters) {
  if (empty()) {
    *this = Bloom(arena(), parameters);
  }
  if (parameters == parameters_) {
    return;
  }
  const FilterTarget& target = parameters_.target;
  if (!is_small()) {
    target.refuse_resize(Parameters::kKind, parameters.target,
                         "It is no longer a list, and its bits cannot be told apart by item.");
  }
  if (parameters.fingerprint_bits > parameters_.fingerprint_bits) {
    target.refuse_resize(Parameters::kKind, parameters.target,
                         "It kept too few bits of each item for that.");
  }
  Bloom resized(arena(), parameters);
  list_.for_each([&](uint64_t fingerprint, uint64_t /*copies*/) {
    resized.add({family_, fingerprint << (64 - parameters_.fingerprint_bits)});
  });
  *this = std::move(resized);
}

void Bloom::keep_shared(const Fingerprints& listed, const Bloom& other) {
  Fingerprints shared(arena(), parameters_.key_bits(), parameters_.repeats());
  listed.for_each([&](uint64_t fingerprint, uint64_t /*copies*/) {
    if (!other.empty() && other.holds(fingerprint)) {
      shared.add(fingerprint);
    }
  });
  shared.settle();
  list_ = std::move(shared);
}

void Bloom::intersect(const Bloom& other) {
  if (empty()) {
    return;
  }
  if (!other.empty()) {
    join_family(other.family_);
    check_same_layout(parameters_, other.parameters_);
  }
  uint64_t any_bits = 0;
  if (is_small()) {
    keep_shared(list_, other);
  } else if (other.is_small()) {
    keep_shared(other.list_, *this);
    discard(words_);
    intersected_ = false;
  } else {
    for (size_t i = 0; i < words_.size(); ++i) {
      words_[i] &= other.words_[i];
      any_bits |= words_[i];
    }
    intersected_ = true;
  }
  if (list_.size() == 0 && any_bits == 0) {
    *this = Bloom(arena(), parameters_);
  }
}

Bloom::Load Bloom::load() const {
  auto fingerprints = static_cast<double>(list_.size());
  double rate = 0;
  vectorized([&] {
    if (is_small()) {
      return;
    }
    const auto block_bits = static_cast<double>(parameters_.block_bits());
    const double per_fingerprint = parameters_.hashes * std::log1p(-1 / block_bits);
    for (size_t block = 0; block < parameters_.blocks; ++block) {
      poll_at(block);
      const auto ones = static_cast<double>(count_ones(
          std::span(words_).subspan(block * parameters_.block_words, parameters_.block_words)));
      rate += power(ones / block_bits, parameters_.hashes) / parameters_.blocks;
      fingerprints += std::log1p(-std::min(ones, block_bits - 0.5) / block_bits) / per_fingerprint;
    }
  });
  // An item is also taken for another when their fingerprints are equal.
  const double possible = std::ldexp(1, parameters_.fingerprint_bits);
  const double taken = std::min(fingerprints / possible, 0.5);
  return {std::round(-possible * std::log1p(-taken)), rate + taken * (1 - rate)};
}

std::optional<double> Bloom::cardinality() const {
  return intersected_ ? std::nullopt : std::optional(load().items);
}

void Bloom::write(Writer& writer) const {
  if (is_small()) {
    writer.varint(kList);
    list_.write(writer);
  } else {
    writer.varint(intersected_ ? kIntersectedBits : kBits);
    writer.bytes(bytes_of(words_.data(), words_.size()));
  }
}

void Bloom::verify() const {
  list_.verify();
  const Load now = load();
  require(now.error_rate > 0, "It has a family but no items.");
  check_rate(parameters_.target, now);
}

}  // namespace sketch

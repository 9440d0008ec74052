#pragma once

#include <algorithm>

#include "core/items/hash.h"
#include "core/items/spellings.h"
#include "pg/bridge/entry.h"
#include "pg/items/canonical.h"
#include "pg/items/families.h"
#include "pg/items/members.h"
#include "pg/items/printer.h"

namespace sketch::pg {

// Hashes the items that one place in a query passes. Integers, UUIDs and plain text need no call
// into the server.
class ItemReader {
 public:
  // The arena must last as long as the reader, and as any sketch that keeps its labels.
  ItemReader(Arena* arena, Oid type, Oid collation);
  // Reads the second argument of a function.
  explicit ItemReader(Call call)
      : ItemReader(call.site_arena(), call.type_of(1), call.info()->fncollation) {}

  const ItemType& type() const { return type_; }
  Family family() const { return family_; }
  // True for a literal or a parameter that has no type. It is read as text.
  bool is_untyped() const { return is_untyped_; }
  // True if all values are of one family, and neither hashing nor labelling one allocates for the
  // call. Untyped items are left out, since each may be a hash or text.
  bool needs_no_call_memory() const {
    return type_.length > 0 || (is_text(family_) && !is_untyped_);
  }

  // From now on, reads text as a sketch of this family takes it: with or without its padding.
  void adapt_to(Family held) {
    if (ignores_padding(held) != drops_padding_ && has_plain_text_) [[unlikely]] {
      drops_padding_ = !drops_padding_;
      choose_path();
    }
  }

  [[gnu::always_inline]] Item read(Datum value) {
    if (path_ == Path::kInteger) {
      return {family_, hash_integer(signed_value(value, unused_bits_))};
    }
    if (has_own_bytes(value)) {
      return {family_, hash_bytes(payload_of(varlena_of(value)))};
    }
    if (path_ == Path::kHashed) {
      return {family_, value};
    }
    return read_other(value);
  }

  // Reads a value in order to find it in a sketch of this family.
  [[gnu::always_inline]] Spellings look_up(Family held, Datum value) {
    adapt_to(held);
    return spellings_in(held, read(value), [&] { return hash_with_padding(value); });
  }

  // The values must all be of one family.
  [[gnu::flatten]] void hash_all(std::span<const Datum> values, uint64_t* hashes) {
    if (path_ == Path::kInteger) {
      std::transform(values.begin(), values.end(), hashes, [unused = unused_bits_](Datum value) {
        return hash_integer(signed_value(value, unused));
      });
    } else {
      std::transform(values.begin(), values.end(), hashes,
                     [&](Datum value) { return read(value).hash; });
    }
  }

  // True for integers and plain text, which can be hashed well before they are labelled.
  bool hashes_in_place() const { return path_ == Path::kInteger || path_ == Path::kVarlena; }
  // Makes a value that has been hashed the one that was read last.
  void return_to(Datum value) {
    if (path_ != Path::kInteger && !has_own_bytes(value)) [[unlikely]] {
      read(value);
    }
  }

  // The value of a smallint, an integer or a bigint, and nothing for any other type.
  std::optional<int64_t> integer(Datum value) const {
    const bool is_integer = path_ == Path::kInteger && family_ == Family::kNumber;
    return is_integer ? std::optional(signed_value(value, unused_bits_)) : std::nullopt;
  }

  // The canonical bytes of a text or a bytea. They last until the next value is read.
  Bytes contents(Datum value) {
    if (!has_own_bytes(value)) {
      read_other(value);
    }
    return last_contents(value);
  }

  // Gives the label of the value that was read last. It lasts until the next is read.
  Label label(const Datum& value, Wording wording = Wording::kOwn) const {
    if (!is_text(family_)) {
      return (wording == Wording::kOwn ? printer_ : common_printer_).unprinted(value);
    }
    return {last_contents(value)};
  }

  // Gives the canonical bytes of the value that was read last. They last until the next is read.
  Bytes last_canonical(Datum value) {
    if (path_ == Path::kInteger) {
      widened_ = signed_value(value, unused_bits_);
      return object_bytes(widened_);
    }
    return type_.representation == Representation::kFixedBytes
               ? bytes_of(DatumGetPointer(value), type_.length)
               : last_contents(value);
  }

 private:
  enum class Path : uint8_t { kInteger, kVarlena, kHashed, kOther };

  bool has_own_bytes(Datum value) const {
    return path_ == Path::kVarlena && is_plain(varlena_of(value));
  }

  Bytes last_contents(Datum value) const {
    return has_own_bytes(value) ? payload_of(varlena_of(value)) : canonical_;
  }

  void choose_path();
  uint64_t hash_with_padding(Datum value);
  Item read_other(Datum value);
  bool named_composites_have_changed() const;
  void find_family_of(NullableDatum sample);

  Path path_ = Path::kOther;
  uint8_t unused_bits_ = 0;
  bool has_plain_text_ = false;
  bool drops_padding_ = false;
  bool is_untyped_;
  Family family_ = Family::kNone;
  Oid collation_;
  ItemTypes types_;
  const ItemType& type_;
  ItemPrinter printer_;
  ItemPrinter common_printer_;

  // Anonymous composites can change their fields from one value to the next.
  bool has_anonymous_composites_ = false;
  int32 composite_typmod_ = -1;
  Vector<CompositeVersion> named_composites_;

  Arena* arena_;
  Arena* scratch_ = nullptr;
  Bytes canonical_;
  int64_t widened_ = 0;
};

// Reads the items of the array that is a function's second argument.
class ArrayReader : public ItemReader {
 public:
  explicit ArrayReader(Call call);

  // Calls visit(value) for each element that isn't NULL.
  template <class Visit>
  void for_each_in(Datum array, Visit visit) const {
    const Elements elements =
        server([&](MayRaise raise) { return Elements(raise, DatumGetArrayTypeP(array), type()); });
    size_t step = 0;
    elements.for_each([&](NullableDatum element) {
      poll_at(step++);
      if (!element.isnull) {
        visit(element.value);
      }
    });
  }
};

}  // namespace sketch::pg

#pragma once

#include "core/items/hash.h"
#include "pg/bridge/entry.h"
#include "pg/items/canonical.h"
#include "pg/items/printer.h"

namespace sketch::pg {

// Hashes the items that one place in a query passes. Integers, UUIDs and plain text need no call
// into the server.
class ItemReader {
 public:
  // What the function's second argument is.
  enum Argument { kItem, kItemOrHll, kArrayOfItems };

  explicit ItemReader(Call call, Argument argument = kItem);

  bool is_hll() const { return path_ == Path::kHll; }
  const ItemType& type() const { return type_; }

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

  // Of the value that was read last. It lasts until the next is read.
  Label label(const Datum& value) const {
    if (family_ != Family::kText) {
      return printer_.unprinted(value);
    }
    return {has_own_bytes(value) ? payload_of(varlena_of(value)) : canonical_};
  }

  // Calls visit(value) for each element that isn't NULL.
  template <class Visit>
  void for_each_in(Datum array_value, Visit visit) {
    const ArrayType* array = server([&] { return DatumGetArrayTypeP(array_value); });
    size_t step = 0;
    for_each_element(array, type_, server([&] { return element_count(array); }),
                     [&](NullableDatum element) {
                       poll_at(step++);
                       if (!element.isnull) {
                         visit(element.value);
                       }
                     });
  }

 private:
  enum class Path : uint8_t { kInteger, kVarlena, kHashed, kOther, kHll };

  bool has_own_bytes(Datum value) const {
    return path_ == Path::kVarlena && is_plain(varlena_of(value));
  }

  const ItemType& find_type(Call call, Argument argument);
  Item read_other(Datum value);
  void find_family_of(Datum value);

  Path path_ = Path::kOther;
  uint8_t unused_bits_ = 0;
  Family family_ = Family::kNone;
  Oid collation_;
  ItemTypes types_;
  const ItemType& type_;
  ItemPrinter printer_;

  // Anonymous rows can change their columns from one value to the next.
  bool has_anonymous_rows_ = false;
  int32 row_typmod_ = -1;

  Arena* site_arena_;
  Arena* scratch_ = nullptr;
  Bytes canonical_;
};

}  // namespace sketch::pg

#pragma once

#include "core/items/labels.h"
#include "pg/items/normal_text.h"

namespace sketch::pg {

// Prints values of one type so that they cast back, whatever the session's settings.
class ItemPrinter final : public LabelPrinter {
 public:
  ItemPrinter(ItemTypes& types, const ItemType& type, Wording wording)
      : types_(types), type_(type), wording_(wording) {}

  // The value as print() will want it. It may point to `value` itself.
  Label unprinted(const Datum& value) const;
  void print(std::span<Bytes> items) const override;

 private:
  Datum restore(MayRaise, Bytes item) const;

  ItemTypes& types_;
  const ItemType& type_;
  Wording wording_;
};

}  // namespace sketch::pg

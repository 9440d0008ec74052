#include "pg/items/reader.h"

#include <algorithm>
#include <functional>

#include "pg/items/untyped.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_type.h>
#include <utils/memutils.h>
}

namespace sketch::pg {

namespace {

Oid element_type_of(Oid array_type) {
  return server([&] { return get_base_element_type(array_type); });
}

}  // namespace

ItemReader::ItemReader(Arena* arena, Oid type, Oid collation)
    : is_untyped_(server([&](MayRaise raise) { return pg::is_untyped(raise, type); })),
      collation_(collation),
      types_(context_of(arena)),
      type_(*server(
          [&](MayRaise raise) { return &types_.find(raise, is_untyped_ ? TEXTOID : type); })),
      printer_(types_, type_, Wording::kOwn),
      common_printer_(types_, type_, Wording::kCommon),
      named_composites_(arena),
      arena_(arena) {
  find_family_of({0, true});
  has_plain_text_ = family_ == Family::kText && type_.representation != Representation::kPaddedText;
  drops_padding_ = type_.representation == Representation::kPaddedText;
  choose_path();
}

void ItemReader::choose_path() {
  if (is_text(family_)) {
    family_ = drops_padding_ ? Family::kPaddedText : Family::kText;
  }
  const bool is_bare_text = type_.representation == Representation::kText && !drops_padding_ &&
                            database_text_is_canonical();
  if (type_.representation == Representation::kHash) {
    path_ = Path::kHashed;
  } else if (type_.representation == Representation::kSigned) {
    path_ = Path::kInteger;
    unused_bits_ = unused_bits_of(type_);
  } else {
    path_ = type_.representation == Representation::kBytea || is_bare_text ? Path::kVarlena
                                                                           : Path::kOther;
  }
}

uint64_t ItemReader::hash_with_padding(Datum value) {
  adapt_to(Family::kText);
  return read(value).hash;
}

ArrayReader::ArrayReader(Call call)
    : ItemReader(call.site_arena(), element_type_of(call.type_of(1)), call.info()->fncollation) {}

Item ItemReader::read_other(Datum value) {
  if (type_.representation == Representation::kFixedBytes) {
    return {family_, hash_bytes(bytes_of(DatumGetPointer(value), type_.length))};
  }
  if (scratch_ == nullptr) {
    scratch_ = create_child_arena(arena_);
  }
  MemoryContextReset(context_of(scratch_));
  if (named_composites_have_changed()) {
    composite_typmod_ = -1;
    find_family_of({value, false});
  } else if (has_anonymous_composites_) {
    find_family_of({value, false});
  }
  canonical_ = server_in(
      scratch_, [&](MayRaise raise) { return canonical_bytes(raise, types_, type_, value); });
  if (drops_padding_) {
    canonical_ = bytes_of(without_padding(text_of(canonical_)));
  }
  return {family_, hash_bytes(canonical_)};
}

bool ItemReader::named_composites_have_changed() const {
  return !std::all_of(named_composites_.begin(), named_composites_.end(),
                      std::mem_fn(&CompositeVersion::is_current));
}

// Without a sample, the fields of an anonymous composite stay unknown.
void ItemReader::find_family_of(NullableDatum sample) {
  int32 typmod = -1;
  if (type_.representation == Representation::kComposite && !sample.isnull) {
    typmod = server_in(scratch_, [&](MayRaise) {
      return HeapTupleHeaderGetTypMod(DatumGetHeapTupleHeader(sample.value));
    });
  }
  if (typmod >= 0 && typmod == composite_typmod_) {
    return;
  }
  const FoundFamily found = server_in(sample.isnull ? call_arena() : scratch_, [&](MayRaise raise) {
    return find_family(raise, types_, type_.declared, collation_, sample);
  });
  family_ = found.family;
  has_anonymous_composites_ = found.anonymous_composites > 0;
  // A composite's typmod says nothing of the composites within it.
  composite_typmod_ = found.anonymous_composites == 1 ? typmod : -1;
  named_composites_.clear();
  for (int i = 0; i < list_length(found.named_composites); ++i) {
    named_composites_.push_back(
        *static_cast<CompositeVersion*>(list_nth(found.named_composites, i)));
  }
}

}  // namespace sketch::pg

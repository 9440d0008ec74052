#include "pg/items/families.h"

#include "pg/items/members.h"

extern "C" {
#include <catalog/pg_type.h>
#include <lib/stringinfo.h>
#include <miscadmin.h>
#include <utils/builtins.h>
}

namespace sketch::pg {
namespace {

bool compares_loosely(MayRaise, Family family, Oid collation) {
  return family == Family::kText && OidIsValid(collation) &&
         !get_collation_isdeterministic(collation);
}

Oid collation_of_bounds(MayRaise, Oid type, Representation representation) {
  return get_range_collation(representation == Representation::kRange ? type
                                                                      : get_multirange_range(type));
}

class FamilyFinder {
 public:
  FamilyFinder(MayRaise raise, ItemTypes& types, bool has_sample)
      : raise_(raise), types_(types), has_sample_(has_sample) {
    initStringInfo(&codes_);
  }

  FoundFamily found() const {
    return {compose_family(bytes_of(codes_.data, codes_.len)), anonymous_composites_,
            named_composites_};
  }

  void add(Oid oid, Oid collation, NullableDatum sample) {
    check_stack_depth();
    const ItemType& type = types_.find(raise_, oid);
    if (type.family == Family::kNone) {
      const char* name = format_type_be(type.base);
      ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
              errmsg("a sketch of type %s cannot be an item", name),
              errhint("To merge sketches, use %s_union_agg() or the || operator.", name));
    }
    if (compares_loosely(raise_, type.family, collation)) {
      ereport(
          ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("items of a sketch cannot have a nondeterministic collation"),
          errdetail("Which strings it takes as equal may change with the collation library."),
          errhint("Normalize the item and compare its bytes, as in lower(item) COLLATE \"C\"."));
    }
    appendStringInfoChar(&codes_, static_cast<char>(type.family));
    if (type.representation == Representation::kArray) {
      add(type.element, collation, first_element(type, sample));
    } else if (type.representation == Representation::kComposite) {
      add_composite(type, sample);
    } else if (type.has_bounds()) {
      add(type.element, collation_of_bounds(raise_, type.base, type.representation), {0, true});
    }
  }

 private:
  NullableDatum first_element(const ItemType& type, NullableDatum sample) {
    NullableDatum first{0, true};
    if (!sample.isnull) {
      Elements(raise_, DatumGetArrayTypeP(sample.value), types_.find(raise_, type.element))
          .for_each([&](NullableDatum element) { first = first.isnull ? element : first; });
    }
    return first;
  }

  void add_composite(const ItemType& type, NullableDatum sample) {
    if (type.base == RECORDOID) {
      ++anonymous_composites_;
    } else {
      const TypeCacheEntry* entry = lookup_type_cache(type.base, TYPECACHE_TUPDESC);
      named_composites_ =
          lappend(named_composites_, new (palloc(sizeof(CompositeVersion)))
                                         CompositeVersion{entry, entry->tupDesc_identifier});
    }
    if (type.base != RECORDOID || !sample.isnull) {
      CompositeFields(raise_, type.base, sample)
          .for_each([&](const auto& attribute, NullableDatum field) {
            add(attribute.atttypid, attribute.attcollation, field);
          });
    } else if (has_sample_) {
      ereport(ERROR, errcode(ERRCODE_INDETERMINATE_DATATYPE),
              errmsg("could not determine the columns of a row within the item"),
              errdetail("The row is NULL or in an empty array, and its type has no name."),
              errhint("Cast the inner row to a named composite type."));
    }
    appendStringInfoChar(&codes_, static_cast<char>(Family::kCompositeEnd));
  }

  MayRaise raise_;
  ItemTypes& types_;
  bool has_sample_;
  StringInfoData codes_{};
  int anonymous_composites_ = 0;
  List* named_composites_ = NIL;
};

}  // namespace

FoundFamily find_family(MayRaise raise, ItemTypes& types, Oid type, Oid collation,
                        NullableDatum sample) {
  FamilyFinder finder(raise, types, !sample.isnull);
  finder.add(type, collation, sample);
  return finder.found();
}

bool is_always_an_item(MayRaise raise, Oid type, Oid collation) {
  if (!is_readable(raise, type)) {
    return false;
  }
  ItemTypes types(CurrentMemoryContext);
  const ItemType& found = types.find(raise, type);
  if (found.representation == Representation::kSketch || found.base == RECORDOID ||
      compares_loosely(raise, found.family, collation)) {
    return false;
  }
  if (found.representation == Representation::kComposite) {
    bool all_are = true;
    CompositeFields(raise, found.base, {0, true})
        .for_each([&](const auto& attribute, NullableDatum /*value*/) {
          all_are = all_are && is_always_an_item(raise, attribute.atttypid, attribute.attcollation);
        });
    return all_are;
  }
  return (!found.has_bounds() && found.representation != Representation::kArray) ||
         is_always_an_item(raise, found.element,
                           found.has_bounds()
                               ? collation_of_bounds(raise, found.base, found.representation)
                               : collation);
}

void check_hash_is_lasting(MayRaise raise, Oid type) {
  ItemTypes types(CurrentMemoryContext);
  const ItemType& found = types.find(raise, type);
  const bool is_enum = found.representation == Representation::kEnum;
  if (is_enum || found.representation == Representation::kComposite) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("an index cannot keep a sketch of type %s", format_type_be(found.base)),
            errdetail("ALTER TYPE could change its items by %s, and the sketches would be wrong.",
                      is_enum ? "renaming a label" : "adding a field"),
            errhint("Make it a key of the index, or index an expression of another type."));
  }
  if (found.representation == Representation::kArray || found.has_bounds()) {
    check_hash_is_lasting(raise, found.element);
  }
}

}  // namespace sketch::pg

// What the queries and clients of postgresql-hll need: its hashes, and values in its format.

#include "core/foreign/murmur.h"
#include "pg/items/own_type.h"
#include "pg/types/hll/binding.h"

extern "C" {
#include <utils/fmgrprotos.h>
#include <utils/lsyscache.h>
}

namespace sketch::pg {

hll::StorageOptions storage_options(ParameterList list) {
  const hll::StorageOptions defaults;
  return {list.get<int32>(0, "regwidth").value_or(defaults.regwidth),
          list.get<int64>(1, "expthresh").value_or(defaults.expthresh),
          list.get<int32>(2, "sparseon").value_or(defaults.sparseon)};
}

namespace {

// It differs from int8in only by its address, which is how items of this type are known.
Datum hashval_input(Call call) {
  return server([&] { return int8in(call.info()); });
}

template <class Integer>
uint64_t hash_fixed(Call /*call*/, Integer value, int32 seed) {
  return hll::murmur3(object_bytes(value), seed).first;
}

uint64_t hash_varlena(Call /*call*/, Bytes value, int32 seed) {
  return hll::murmur3(value, seed).first;
}

// What hll_hash_any hashes of a value: its own bytes, or for an odd fixed size its binary form.
class AnyHasher {
 public:
  explicit AnyHasher(Call call) {
    const Oid type = call.type_of(0);
    server([&] {
      get_typlenbyval(type, &length_, &by_value_);
      if (length_ > 0 && !by_value_) {
        Oid send = InvalidOid;
        bool is_varlena = false;
        getTypeBinaryOutputInfo(type, &send, &is_varlena);
        fmgr_info_cxt(send, &send_, context_of(call.site_arena()));
      }
    });
  }

  Bytes bytes(const Datum& value) {
    if (by_value_) {
      return object_bytes(value).first(length_);
    }
    if (length_ > 0) {
      return payload_of(server([&] { return SendFunctionCall(&send_, value); }));
    }
    return length_ == -1 ? bytes_of_datum(value) : bytes_of(DatumGetCString(value));
  }

 private:
  int16 length_ = 0;
  bool by_value_ = false;
  FmgrInfo send_{};
};

uint64_t hash_any(Call call, Datum value, int32 seed) {
  return hll::murmur3(call.site<AnyHasher>().bytes(value), seed).first;
}

NullableDatum with_hashval(const Stored<Hll>& stored, std::optional<uint64_t> hash) {
  std::optional<Hll> sketch = stored.load();
  if (hash) {
    ready_for_items(sketch).add({Family::kHashval, *hash});
  }
  return store_if_changed(sketch, stored);
}

NullableDatum add_hashval(Call /*call*/, const Stored<Hll>& stored, std::optional<uint64_t> hash) {
  return with_hashval(stored, hash);
}

NullableDatum add_reversed(Call /*call*/, std::optional<uint64_t> hash, const Stored<Hll>& stored) {
  return with_hashval(stored, hash);
}

varlena* export_value(Call call, const Stored<Hll>& stored) {
  const hll::StorageOptions options = storage_options(ParameterList(call.from(1)));
  if (stored.is_null()) {
    return nullptr;
  }
  Writer writer(call_arena());
  hll::export_foreign(writer, stored.load_or_empty(), options);
  return make_varlena(writer.written());
}

}  // namespace

SKETCH_FUNCTION(hll_hashval_in, hashval_input)
const OwnType hll_hashval_type(sketch_hll_hashval_in, Family::kHashval);

SKETCH_FUNCTION(hll_hash_boolean, hash_fixed<bool>)
SKETCH_FUNCTION(hll_hash_smallint, hash_fixed<int16>)
SKETCH_FUNCTION(hll_hash_integer, hash_fixed<int32>)
SKETCH_FUNCTION(hll_hash_bigint, hash_fixed<int64>)
SKETCH_FUNCTION(hll_hash_bytea, hash_varlena)
SKETCH_FUNCTION(hll_hash_text, hash_varlena)
SKETCH_FUNCTION(hll_hash_any, hash_any)
SKETCH_FUNCTION(hll_add_hashval, add_hashval)
SKETCH_FUNCTION(hll_add_rev, add_reversed)
SKETCH_FUNCTION(hll_export, export_value)

}  // namespace sketch::pg

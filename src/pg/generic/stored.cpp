#include "pg/generic/stored.h"

extern "C" {
#include <access/detoast.h>
}

namespace sketch::pg {

varlena* StoredValue::copy_to(Arena* arena) const {
  return server_in(arena,
                   [&](MayRaise) { return pg_detoast_datum_copy(varlena_of(argument_.value)); });
}

size_t StoredValue::sliceable_size() const {
  if (!VARATT_IS_EXTERNAL_ONDISK(raw())) {
    return is_plain(raw()) ? payload_of(raw()).size() : 0;
  }
  varatt_external pointer{};
  VARATT_EXTERNAL_GET_POINTER(pointer, raw());
// The server's macro compares a signed size with an unsigned one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
  return VARATT_EXTERNAL_IS_COMPRESSED(pointer) ? 0 : VARATT_EXTERNAL_GET_EXTSIZE(pointer);
#pragma GCC diagnostic pop
}

Region StoredValue::fetched_region() const {
  const size_t size = sliceable_size();
  return size > kSliceCost ? Region(*this, size) : Region(bytes());
}

Bytes StoredValue::slice(size_t offset, size_t size) const {
  const Bytes fetched = payload_of(server([&] {
    return detoast_attr_slice(varlena_of(argument_.value), static_cast<int32>(offset),
                              static_cast<int32>(size));
  }));
  require(fetched.size() == size, "The value ends too soon.");
  return fetched;
}

}  // namespace sketch::pg

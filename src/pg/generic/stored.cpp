#include "pg/generic/stored.h"

extern "C" {
#include <access/detoast.h>
}

namespace sketch::pg {

size_t StoredValue::sliceable_size() const {
  if (!VARATT_IS_EXTERNAL_ONDISK(raw())) {
    return is_plain(raw()) ? payload_of(raw()).size() : 0;
  }
  const auto pointer =
      load_as<varatt_external>(reinterpret_cast<const uint8_t*>(VARDATA_EXTERNAL(raw())));
  const bool is_compressed =
      VARATT_EXTERNAL_GET_EXTSIZE(pointer) + VARHDRSZ < static_cast<size_t>(pointer.va_rawsize);
  return is_compressed ? 0 : VARATT_EXTERNAL_GET_EXTSIZE(pointer);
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

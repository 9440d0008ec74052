#pragma once

#include "core/hll/hll.h"
#include "core/hll/postgresql_hll.h"
#include "pg/parameters.h"

namespace sketch::pg {

// [regwidth [, expthresh [, sparseon]]]
hll::StorageOptions storage_options(ParameterList list);
// [log2m [, storage options]]
HllParameters hll_parameters(ParameterList list);

}  // namespace sketch::pg

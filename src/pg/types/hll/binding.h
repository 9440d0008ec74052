#pragma once

#include "core/foreign/systems.h"
#include "core/hll/hll.h"
#include "pg/generic/parameters.h"

namespace sketch::pg {

// [regwidth [, expthresh [, sparseon]]]
hll::StorageOptions storage_options(ParameterList list);
// [log2m [, storage options]]
HllParameters hll_parameters(ParameterList list);

}  // namespace sketch::pg

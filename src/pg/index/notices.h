// What CREATE INDEX tells a user whose new index would otherwise disappoint.
#pragma once

#include "pg/index/coverage.h"

namespace sketch::pg {

// It says nothing when the index is built for another reason, such as a TRUNCATE.
void advise_on_new_index(MayRaise, Relation table, Relation index, const Coverage& coverage);

}  // namespace sketch::pg

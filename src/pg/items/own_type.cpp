#include "pg/items/own_type.h"

extern "C" {
#include <utils/lsyscache.h>
}

namespace sketch::pg {

const OwnType* OwnType::of(MayRaise, Oid type) {
  Oid input = InvalidOid;
  Oid parameter = InvalidOid;
  getTypeInputInfo(getBaseType(type), &input, &parameter);
  FmgrInfo function;
  fmgr_info(input, &function);
  return find([&](const OwnType& each) { return each.input == function.fn_addr; });
}

}  // namespace sketch::pg

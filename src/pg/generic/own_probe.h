// The description of a probe that can test a page's rows at once.
#pragma once

#include "pg/bridge/entry.h"
#include "pg/bridge/listed.h"
#include "pg/generic/batch.h"

namespace sketch::pg {

// Its arguments are a sketch and an item. It gives a boolean, which is NULL for a NULL item.
struct OwnProbe : Listed<OwnProbe> {
  // Does what calling the function for each item would, with the sketch that is in the call. The
  // answer for a NULL item may be either.
  using AskAll = void (*)(Call call, const Column& items, std::span<bool> answers);

  OwnProbe(PGFunction function, AskAll ask_all) : function(function), ask_all(ask_all) {}

  PGFunction function;
  AskAll ask_all;
};

}  // namespace sketch::pg

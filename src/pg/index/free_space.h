// The pages of an index that no slot refers to. They are found anew for each round of summarizing,
// so not even a crash can leak one.
#pragma once

#include "pg/index/directory.h"
#include "pg/index/page_run.h"

namespace sketch::pg {

class FreeSpace {
 public:
  FreeSpace(Arena* arena, const Directory& directory);

  // Gives the first of so many neighbouring pages, which may reach past the end of the file.
  BlockNumber take(uint64 pages);

 private:
  Vector<PageRun> gaps_;
  uint64 end_ = 0;
};

}  // namespace sketch::pg

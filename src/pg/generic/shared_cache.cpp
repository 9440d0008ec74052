// The planner gives each partition its own copy of a condition. If each had a cache of its own, one
// sketch would be fetched, decoded and kept once for every partition.

#include <tuple>

#include "pg/generic/probe_cache.h"

extern "C" {
#include <lib/ilist.h>
}

namespace sketch::pg {
namespace {

// The cache of all the calls of one function on one parameter. It lives in their executor's memory.
struct SharedCache {
  using Key = std::tuple<Arena*, Oid, ParamKind, int>;

  dlist_node link;
  MemoryContextCallback on_end;
  Key key;
  ProbeCache* cache;
};

dlist_head shared_caches = DLIST_STATIC_INIT(shared_caches);

}  // namespace

ProbeCache& ProbeCache::of(Call call) {
  Arena* arena = call.site_arena();
  const auto* parameter = as<Param>(first_argument_of(call));
  if (parameter == nullptr || !IsA(parameter, Param)) {
    return *create<ProbeCache>(arena, call);
  }
  const SharedCache::Key key{arena, call.info()->flinfo->fn_oid, parameter->paramkind,
                             parameter->paramid};
  for (dlist_node* each = shared_caches.head.next; each != &shared_caches.head; each = each->next) {
    if (const auto* shared = reinterpret_cast<SharedCache*>(each); shared->key == key) {
      return *shared->cache;
    }
  }
  auto* shared = create<SharedCache>(arena);
  const auto unlist = [](void* link) { dlist_delete(static_cast<dlist_node*>(link)); };
  *shared = {{}, {unlist, &shared->link, nullptr}, key, create<ProbeCache>(arena, call)};
  dlist_push_head(&shared_caches, &shared->link);
  MemoryContextRegisterResetCallback(context_of(arena), &shared->on_end);
  return *shared->cache;
}

}  // namespace sketch::pg

#include "pg/bridge/entry.h"

#include <optional>

#include "pg/bridge/advice.h"

namespace sketch::pg {
namespace {

// The failure that is about to be raised. It is empty if the error is the server's own.
std::optional<Error> failure;

int sqlstate_of(Fault fault) {
  switch (fault) {
    case Fault::kBadParameter:
      return ERRCODE_INVALID_PARAMETER_VALUE;
    case Fault::kNullParameter:
      return ERRCODE_NULL_VALUE_NOT_ALLOWED;
    case Fault::kBadBytes:
      return ERRCODE_INVALID_BINARY_REPRESENTATION;
    case Fault::kWrongType:
      return ERRCODE_DATATYPE_MISMATCH;
    case Fault::kUnsupported:
      return ERRCODE_FEATURE_NOT_SUPPORTED;
    case Fault::kTooLarge:
      return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    case Fault::kOverflow:
      return ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE;
    case Fault::kOutOfMemory:
      return ERRCODE_OUT_OF_MEMORY;
    case Fault::kInternal:
      break;
  }
  return ERRCODE_INTERNAL_ERROR;
}

int describe(const Error& error) {
  errcode(sqlstate_of(error.fault()));
  errmsg("%s", error.what());
  if (*error.detail() != '\0') {
    errdetail("%s", error.detail());
  }
  if (*error.hint() != '\0') {
    errhint("%s", error.hint());
  }
  return 0;
}

}  // namespace

Oid Call::type_of(int argument) const {
  const Oid type = server([&] { return get_fn_expr_argtype(info_->flinfo, argument); });
  if (!OidIsValid(type)) {
    throw Error(Fault::kUnsupported, "could not determine the type of the items")
        .with_hint("With Citus, turn citus.allow_aggregate_worker_combine_on_internal_types off.");
  }
  return type;
}

Arena* Call::aggregate_arena() const {
  MemoryContext context = nullptr;
  if (AggCheckCallContext(info_, &context) == 0) {
    throw Error(Fault::kInternal, "aggregate function called outside an aggregate");
  }
  return arena_of(context);
}

void note_failure() noexcept {
  try {
    throw;
  } catch (const ServerError&) {
    failure.reset();
  } catch (const Error& error) {
    failure = Advice::applied_to(error);
  } catch (const std::bad_alloc&) {
    failure = Error(Fault::kOutOfMemory, "out of memory");
  } catch (const std::exception& error) {
    failure = Error(Fault::kInternal, "unexpected failure in sketch: %s", error.what());
  }
}

void raise_hard_failure() {
  if (!failure) {
    PG_RE_THROW();
  }
  ereport(ERROR, describe(*failure));
}

Datum raise_failure([[maybe_unused]] FunctionCallInfo info) {
#if PG_VERSION_NUM >= 160000
  if (failure &&
      (failure->fault() == Fault::kBadBytes || failure->fault() == Fault::kBadParameter)) {
    ereturn(info->context, 0, describe(*failure));
  }
#endif
  raise_hard_failure();
}

}  // namespace sketch::pg

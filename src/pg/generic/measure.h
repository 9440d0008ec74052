// What a column of a sketch index keeps of its values. The index knows its operator classes only
// through these descriptions.
#pragma once

#include "pg/bridge/nodes.h"
#include "pg/generic/own_aggregate.h"
#include "pg/generic/parameters.h"

namespace sketch::pg {

// An aggregate of a query, which a measure may be able to answer.
struct Request {
  const Aggref* call;
  // Null for one of the server's own aggregates.
  const OwnAggregate* ours;
  std::span<const NullableDatum> parameters;
};

// What is kept of one column for some rows. Temporary data goes to the call's arena.
class Tally {
 public:
  void add(const Column& column, size_t first, size_t end) {
    const size_t count = std::count(&column.nulls[first], column.nulls.begin() + end, false);
    if (count > 0) {
      values_ += count;
      add_values(column, first, end);
    }
  }

  void merge(Bytes stored) {
    Reader reader(stored);
    if (const uint64_t count = reader.varint(); count > 0) {
      values_ += count;
      merge_values(reader);
    }
  }

  void write(Writer& writer) {
    writer.varint(values_);
    if (values_ > 0) {
      write_values(writer);
    }
  }

  // How many values a stored tally has, without the NULLs.
  static uint64_t values_in(Bytes stored) { return Reader(stored).varint(); }

  // The aggregate's state, as its partial step would give it. The tally is used up.
  virtual NullableDatum partial_state(const Request& request) = 0;

 protected:
  ~Tally() = default;

  uint64_t values() const { return values_; }

 private:
  // At least one of the rows is not NULL.
  virtual void add_values(const Column& column, size_t first, size_t end) = 0;
  virtual void merge_values(Reader& reader) = 0;
  virtual void write_values(Writer& writer) = 0;

  uint64_t values_ = 0;
};

class Measure {
 public:
  virtual Tally* begin(Arena* arena) = 0;
  // True if it serves this aggregate, at least with some parameters.
  virtual bool may_serve(const Request& request) const = 0;
  // True if a tally gives what the aggregate would. The caller has matched the argument.
  virtual bool serves(const Request& request) const { return may_serve(request); }

 protected:
  ~Measure() = default;
};

// An operator class is known by the address of the function that declares its options.
struct IndexClass : Listed<IndexClass> {
  struct Input {
    Oid type;
    Oid collation;
    const bytea* options;
  };

  // It refuses, with the reason, a type that the class can't keep. A key has no measure.
  using MakeMeasure = Measure* (*)(Arena*, const Input&);

  IndexClass(const char* name, PGFunction options, MakeMeasure make, Oid cast_to = InvalidOid)
      : name(name), options(options), make(make), cast_to(cast_to) {}

  const char* name;
  PGFunction options;
  MakeMeasure make;
  // The type that its aggregates take, if that is not any type.
  Oid cast_to;
};

}  // namespace sketch::pg

#include "pg/scan/groups.h"

#include "core/items/hash.h"

namespace sketch::pg {
namespace {

// The bytes that stand for a value that is passed by reference. A toasted one is not fetched.
std::string_view image_of(Datum value, int16 length) {
  const varlena* pointer = varlena_of(value);
  if (length == -1) {
    return is_plain(pointer) ? text_of(payload_of(pointer))
                             : std::string_view(DatumGetPointer(value), VARSIZE_ANY(pointer));
  }
  return length > 0 ? std::string_view(DatumGetPointer(value), length) : DatumGetCString(value);
}

bool have_one_image(const Groups::Source& source, NullableDatum a, NullableDatum b) {
  if (a.isnull || b.isnull || source.type.by_value) {
    return a.isnull == b.isnull && (a.isnull || a.value == b.value);
  }
  // The bytes of a toasted value could also be the contents of a plain one.
  return (source.type.length != -1 ||
          is_plain(varlena_of(a.value)) == is_plain(varlena_of(b.value))) &&
         image_of(a.value, source.type.length) == image_of(b.value, source.type.length);
}

}  // namespace

Groups::Source Groups::Source::of(const Column& column, const Node* expression) {
  return {&column,
          server([&](MayRaise raise) { return ValueType::of(raise, exprType(expression)); })};
}

// Rows in time order come in long runs of one key, which need no hashing.
size_t Groups::end_of_run(size_t begin, size_t rows) const {
  for (const Source& key : sources_.first(keys_)) {
    const Column& column = *key.column;
    size_t end = begin + 1;
    while (end < rows && column.values[end] == column.values[begin] &&
           column.nulls[end] == column.nulls[begin]) {
      ++end;
    }
    rows = end;
  }
  return rows;
}

void Groups::divide(size_t rows, Vector<Run>& runs) {
  runs.clear();
  for (size_t begin = 0, end = 0; begin < rows; begin = end) {
    end = end_of_run(begin, rows);
    GroupState* states = group_of(begin).states;
    if (!runs.empty() && runs.back().states == states) {
      runs.back().end = end;
    } else {
      runs.push_back({static_cast<uint32_t>(begin), static_cast<uint32_t>(end), states});
    }
  }
}

// If two keys share a hash, the later takes the entry. That only makes one more partial group.
Groups::Group Groups::group_of(size_t row) {
  uint64_t hash = 0;
  for (const Source& key : sources_.first(keys_)) {
    const NullableDatum value = (*key.column)[row];
    hash = hash_integer(static_cast<int64_t>(hash)) ^
           (value.isnull        ? UINT64_MAX / 3
            : key.type.by_value ? value.value
                                : hash_bytes(bytes_of(image_of(value.value, key.type.length))));
  }
  Entry& entry = by_hash_[hash];
  if (entry.group.states == nullptr || !belongs_to(entry.group, row)) [[unlikely]] {
    entry.group = begin_group(row);
  }
  return entry.group;
}

bool Groups::belongs_to(const Group& group, size_t row) const {
  for (size_t i = 0; i < keys_; ++i) {
    if (!have_one_image(sources_[i], group.values[i], (*sources_[i].column)[row])) {
      return false;
    }
  }
  return true;
}

Groups::Group Groups::begin_group(size_t row) {
  Arena* arena = by_hash_.arena();
  const size_t values_bytes = sources_.size() * sizeof(NullableDatum);
  auto* memory =
      static_cast<char*>(allocate(arena, values_bytes + aggregates_ * sizeof(GroupState)));
  const Group group{reinterpret_cast<NullableDatum*>(memory),
                    reinterpret_cast<GroupState*>(memory + values_bytes)};
  std::fill_n(group.states, aggregates_, GroupState{0, true, false});
  for (size_t i = 0; i < sources_.size(); ++i) {
    NullableDatum& value = group.values[i] = (*sources_[i].column)[row];
    if (!value.isnull && !sources_[i].type.by_value) {
      value.value = server(
          [&](MayRaise raise) { return copy_datum(raise, arena, value.value, sources_[i].type); });
    }
  }
  return all_.emplace_back(group);
}

}  // namespace sketch::pg

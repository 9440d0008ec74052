// The arguments that the functions of quantiles share: sketches, and arrays of numbers.
#pragma once

#include "core/quantiles/distribution.h"
#include "pg/generic/stored.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/array.h>
}

namespace sketch::pg::quantiles_binding {

using quantiles::Distribution;

// Null for a sketch with no values.
inline Distribution* decoded(Arena* arena, const Stored<Quantiles>& stored) {
  const Quantiles sketch = stored.load_or_empty();
  return sketch.empty() ? nullptr : create<Distribution>(arena, arena, sketch);
}

// The elements that are not NULL, of an array of double precision.
inline std::span<double> numbers_in(ArrayType* array) {
  return {reinterpret_cast<double*>(ARR_DATA_PTR(array)),
          (ARR_SIZE(array) - ARR_DATA_OFFSET(array)) / sizeof(double)};
}

// Each answer is a double or an int64. They overwrite a copy of the fractions, so they keep its
// shape and its NULLs.
template <class Answer>
ArrayType* answers_to(NullableDatum fractions, Answer answer) {
  ArrayType* answers = server([&] { return DatumGetArrayTypePCopy(fractions.value); });
  const std::span<double> slots = numbers_in(answers);
  for (size_t i = 0; i < slots.size(); ++i) {
    poll_at(i);
    const auto value = answer(slots[i]);
    std::memcpy(&slots[i], &value, sizeof(double));
  }
  answers->elemtype = std::same_as<decltype(answer(0.0)), double> ? FLOAT8OID : INT8OID;
  return answers;
}

}  // namespace sketch::pg::quantiles_binding

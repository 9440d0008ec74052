// add() and update(), for every type.
#pragma once

#include "binding/held.h"
#include "binding/items.h"
#include "core/items/labels.h"

namespace sketch::python {

template <Sketch T>
using ReaderFor = std::conditional_t<TakesValues<T>, ValueReader, ItemReader>;

template <class T>
concept CanBeFull = requires(const T filter) {
  filter.sure_room();
};

// A binding overloads this if its type needs more of an item than its hash and its label.
template <Sketch T>
[[gnu::always_inline]] inline void add_item(T& sketch, Room& room, Canonical item,
                                            uint64_t weight) {
  const Item hashed = item.hashed();
  if constexpr (CanBeFull<T>) {
    sketch.check_item(hashed);
    room.take_for(sketch, hashed);
  }
  if constexpr (Unweighted<T>) {
    sketch.add(hashed);
  } else {
    std::string buffer;
    if (sketch.parameters().k > 0) {
      check_listable(item);
    }
    sketch.add(hashed, weight, [&] { return Label{label_of(item, buffer)}; });
  }
}

template <Sketch T>
[[gnu::always_inline]] inline void add_read(Held<T>& held, Canonical item, uint64_t weight) {
  if (!item.is_none()) [[likely]] {
    held.adding([&](T& sketch, Room& room) {
      add_item(sketch, room, item.as_taken_by(sketch.family()), weight);
    });
  }
}

template <Sketch T>
[[gnu::always_inline]] inline void add_read(Held<T>& held, std::optional<double> value,
                                            uint64_t weight) {
  if (value) [[likely]] {
    held.adding([&](T& sketch, Room& /*room*/) { sketch.add_value(*value, weight); });
  }
}

// The weights of one batch. There must be as many as it has items.
class Weights {
 public:
  explicit Weights(py::handle given) {
    if (!given.is_none()) {
      given_.emplace(given);
    }
  }

  bool are_given() const { return given_.has_value(); }

  // Gives nothing for None.
  std::optional<uint64_t> next() {
    if (!given_) {
      return 1;
    }
    const py::object weight = given_->next();
    return weight ? read_weight(weight)
                  : throw Error(Fault::kBadParameter, "there are fewer weights than items");
  }

  void check_end() {
    if (given_ && given_->next()) {
      throw Error(Fault::kBadParameter, "there are more weights than items");
    }
  }

 private:
  std::optional<Iterator> given_;
};

// Adds the first words many at a time, as far as the sketch can, and returns how many that was.
template <TakesHashes T>
size_t add_hashes(T& sketch, Room& room, Words kind, std::span<const uint64_t> words) {
  std::array<uint64_t, 1024> hashes;  // NOLINT(*-member-init): filled just below
  ItemReader reader;
  const Family family = reader.read(kind, 0).family;
  if (sketch.needs_whole_items() || family != sketch.family()) {
    return 0;
  }
  const auto hash_of = [](uint64_t word) { return hash_integer(word); };
  if constexpr (requires { sketch.add_all(family, words, hash_of); }) {
    if (kind == Words::kSigned) {
      sketch.add_all(family, words, hash_of);
      return words.size();
    }
  }
  const size_t wanted = std::min(words.size(), hashes.size());
  words = words.first(CanBeFull<T> ? room.take(wanted) : wanted);
  if (kind == Words::kSigned) {
    std::transform(words.begin(), words.end(), hashes.begin(), hash_of);
  } else {
    std::transform(words.begin(), words.end(), hashes.begin(),
                   [&](uint64_t word) { return reader.read(kind, word).hashed().hash; });
  }
  if (!words.empty()) {
    sketch.add_all(family, std::span(hashes).first(words.size()));
  }
  return words.size();
}

template <Sketch T>
void add_array(Held<T>& held, Words kind, const py::buffer& array, Weights& weights) {
  const py::buffer_info buffer = array.request();
  ReaderFor<T> reader;
  for (std::span words(static_cast<const uint64_t*>(buffer.ptr), buffer.size); !words.empty();) {
    size_t added = 0;
    if constexpr (TakesHashes<T>) {
      if (!weights.are_given()) {
        held.adding([&](T& sketch, Room& room) { added = add_hashes(sketch, room, kind, words); });
      }
    }
    if (const std::optional<uint64_t> weight = added == 0 ? weights.next() : std::nullopt) {
      add_read(held, reader.read(kind, words.front()), *weight);
    }
    words = words.subspan(std::max<size_t>(added, 1));
  }
}

template <Sketch T>
void add_objects(Held<T>& held, py::handle objects, Weights& weights) {
  ReaderFor<T> reader;
  Iterator items(objects);
  while (const py::object item = items.next()) {
    if (const std::optional<uint64_t> weight = weights.next()) {
      add_read(held, reader.read(item), *weight);
    }
  }
}

template <Sketch T>
void update(Held<T>& held, const py::object& items, const py::object& all_weights) {
  Iterator batches(call(modules.batches, "batches", items, all_weights, !Unweighted<T>));
  while (const py::object next = batches.next()) {
    const auto batch = next.cast<py::tuple>();
    Weights weights(batch[2]);
    if (batch[0].is_none()) {
      add_objects(held, batch[1], weights);
    } else {
      add_array(held, static_cast<Words>(batch[0].cast<int>()), batch[1], weights);
    }
    weights.check_end();
  }
}

template <Unweighted T>
[[gnu::always_inline]] inline py::object add(Held<T>& held, py::handle item) {
  add_read(held, ItemReader().read(item), 1);
  return py::none();
}

// The weight may be given by its position or by its name.
template <Sketch T>
[[gnu::always_inline]] inline py::object add_weighted(Held<T>& held,
                                                      std::span<PyObject* const> positional,
                                                      py::handle names) {
  const size_t named = names ? PyTuple_GET_SIZE(names.ptr()) : 0;
  if (positional.empty() || positional.size() + named > 2 ||
      (named > 0 &&
       PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names.ptr(), 0), "weight") != 0)) {
    throw Error(Fault::kWrongType, "add() takes an item, and perhaps a weight");
  }
  const bool has_weight = positional.size() + named == 2;
  if (const std::optional<uint64_t> weight = has_weight ? read_weight(positional.data()[1]) : 1) {
    add_read(held, ReaderFor<T>().read(positional[0]), *weight);
  }
  return py::none();
}

}  // namespace sketch::python

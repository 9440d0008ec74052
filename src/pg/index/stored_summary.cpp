#include "pg/index/stored_summary.h"

namespace sketch::pg {
namespace {

Bytes read_counted(Reader& reader) { return reader.take(reader.varint()).load(); }

}  // namespace

StoredSummary::StoredSummary(Arena* arena, const IndexDefinition& definition, Directory directory,
                             uint32 zone, Place place, const Slot& slot)
    : definition_(definition),
      directory_(directory),
      zone_(zone),
      place_(place),
      slot_(slot),
      slices_(arena),
      entries_(arena),
      times_(arena),
      tallies_(definition.measures.size(), arena) {}

// A page is reused only after its summary's slot was emptied, which tells reuse from damage.
bool StoredSummary::copy_from_page(MayRaise raise, size_t offset, std::span<uint8_t> into) const {
  const BlockNumber block = slot_.first_page + offset / kPagePayload;
  const LockedPage page(raise, directory_.index(), block, BUFFER_LOCK_SHARE);
  const bool is_ours = page.frame().kind == PageKind::kSummary &&
                       page.frame().stamp == stamp_of(zone_, slot_) &&
                       offset % kPagePayload + into.size() <= page.payload().size();
  if (is_ours) {
    copy_bytes(page.payload().subspan(offset % kPagePayload, into.size()), into.data());
  }
  page.release();
  if (!is_ours) {
    Zone now;
    directory_.read(raise, zone_, now);
    if (now[place_].stamp == slot_.stamp) {
      refuse_damaged_page(raise, directory_.index(), block);
    }
  }
  return is_ours;
}

std::optional<Bytes> StoredSummary::read(size_t offset, size_t end) const {
  const std::span bytes(static_cast<uint8_t*>(allocate(arena(), end - offset)), end - offset);
  const bool is_there = server([&](MayRaise raise) {
    for (size_t done = 0, size = 0; done < bytes.size(); done += size) {
      size = std::min(bytes.size() - done, kPagePayload - (offset + done) % kPagePayload);
      if (!copy_from_page(raise, offset + done, bytes.subspan(done, size))) {
        return false;
      }
    }
    return true;
  });
  return is_there ? std::optional<Bytes>(bytes) : std::nullopt;
}

bool StoredSummary::read_entries() {
  const std::optional<Bytes> ends = read(0, (1 + tallies_.size()) * sizeof(uint32));
  section_ends_ = ends.value_or(Bytes());
  const auto section = ends ? read(ends->size(), section_ends_.at<uint32>(0)) : std::nullopt;
  if (!section) {
    return false;
  }
  const size_t time_keys = definition_.times.size();
  entries_.reserve(slot_.entries);
  times_.resize(slot_.entries * time_keys);
  for (Reader reader(*section); reader.remaining() > 0;) {
    const Bytes pages = read_counted(reader);
    const size_t count = reader.varint_in(1, slot_.entries - entries_.size());
    slices_.push_back({entries_.size(), entries_.size() + count, pages});
    for (size_t i = 0; i < count; ++i) {
      const uint64 rows = reader.varint();
      const auto times = std::span(times_).subspan(entries_.size() * time_keys, time_keys);
      for (TimeSpan& span : times) {
        span.earliest = reader.take(sizeof(int64)).at<int64>(0);
        span.latest = static_cast<int64>(span.earliest + reader.varint());
      }
      entries_.push_back({rows, times, read_counted(reader)});
    }
  }
  return true;
}

TimeSpan StoredSummary::span_of(const Slice& slice, size_t key) const {
  TimeSpan span;
  for (size_t entry = slice.first_entry; entry < slice.end_entry; ++entry) {
    span.widen(entries_[entry].times[key]);
  }
  return span;
}

bool StoredSummary::read_tallies(size_t measure) {
  if (tallies_[measure].size() == entries_.size()) {
    return true;
  }
  const std::optional<Bytes> section =
      read(section_ends_.at<uint32>(measure), section_ends_.at<uint32>(measure + 1));
  if (!section) {
    return false;
  }
  auto& tallies = *create<Vector<Bytes>>(arena(), entries_.size(), arena());
  Reader reader(*section);
  std::generate(tallies.begin(), tallies.end(), [&] { return read_counted(reader); });
  tallies_[measure] = tallies;
  return true;
}

}  // namespace sketch::pg

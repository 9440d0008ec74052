#include "core/base/sorting.h"
#include "pg/index/summary.h"
#include "pg/scan/time_zone.h"

namespace sketch::pg {
namespace {

void write_counted(Writer& writer, Bytes bytes) {
  writer.varint(bytes.size());
  writer.bytes(bytes);
}

}  // namespace

void write_buckets(Writer& writer, const IndexDefinition& definition, int64 grain,
                   std::span<const TimeSpan> times) {
  for (size_t i = 0; i < times.size(); ++i) {
    writer.byte(times[i].is_null() ? 0 : 1);
    writer.fixed(Buckets(definition.times[i].base_type, grain).start_of(times[i].earliest));
  }
}

SummaryWriter::SummaryWriter(Arena* arena, const IndexDefinition& definition, int64 grain)
    : definition_(definition),
      grain_(grain),
      drafts_(arena),
      pool_(arena),
      piece_starts_(1, 0, arena),
      runs_(arena) {}

template <class Write>
void SummaryWriter::add_piece(Write write) {
  Writer writer(call_arena());
  write(writer);
  append(pool_, writer.written());
  piece_starts_.push_back(pool_.size());
}

Bytes SummaryWriter::piece(const Draft& draft, size_t which) const {
  const size_t* start = &piece_starts_[draft.first_piece + which];
  return Bytes(pool_).subspan(start[0], start[1] - start[0]);
}

void SummaryWriter::add(const Entry& entry, std::span<Tally* const> tallies,
                        std::span<const PageRun> pages) {
  drafts_.push_back({piece_starts_.size() - 1, runs_.size(), pages.size()});
  runs_.insert(runs_.end(), pages.begin(), pages.end());
  add_piece([&](Writer& writer) { write_buckets(writer, definition_, grain_, entry.times); });
  add_piece([&](Writer& writer) {
    writer.varint(entry.rows);
    // The difference wraps round for a NULL, and so gives the same span back.
    for (const TimeSpan span : entry.times) {
      writer.fixed(span.earliest);
      writer.varint(static_cast<uint64>(span.latest) - span.earliest);
    }
    write_counted(writer, entry.keys);
  });
  for (Tally* tally : tallies) {
    add_piece([&](Writer& writer) { tally->write(writer); });
  }
  note_times(entry);
}

void SummaryWriter::note_times(const Entry& entry) {
  double widest = 0;
  for (size_t i = 0; i < entry.times.size(); ++i) {
    const TimeSpan span = entry.times[i];
    const Oid type = definition_.times[i].base_type;
    const int64 farthest = type == DATEOID ? kFarthestDays : kFarthestTime;
    if (!span.is_null() && span.earliest >= -farthest && span.latest <= farthest) {
      widest = std::max(widest, static_cast<double>(span.latest - span.earliest) /
                                    Buckets(type, grain_).length());
      reach_.widen(i == 0 ? span : TimeSpan());
    }
  }
  rows_ += entry.rows;
  spanned_rows_ += entry.rows * std::min(widest, 1.0);
}

// Each run is the distance from the end of the one before, and a length.
void SummaryWriter::write_pages(Writer& writer, std::span<const Draft> slice) const {
  Vector<PageRun> runs(arena());
  for (const Draft& draft : slice) {
    const auto own = std::span(runs_).subspan(draft.first_run, draft.runs);
    runs.insert(runs.end(), own.begin(), own.end());
  }
  join_runs(runs);
  Writer coded(arena());
  uint64 end = 0;
  for (const PageRun run : runs) {
    coded.varint(run.first - std::exchange(end, run.end));
    coded.varint(run.size());
  }
  write_counted(writer, coded.written());
}

void SummaryWriter::write_slices(Writer& writer) const {
  for (auto first = drafts_.begin(), end = first; first != drafts_.end(); first = end) {
    end = std::find_if(first, drafts_.end(), [&](const Draft& each) {
      return text_of(piece(each, 0)) != text_of(piece(*first, 0));
    });
    write_pages(writer, {first, end});
    writer.varint(end - first);
    std::for_each(first, end, [&](const Draft& each) { writer.bytes(piece(each, 1)); });
  }
}

Vector<uint8_t> SummaryWriter::finish() {
  sort(drafts_, [&](const Draft& a, const Draft& b) {
    return std::pair(text_of(piece(a, 0)), a.first_piece) <
           std::pair(text_of(piece(b, 0)), b.first_piece);
  });
  Vector<uint32> ends(1 + definition_.measures.size(), 0, arena());
  Writer writer(arena());
  writer.bytes(bytes_of(ends.data(), ends.size()));
  write_slices(writer);
  ends[0] = writer.written().size();
  for (size_t section = 1; section < ends.size(); ++section) {
    for (const Draft& draft : drafts_) {
      write_counted(writer, piece(draft, 1 + section));
    }
    ends[section] = writer.written().size();
  }
  Vector<uint8_t> bytes = std::move(writer).take();
  copy_bytes(bytes_of(ends.data(), ends.size()), bytes.data());
  return bytes;
}

}  // namespace sketch::pg

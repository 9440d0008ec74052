#include "pg/index/summary_writer.h"
#include "core/base/sorting.h"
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
      piece_starts_(1, 0, arena) {}

template <class Write>
void SummaryWriter::add_piece(Write write) {
  Writer writer(call_arena());
  write(writer);
  append(pool_, writer.written());
  piece_starts_.push_back(pool_.size());
}

Bytes SummaryWriter::piece(Draft draft, size_t which) const {
  const size_t* start = &piece_starts_[draft + which];
  return Bytes(pool_).subspan(start[0], start[1] - start[0]);
}

void SummaryWriter::add(const Entry& entry, std::span<Tally* const> tallies,
                        std::span<const PageRun> pages) {
  drafts_.push_back(piece_starts_.size() - 1);
  add_piece([&](Writer& writer) { write_buckets(writer, definition_, grain_, entry.times); });
  add_piece([&](Writer& writer) { write_runs(writer, pages); });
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
    if (!span.is_null() && !is_far(type, span.earliest, span.latest)) {
      widest = std::max(widest, static_cast<double>(span.latest - span.earliest) /
                                    Buckets(type, grain_).length());
      reach_.widen(i == 0 ? span : TimeSpan());
    }
  }
  rows_ += entry.rows;
  spanned_rows_ += entry.rows * std::min(widest, 1.0);
}

void SummaryWriter::write_pages(Writer& writer, std::span<const Draft> slice) const {
  Vector<PageRun> runs(arena());
  size_t joined = 0;
  for (const Draft draft : slice) {
    read_runs(piece(draft, kPages), runs);
    // The entries mostly share their pages, so joining on the way keeps the list short.
    if (runs.size() > 2 * joined || draft == slice.back()) {
      join_runs(runs);
      joined = runs.size();
    }
  }
  Writer coded(arena());
  write_runs(coded, runs);
  write_counted(writer, coded.written());
}

void SummaryWriter::write_slices(Writer& writer) const {
  for (auto first = drafts_.begin(), end = first; first != drafts_.end(); first = end) {
    end = std::find_if(first, drafts_.end(), [&](Draft each) {
      return text_of(piece(each, kBuckets)) != text_of(piece(*first, kBuckets));
    });
    write_pages(writer, {first, end});
    writer.varint(end - first);
    std::for_each(first, end, [&](Draft each) { writer.bytes(piece(each, kOutline)); });
  }
}

Vector<uint8_t> SummaryWriter::finish() {
  sort(drafts_, [&](Draft a, Draft b) {
    return std::pair(text_of(piece(a, kBuckets)), a) < std::pair(text_of(piece(b, kBuckets)), b);
  });
  Vector<uint32> ends(1 + definition_.measures.size(), 0, arena());
  Writer writer(arena());
  writer.bytes(bytes_of(ends.data(), ends.size()));
  write_slices(writer);
  ends[0] = writer.written().size();
  for (size_t section = 1; section < ends.size(); ++section) {
    for (const Draft draft : drafts_) {
      write_counted(writer, piece(draft, kFirstTally + section - 1));
    }
    ends[section] = writer.written().size();
  }
  Vector<uint8_t> bytes = std::move(writer).take();
  copy_bytes(bytes_of(ends.data(), ends.size()), bytes.data());
  return bytes;
}

}  // namespace sketch::pg

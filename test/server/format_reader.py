"""A reader of stored sketches that follows docs/format.md, and shares nothing with src/."""

import itertools
import math
import struct
import uuid
from fractions import Fraction

from xxhash import xxh3_64_intdigest as xxh3

WORD = 2**64
NUMBER, TEXT, UUID, PADDED, MIXED = 1, 3, 7, 18, 19


def scale(x, n):
    return x * n // WORD


def draws(key):
    x = (key + 0x9E3779B97F4A7C15) % WORD
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9 % WORD
    x = (x ^ x >> 27) * 0x94D049BB133111EB % WORD
    x ^= x >> 31
    while True:
        yield x
        x = x * 0xD1342543DE82EF95 % WORD


def canonical_number(decimal):
    if decimal.lstrip("-").isdigit() and -WORD // 2 <= int(decimal) < WORD // 2:
        return struct.pack("<q", int(decimal))
    return b"\xff" * 8 + decimal.encode()


class Stream:
    def __init__(self, data):
        self.data, self.offset = data, 0

    def field(self, width):
        assert self.offset + width <= 8 * len(self.data)
        covering = self.data[self.offset // 8 : (self.offset + width + 7) // 8]
        value = int.from_bytes(covering, "little") >> self.offset % 8
        self.offset += width
        return value % 2**width

    def at_end(self):
        return self.offset == 8 * len(self.data)

    def fields(self, widths):
        values = [self.field(width) for width in widths]
        assert self.field(-self.offset % 8) == 0
        return values

    def bytes(self, count):
        return bytes(self.fields([8] * count))

    def real(self):
        return struct.unpack("<d", self.bytes(8))[0]

    def varint(self):
        byte = self.field(8)
        return byte if byte < 128 else byte - 128 + 128 * self.varint()

    def unary(self, n):
        counts = [next(i for i in itertools.count() if self.field(1)) for _ in range(n)]
        self.fields([])
        return counts

    def rice(self, n, span):
        w = max((123 * (span - n // 2) // (128 * n)).bit_length() - 1, 0)
        lows = [self.field(w) for _ in range(n)]
        return [high << w | low for low, high in zip(lows, self.unary(n), strict=True)]

    def packed(self, n):
        blocks = math.ceil(n / 32)
        directory = self.fields([32] * ((blocks - 1) // 64))
        widths = self.bytes(blocks)
        assert directory == [sum(widths[:end]) for end in range(64, blocks, 64)]
        return self.fields(widths[i // 32] for i in range(n))

    def keys(self, bits):
        n = self.varint()
        if n == 0:
            return []
        b = min((n - 1).bit_length(), bits)
        directory = self.fields([32] * (math.ceil(2**b / 256) - 1))
        ones = [i for i, bit in enumerate(self.fields([1] * (n + 2**b))) if bit]
        buckets = [place - earlier for earlier, place in enumerate(ones)]
        assert directory == [sum(each < end for each in buckets) for end in range(256, 2**b, 256)]
        lows = self.fields([bits - b] * n)
        return [bucket << bits - b | low for bucket, low in zip(buckets, lows, strict=True)]

    def counted(self, bits):
        keys = self.keys(bits)
        return {key: count + 1 for key, count in zip(keys, self.packed(len(keys)), strict=True)}

    def labels(self, family):
        """Each item's label, by its hash."""
        n = self.varint()
        texts = [b""]
        for shared, own in zip(self.packed(n), self.packed(n), strict=True):
            texts.append(texts[-1][:shared] + self.bytes(own))
        labels = [text.decode() for text in texts[1:]]
        canonical = {NUMBER: canonical_number} | dict.fromkeys([TEXT, PADDED, MIXED], str.encode)
        canonical = canonical.get(family)
        hashes = [xxh3(canonical(each)) for each in labels] if canonical else self.fields([64] * n)
        return dict(zip(hashes, labels, strict=True))


class Hll:
    p = None
    form = 0
    cells = ()

    def read_parameters(self, stream):
        p, self.scheme = stream.field(5), stream.field(3)
        self.p = p or (14 if self.scheme == 2 else 12)

    def read_body(self, stream):
        self.form = stream.varint()
        if self.form == 0:
            n = stream.varint()
            rows = itertools.accumulate(stream.rice(n, 2**26))
            self.cells = list(zip(rows, stream.unary(n), strict=True))
            return
        self.ceiling = stream.varint() if self.form == 2 else 0
        m = 2**self.p
        full, columns = stream.varint(), stream.varint()
        self.ones = [m] * full
        for _ in range(full, columns):
            self.ones.append(stream.varint())
            if 0 < 10 * min(self.ones[-1], m - self.ones[-1]) <= 3 * m:
                stream.varint()
        self.cells = [(row, j) for j, c in enumerate(self.ones) for row in self.column(stream, c)]

    def column(self, stream, ones):
        m = 2**self.p
        r = min(ones, m - ones)
        if 10 * r > 3 * m:
            return [row for row, bit in enumerate(stream.fields([1] * m)) if bit]
        gaps = stream.rice(r, m) if r else []
        listed = {end - 1 for end in itertools.accumulate(gap + 1 for gap in gaps)}
        return set(range(m)) - listed if r < ones else listed

    def registers(self):
        if self.p is None:
            return []
        size = 26 if self.form == 0 else self.p
        registers = [0] * 2**self.p
        for row, column in self.cells:
            rest, row = divmod((row + 2 ** (size + column)) % WORD, 2**self.p)
            rest = 2**column if self.scheme == 1 else rest
            registers[row] = max(registers[row], (rest & -rest).bit_length())
        return registers

    def estimate(self):
        if self.form == 0:
            n = len(self.cells)
            return round(n + n * (n - 1) / (6 * 2**26))
        m = 2**self.p
        columns = (self.ceiling or 65) - self.p
        c = self.ones + [0] * 65
        w = [2 ** -min(j + 1, columns - 1) for j in range(columns)]
        s = [c[j] - (c[j + 1] if self.form == 2 else 0) for j in range(columns)]
        right = max(sum((m - c[j]) * w[j] for j in range(columns)), 2**-columns)
        low, high = 1e-9, 1e21
        for _ in range(100):
            x = math.sqrt(low * high)
            left = sum(s[j] * w[j] / math.expm1(min(x * w[j], 700)) for j in range(columns))
            low, high = (x, high) if left > right else (low, x)
        return round(max(x * m / (1 + (1.01 if self.form == 2 else 0.308) / m), sum(s)))


class Bloom:
    capacity = None

    def read_parameters(self, stream):
        self.capacity, _, self.f = stream.varint() or None, stream.real(), stream.varint()
        if self.capacity:
            self.k, self.blocks, words = (stream.varint() for _ in range(3))
            self.block_bits = 64 * words

    def read_body(self, stream):
        self.form = stream.varint()
        if self.form == 0:
            self.listed = stream.keys(self.f)
        else:
            self.bits = stream.fields([self.block_bits] * self.blocks)

    def probe(self, item_hash):
        fingerprint = item_hash >> 64 - self.f
        if self.form == 0:
            return fingerprint in self.listed
        first, *others = itertools.islice(draws(fingerprint), 1 + self.k)
        block = self.bits[scale(first, self.blocks)]
        return all(block >> scale(draw, self.block_bits) & 1 for draw in others)


class Cuckoo:
    copies = 0

    def read_parameters(self, stream):
        self.capacity, _, self.f = stream.varint(), stream.real(), stream.varint()
        self.b = stream.varint() if self.capacity else None

    def read_body(self, stream):
        form, n, self.copies = (stream.varint() for _ in range(3))
        if not self.capacity:
            keys, repeats = stream.keys(self.f), stream.counted(n.bit_length())
            self.listed = {key: 1 + repeats.get(index, 0) for index, key in enumerate(keys)}
            return
        self.listed = stream.counted((self.b - 1).bit_length() + self.f)
        self.repeats = stream.counted((4 * self.b - 1).bit_length()) if form else {}
        self.slots = stream.fields([self.f] * 4 * self.b) if form else []

    def probe(self, item_hash):
        if not self.capacity:
            return self.listed.get(item_hash >> 64 - self.f, 0)
        fingerprint = 1 + scale(item_hash * self.b % WORD, 2**self.f - 1)
        first = scale(item_hash, self.b)
        second = (scale(next(draws(fingerprint)), self.b) - first) % self.b
        for slot in (4 * bucket + i for bucket in (first, second) for i in range(4)):
            if self.slots and self.slots[slot] == fingerprint:
                return 1 + self.repeats.get(slot, 0)
        return self.listed.get(min(first, second) << self.f | fingerprint, 0)


class Weighted:
    unit = 1
    total = k = 0

    def read_total(self, stream):
        f, self.total = stream.varint(), stream.varint()
        self.unit = Fraction(stream.real() if self.version > 1 else 1) / 2**f

    def whole(self, units):
        return math.floor(units * self.unit + Fraction(1, 2))


class Cms(Weighted):
    def read_parameters(self, stream):
        stream.bytes(16)
        self.k, self.width, self.depth = stream.varint(), 2 ** stream.varint(), stream.varint()

    def read_body(self, stream):
        self.form = stream.varint()
        self.read_total(stream)
        self.counts = stream.packed(self.width * self.depth) if self.form else stream.counted(63)
        self.labels = stream.labels(self.family) if self.k else {}

    def probe(self, item_hash):
        if self.form == 0:
            return self.whole(self.counts.get(item_hash >> 1, 0))
        rows = enumerate(itertools.islice(draws(item_hash >> 1), self.depth))
        return self.whole(min(self.counts[i * self.width + scale(x, self.width)] for i, x in rows))

    def top(self):
        counted = [[label, self.probe(item_hash)] for item_hash, label in self.labels.items()]
        return sorted(counted, key=lambda each: -each[1])[: self.k]


class Topk(Weighted):
    def __init__(self):
        self.entries = {}

    def read_parameters(self, stream):
        self.k, _ = stream.varint(), stream.varint()

    def read_body(self, stream):
        if self.version == 3:
            self.version = stream.varint()
        self.read_total(stream)
        self.rounding = stream.varint() if self.version > 1 else 0
        self.floor = stream.varint()
        labels = stream.labels(self.family)
        counts = zip(stream.packed(len(labels)), stream.packed(len(labels)), strict=True)
        for (item_hash, label), (observed, taken) in zip(labels.items(), counts, strict=True):
            upper = min(observed + self.floor - taken, self.total)
            self.entries[item_hash] = (label, observed, upper)

    def probe(self, item_hash):
        return self.whole(self.entries[item_hash][2] if item_hash in self.entries else self.floor)

    def top(self):
        ranked = sorted(self.entries.values(), key=lambda each: (-each[1], -each[2]))[: self.k]
        return [[label, self.whole(lower), self.whole(upper)] for label, lower, upper in ranked]


class Quantiles:
    total = 0

    def read_parameters(self, stream):
        stream.varint()

    @staticmethod
    def key(value):
        (size,) = struct.unpack("<Q", struct.pack("<d", abs(value)))
        return 2**63 + (size if value > 0 else -size)

    @staticmethod
    def value(key):
        return math.copysign(
            struct.unpack("<d", struct.pack("<Q", abs(key - 2**63)))[0], key - 2**63
        )

    def read_body(self, stream):
        self.total, flags = stream.varint(), stream.varint()
        specials = [stream.varint() if flags >> i & 1 else 0 for i in range(4)]
        # Each is a value with the rows that are known to have it.
        self.known = list(zip([-math.inf, 0, math.inf], specials, strict=False))
        # Each is the least and greatest that a bucket's other rows can be, and their count.
        self.loose = []
        if flags & 16:
            self.read_buckets(stream, is_whole=not flags & 32)

    def read_buckets(self, stream, is_whole):
        least, greatest = self.key(stream.real()), self.key(stream.real())
        s, z = stream.varint(), stream.varint()
        buckets = stream.counted(((greatest >> s) - (least >> s) >> z).bit_length())
        known = self.read_repeats(stream, self.value(least), self.value(greatest))
        self.known += known.items()
        for stored, count in buckets.items():
            low = (least >> s) + (stored << z) << s
            low, high = map(self.value, (max(low, least), min(low + 2**s - 1, greatest)))
            loose = count - sum(rows for value, rows in known.items() if low <= value <= high)
            self.loose.append(
                (*((math.ceil(low), math.floor(high)) if is_whole else (low, high)), loose)
            )

    def read_repeats(self, stream, least, greatest):
        if self.version == 1:
            return {least: 1, greatest: 1}
        stream.varint()
        known = {least: stream.varint(), greatest: stream.varint()}
        if n := stream.varint():
            first = stream.varint()
            codes = itertools.accumulate((gap + 1 for gap in stream.packed(n - 1)), initial=first)
            for code, count in zip(list(codes), stream.packed(n), strict=True):
                value = round_number(code)
                known[value] = max(known.get(value, 0), count + 1)
        return known

    def bounds(self, fraction):
        place = max(math.ceil(fraction * self.total), 1)

        def value_with_loose_at(end):
            values = sorted(self.known + [(each[end], each[2]) for each in self.loose])
            ends = itertools.accumulate(count for _, count in values)
            return next(v for (v, _), last in zip(values, ends, strict=True) if last >= place)

        return [value_with_loose_at(0), value_with_loose_at(1)]


def round_number(code):
    (series, decade), slot = divmod(code // 904, 42), code % 904
    if slot < 900:
        size = float(f"{100 + slot}e{decade - 20}")
    else:
        powers = (2.0**p for p in range(-59, 76) if p % 4 == slot - 900)
        size = next(each for each in powers if each >= float(f"100e{decade - 20}"))
    if series & 2:
        (size,) = struct.unpack("<f", struct.pack("<f", size))
    return -size if series & 1 else size


class Sample:
    threshold = 0
    items = ()

    def read_parameters(self, stream):
        self.k = stream.varint()

    def read_body(self, stream):
        self.threshold, n = stream.varint(), stream.varint()
        weights = stream.packed(n)
        hashes, kept = (self.read_integers if stream.varint() else self.read_strings)(stream, n)
        hashes = hashes or [xxh3(each) for each in kept]
        assert hashes == sorted(hashes)
        assert not self.threshold or (hashes[-1] < self.threshold and n == self.k)
        self.items = [[self.label(each), w] for each, w in zip(kept, weights, strict=True)]

    @staticmethod
    def read_integers(stream, n):
        least, width = stream.varint(), stream.varint()
        return [], [struct.pack("<Q", (least + each) % WORD) for each in stream.fields([width] * n)]

    def read_strings(self, stream, n):
        prefix, suffix = (stream.bytes(stream.varint()) for _ in range(2))
        shortest, extras = stream.varint(), stream.packed(n)
        is_canonical = self.family in (NUMBER, TEXT, UUID, PADDED, MIXED)
        hashes = [] if is_canonical else stream.fields([64] * n)
        return hashes, [prefix + stream.bytes(shortest + extra) + suffix for extra in extras]

    def label(self, kept):
        if self.family == NUMBER:
            return str(*struct.unpack("<q", kept)) if len(kept) == 8 else kept[8:].decode()
        return str(uuid.UUID(bytes=kept)) if self.family == UUID else kept.decode()

    def count(self, at_least):
        stands_for = WORD / float(self.threshold or WORD)
        return stands_for * sum(weight >= at_least for _, weight in self.items)


def read(data):
    stream = Stream(data)
    kinds = {"H": Hll, "B": Bloom, "C": Cuckoo, "M": Cms, "T": Topk, "Q": Quantiles, "S": Sample}
    sketch = kinds[stream.bytes(1).decode()]()
    sketch.version = stream.field(8)
    assert sketch.version in (1, 2, 3)
    sketch.family = 0
    if not stream.at_end():
        sketch.family = stream.varint()
        sketch.read_parameters(stream)
    if sketch.family:
        sketch.read_body(stream)
    assert stream.at_end()
    return sketch


def unlimited_bits(r):
    return (math.ceil(2**31 / (int(1 / r).bit_length() + 1) / r) - 1).bit_length()


def bloom_layout(n, r):
    """F, k, the blocks and the words in a block, by the page's sizing formulas."""
    f = (math.ceil(n / r) - 1).bit_length() + 4
    k = math.floor(-math.log2(0.9 * r) + 0.5)

    def size(x):
        return -k * n / math.log1p(-(x ** (1 / k)))

    aim = (r - n / 2**f) / (1 + 1.662 * k / math.sqrt(size(r)))
    words = math.ceil(max(4096, 4 * k**3) / 64)
    bits = size(aim / math.exp(k**3 / (128 * words)))
    if bits < 2048 * words:
        return [f, k, 1, math.ceil(size(aim) / 64)]
    return [f, k, math.ceil(bits / (64 * words)), words]


def cuckoo_layout(n, r):
    b = math.ceil(n / 3.74)
    return [next(f for f in itertools.count(1) if 2 * n / b / (2**f - 1) <= r), b]

#include "support/line_reader.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "support/limits.h"
#include "support/stray_characters.h"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace irnav {
namespace {

// Many callers want only a few lines, so reads start small.
constexpr size_t kFirstChunk = size_t{32} << 10;
constexpr size_t kChunk = size_t{128} << 10;
constexpr size_t kBlock = 64;

// Each of these writes the positions of the newlines in text[from, to) to `out`, and returns where it
// stopped. In passing they set `suspect` if they see a byte with which a colour code, an HTML entity or a
// no-break space starts, which costs far less than a pass of its own.

constexpr char kEscape = '\x1B';
constexpr char kAmpersand = '&';
constexpr char kLatinLead = '\xC2';

uint32_t* findNewlinesPortably(const char* text, size_t from, size_t to, uint32_t* out, bool& suspect) {
  for (const char start : {kEscape, kAmpersand, kLatinLead})
    suspect = suspect || std::memchr(text + from, start, to - from) != nullptr;
  while (const void* found = std::memchr(text + from, '\n', to - from)) {
    from = static_cast<const char*>(found) - text;
    *out++ = static_cast<uint32_t>(from++);
  }
  return out;
}

// Most blocks hold no newline or one. Storing the first unconditionally avoids a branch that cannot be
// predicted.
[[gnu::always_inline]] inline uint32_t* storeBits(uint64_t bits, size_t base, uint32_t* out) {
  *out = static_cast<uint32_t>(base + std::countr_zero(bits));
  out += bits != 0 ? 1 : 0;
  for (bits &= bits - 1; bits != 0; bits &= bits - 1)
    *out++ = static_cast<uint32_t>(base + std::countr_zero(bits));
  return out;
}

#ifdef __x86_64__
// Each suspect stands at the index of its low four bits, so one shuffle and one comparison find all three.
[[gnu::always_inline]] inline __m128i suspectsByLowBits() {
  return _mm_setr_epi8(1, 0, kLatinLead, 0, 0, 0, kAmpersand, 0, 0, 0, 0, kEscape, 0, 0, 0, 0);
}

[[gnu::target("avx2,bmi")]] uint32_t* findNewlinesAvx2(const char* text, size_t from, size_t to,
                                                       uint32_t* out, bool& suspect) {
  const __m256i newline = _mm256_set1_epi8('\n');
  const __m256i starts = _mm256_broadcastsi128_si256(suspectsByLowBits());
  const __m256i lowBits = _mm256_set1_epi8(0x0F);
  __m256i seen = _mm256_setzero_si256();
  for (; from + kBlock <= to; from += kBlock) {
    const auto* block = reinterpret_cast<const __m256i*>(text + from);
    const auto low =
        static_cast<uint32_t>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(block), newline)));
    const auto high = static_cast<uint32_t>(
        _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(block + 1), newline)));
    out = storeBits(low | (uint64_t{high} << 32), from, out);
    for (const __m256i* half = block; half < block + 2; ++half) {
      const __m256i bytes = _mm256_loadu_si256(half);
      const __m256i expected = _mm256_shuffle_epi8(starts, _mm256_and_si256(bytes, lowBits));
      seen = _mm256_or_si256(seen, _mm256_cmpeq_epi8(bytes, expected));
    }
  }
  suspect = _mm256_movemask_epi8(seen) != 0;
  return findNewlinesPortably(text, from, to, out, suspect);
}

[[gnu::target("avx512bw,bmi")]] uint32_t* findNewlinesAvx512(const char* text, size_t from, size_t to,
                                                             uint32_t* out, bool& suspect) {
  const __m512i newline = _mm512_set1_epi8('\n');
  const __m512i starts = _mm512_maskz_broadcast_i32x4(0xFFFF, suspectsByLowBits());
  const __m512i lowBits = _mm512_set1_epi8(0x0F);
  __m512i nearest = _mm512_set1_epi8(-1);  // It has a zero once a suspect is seen.
  for (; from + kBlock <= to; from += kBlock) {
    const __m512i bytes = _mm512_loadu_si512(text + from);
    out = storeBits(_mm512_cmpeq_epi8_mask(bytes, newline), from, out);
    const __m512i expected = _mm512_shuffle_epi8(starts, _mm512_and_si512(bytes, lowBits));
    nearest = _mm512_min_epu8(nearest, _mm512_xor_si512(bytes, expected));
  }
  suspect = _mm512_testn_epi8_mask(nearest, nearest) != 0;
  return findNewlinesPortably(text, from, to, out, suspect);
}
#elif defined(__aarch64__)
// NEON cannot gather one bit from each byte. So each match keeps its own bit of a byte, and three rounds of
// adding neighbours pack a block into 64 bits.
uint32_t* findNewlinesNeon(const char* text, size_t from, size_t to, uint32_t* out, bool& suspect) {
  const uint8x16_t newline = vdupq_n_u8('\n');
  const uint8x16_t ownBit = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
  uint8x16_t seen = vdupq_n_u8(0);
  const auto matches = [&](size_t at) {
    const uint8x16_t bytes = vld1q_u8(reinterpret_cast<const uint8_t*>(text + at));
    const auto are = [&](char start) { return vceqq_u8(bytes, vdupq_n_u8(static_cast<uint8_t>(start))); };
    seen = vorrq_u8(vorrq_u8(seen, are(kEscape)), vorrq_u8(are(kAmpersand), are(kLatinLead)));
    return vandq_u8(vceqq_u8(bytes, newline), ownBit);
  };
  for (; from + kBlock <= to; from += kBlock) {
    const uint8x16_t quarters = vpaddq_u8(vpaddq_u8(matches(from), matches(from + 16)),
                                          vpaddq_u8(matches(from + 32), matches(from + 48)));
    out = storeBits(vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(quarters, quarters)), 0), from, out);
  }
  suspect = vmaxvq_u8(seen) != 0;
  return findNewlinesPortably(text, from, to, out, suspect);
}
#endif

uint32_t* findNewlines(const char* text, size_t from, size_t to, uint32_t* out, bool& suspect) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512bw")) return findNewlinesAvx512(text, from, to, out, suspect);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
    return findNewlinesAvx2(text, from, to, out, suspect);
#elif defined(__aarch64__)
  return findNewlinesNeon(text, from, to, out, suspect);
#endif
  return findNewlinesPortably(text, from, to, out, suspect);
}

}  // namespace

LineReader::LineReader(Source source, const Task& task, ChunkListener onChunk)
    : source_(std::move(source)),
      task_(task),
      onChunk_(std::move(onChunk)),
      // NOLINTNEXTLINE(modernize-avoid-c-arrays)
      ends_(std::make_unique_for_overwrite<uint32_t[]>(std::min<uint64_t>(kChunk, source_.size()) + 1)) {}

bool LineReader::refill() {
  text_.remove_prefix(tooLong_ ? text_.size() : std::min(start_, text_.size()));
  bufferOffset_ = readOffset_ - text_.size();
  start_ = nextEnd_ = endCount_ = 0;
  tooLong_ = false;

  while (endCount_ == 0 && readOffset_ < source_.size() && text_.size() <= limits::kLineBytes) {
    task_.checkpoint();
    const size_t kept = text_.size();
    const std::string_view chunk =
        buffer_.refill(source_, readOffset_, std::clamp<uint64_t>(readOffset_, kFirstChunk, kChunk), kept);
    text_ = buffer_.text();
    readOffset_ += chunk.size();
    if (onChunk_) onChunk_(chunk);
    bool suspect = false;
    endCount_ = findNewlines(text_.data(), kept, text_.size(), ends_.get(), suspect) - ends_.get();
    if (suspect && source_.isWatched() && mayHoldStrayCharacters(chunk)) throw MetStrayCharacters();
  }
  if (endCount_ > 0) return true;
  if (text_.empty()) return false;
  if (text_.size() > limits::kLineBytes) skipRestOfLine();
  ends_[endCount_++] = static_cast<uint32_t>(text_.size());
  return true;
}

void LineReader::skipRestOfLine() {
  constexpr size_t kKeptStart = size_t{64} << 10;
  tooLong_ = true;
  text_ = text_.substr(0, kKeptStart);
  for (ReadBuffer rest; readOffset_ < source_.size();) {
    task_.checkpoint();
    const std::string_view chunk = rest.refill(source_, readOffset_, kChunk);
    const size_t end = chunk.find('\n');
    const size_t skipped = end == std::string_view::npos ? chunk.size() : end + 1;
    if (onChunk_) onChunk_(chunk.substr(0, skipped));
    readOffset_ += skipped;
    if (end != std::string_view::npos) return;
  }
}

}  // namespace irnav

// One pass of radix.defg, which defines the macros. A group of one work-item, which a CPU has,
// walks through its chunk. Any other GROUP is a power of two from 32 to DIGITS. Its chunk is one
// tile, which it sorts in local memory, so that keys with one digit leave together.
#include "digits.cl"

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
// A call takes private arrays out of registers, and PoCL 3.1 miscompiles one with local arrays.
#define INLINED static inline __attribute__((always_inline))
#define TILE (GROUP * STRIP)
#define RAKE (GROUP < 16 ? GROUP : 16)
// A *team* of 32 work-items ranks a stretch of the tile, 32 keys at a time.
#define TEAMS ((GROUP + 31) / 32)
#define OWN_DIGITS (GROUP > 1 ? DIGITS / GROUP : 1)

// The chunk's keys with each digit. `counts` is ( chunks, DIGITS ).
KERNEL count(global const Key* typed_keys, global uint* counts, ulong n, ulong chunk, int shift) {
  local uint totals[DIGITS];
  const uint item = get_local_id(0);
  const ulong begin = get_group_id(0) * chunk;
  const uint length = min(chunk, n - begin);
  global const KeyBits* const keys = (global const KeyBits*)typed_keys + begin;

  for (uint digit = item; digit < DIGITS; digit += GROUP) totals[digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (GROUP == 1) {
    for (uint at = 0; at < length; ++at) ++totals[digit_of(keys[at], shift)];
  } else {
    KeyBits strip[STRIP];
#pragma unroll
    for (int e = 0; e < STRIP; ++e) strip[e] = keys[min(item + e * GROUP, length - 1)];
#pragma unroll
    for (int e = 0; e < STRIP; ++e) {
      if (item + e * GROUP < length) atomic_inc(&totals[digit_of(strip[e], shift)]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint digit = item; digit < DIGITS; digit += GROUP)
    counts[digit * get_num_groups(0) + get_group_id(0)] = totals[digit];
}

// The sum of the earlier work-items' numbers. `rows` has a gap after each RAKE numbers, which takes
// their sum.
INLINED uint scan_group(uint number, local uint (*rows)[RAKE + 1]) {
  const uint item = get_local_id(0);
  rows[item / RAKE][item % RAKE] = number;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < GROUP / RAKE) {
    uint sum = 0;
    for (int at = 0; at < RAKE; ++at) {
      const uint next = rows[item][at];
      rows[item][at] = sum;
      sum += next;
    }
    rows[item][RAKE] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = rows[item / RAKE][item % RAKE];
  for (uint row = 0; row < GROUP / RAKE; ++row) sum += row < item / RAKE ? rows[row][RAKE] : 0;
  return sum;
}

// How many of the team's earlier keys have this digit. `tallies` counts them. `masks` has zeros
// before and after, and in between it shows which members of the team have each digit.
INLINED uint rank_in_team(uint digit, local uint* tallies, local uint* masks) {
  const uint own_bit = 1u << get_local_id(0) % 32;
  atomic_or(&masks[digit], own_bit);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint peers = masks[digit];
  const uint earlier = tallies[digit];
  const uint ahead = popcount(peers & (own_bit - 1));
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ahead == 0) {
    masks[digit] = 0;
    tallies[digit] = earlier + popcount(peers);
  }
  return earlier + ahead;
}

// Turns each tally into the place of its first key in the sorted tile. Takes the place of each
// digit's first key from its offset.
INLINED void place_digits(local uint (*tallies)[DIGITS], local uint* offsets,
                          local uint (*rows)[RAKE + 1]) {
  const uint first = get_local_id(0) * OWN_DIGITS;
  uint place = 0;
  for (uint digit = first; digit < first + OWN_DIGITS; ++digit) {
    for (int team = 0; team < TEAMS; ++team) place += tallies[team][digit];
  }
  place = scan_group(place, rows);
  for (uint digit = first; digit < first + OWN_DIGITS; ++digit) {
    offsets[digit] -= place;
    for (int team = 0; team < TEAMS; ++team) {
      const uint tally = tallies[team][digit];
      tallies[team][digit] = place;
      place += tally;
    }
  }
}

// Moves the chunk's keys and values. `starts` says where its first key with each digit goes.
KERNEL scatter(global const Key* typed_keys, global const Value* typed_values,
               global const uint* starts, global Key* typed_moved_keys,
               global Value* typed_moved_values, ulong n, ulong chunk, int shift) {
  local uint offsets[DIGITS];  // From a key's place in the sorted tile to its place in the result.
  local uint tallies[TEAMS][DIGITS];
  local union {
    uint masks[2][TEAMS][DIGITS];  // One half is cleared while the other is filled.
    KeyBits keys[TILE];
  } tile;
  local ushort origins[HAS_VALUES ? TILE : 1];
  local uint rows[GROUP / RAKE][RAKE + 1];
  const uint item = get_local_id(0);
  const ulong begin = get_group_id(0) * chunk;
  const uint length = min(chunk, n - begin);
  global const KeyBits* restrict const keys = (global const KeyBits*)typed_keys + begin;
  global const ValueBits* restrict const values =
      (global const ValueBits*)typed_values + (HAS_VALUES ? begin : 0);
  global KeyBits* restrict const moved_keys = (global KeyBits*)typed_moved_keys;
  global ValueBits* restrict const moved_values = (global ValueBits*)typed_moved_values;

  for (uint digit = item; digit < DIGITS; digit += GROUP)
    offsets[digit] = starts[digit * get_num_groups(0) + get_group_id(0)];
  if (GROUP == 1) {
    for (uint at = 0; at < length; ++at) {
      const uint to = offsets[digit_of(keys[at], shift)]++;
      moved_keys[to] = keys[at];
      if (HAS_VALUES) moved_values[to] = values[at];
    }
    return;
  }

  const uint team = item / 32;
  const uint first = team * 32 * STRIP + item % 32;
  KeyBits strip[STRIP];
  uint ranks[STRIP];
#pragma unroll
  for (int e = 0; e < STRIP; ++e)
    strip[e] = first + e * 32 < length ? keys[first + e * 32] : LAST_KEY;
  for (uint digit = item % 32; digit < DIGITS; digit += 32)
    tallies[team][digit] = tile.masks[0][team][digit] = tile.masks[1][team][digit] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int e = 0; e < STRIP; ++e)
    ranks[e] = rank_in_team(digit_of(strip[e], shift), tallies[team], tile.masks[e % 2][team]);
  barrier(CLK_LOCAL_MEM_FENCE);
  place_digits(tallies, offsets, rows);
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int e = 0; e < STRIP; ++e) {
    const uint place = tallies[team][digit_of(strip[e], shift)] + ranks[e];
    tile.keys[place] = strip[e];
    if (HAS_VALUES) origins[place] = first + e * 32;
  }
  barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
  for (int e = 0; e < STRIP; ++e) {
    const uint place = item + e * GROUP;
    const KeyBits key = tile.keys[place];
    const uint to = offsets[digit_of(key, shift)] + place;
    if (place < length) moved_keys[to] = key;
    if (HAS_VALUES && place < length) moved_values[to] = values[origins[place]];
  }
}

/* Reads a command word by word. */
#include <stdlib.h>
#include <string.h>

#include "simulator.h"

#define BLANKS " \t"

bool is(const char *a, const char *b) { return strcmp(a, b) == 0; }

const char *remainder_of(struct words *words) {
  const char *text = words->rest + strspn(words->rest, BLANKS);
  words->rest += strlen(words->rest);
  return text;
}

const char *word(struct words *words) {
  char *start = words->rest + strspn(words->rest, BLANKS);
  words->rest = start + strcspn(start, BLANKS);
  if (*words->rest != '\0') *words->rest++ = '\0';
  return start;
}

long long parse(struct words *words, const char *text, int base, long long low, long long high) {
  char *after;
  long long value = strtoll(text, &after, base);
  if (after != text && *after == '\0' && value >= low && value <= high) return value;
  words->valid = false;
  return low;
}

long long number(struct words *words, int base, long long low, long long high) {
  return parse(words, word(words), base, low, high);
}

bool complete(struct words *words) { return words->valid && is(word(words), ""); }

/* Which vNPUs fit on a chip, and the commands that change them. */
#include <stdio.h>
#include <string.h>

#include "simulator.h"

enum { GROUPS_ON_310P = 4, SLOTS_ON_310P = 8 };

static uint32_t first_id(const struct chip *chip) {
  return (uint32_t)(FIRST_VNPU + IDS_PER_CHIP * chip->physical);
}

struct vnpu *find_vnpu(struct chip *chip, uint32_t id) {
  for (int i = 0; i < chip->now.vnpu_count; i++) {
    if (chip->now.vnpus[i].id == id) return &chip->now.vnpus[i];
  }
  return NULL;
}

static int members_of(const struct chip *chip, uint32_t group) {
  int members = 0;
  for (int i = 0; i < chip->now.vnpu_count; i++) members += chip->now.vnpus[i].group == group;
  return members;
}

/* A 310P group has at least two cores. Two one-core vNPUs share one; any other has its own. */
static bool has_spare_core(const struct chip *chip, uint32_t group) {
  for (int i = 0; i < chip->now.vnpu_count; i++) {
    const struct vnpu *vnpu = &chip->now.vnpus[i];
    if (vnpu->group == group) return vnpu->template->takes[CORES] == 1 && members_of(chip, group) == 1;
  }
  return false;
}

static bool choose_group(const struct chip *chip, struct vnpu *vnpu) {
  uint32_t wanted = vnpu->group;
  vnpu->group = ANY;
  if (chip->family != F310P) return true;
  for (uint32_t group = GROUPS_ON_310P; group-- > 0;) {
    if (wanted != ANY && wanted != group) continue;
    if (members_of(chip, group) == 0) vnpu->group = group;
    if (vnpu->template->takes[CORES] == 1 && has_spare_core(chip, group)) {
      vnpu->group = group;
      break;
    }
  }
  return vnpu->group != ANY;
}

static bool choose_id(struct chip *chip, struct vnpu *vnpu) {
  uint32_t slots = chip->family == F310P ? SLOTS_ON_310P : IDS_PER_CHIP;
  if (vnpu->id == ANY) {
    for (vnpu->id = first_id(chip); find_vnpu(chip, vnpu->id);) vnpu->id++;
  }
  return vnpu->id - first_id(chip) < slots && find_vnpu(chip, vnpu->id) == NULL;
}

static bool within_limits(const struct chip *chip) {
  int taken[RESOURCES] = {0};
  for (int i = 0; i < chip->now.vnpu_count; i++) {
    const struct vnpu *vnpu = &chip->now.vnpus[i];
    for (int kind = 0; kind < RESOURCES; kind++) taken[kind] += vnpu->template->takes[kind];
    taken[CORES] += has_spare_core(chip, vnpu->group);
  }
  for (int kind = 0; kind < RESOURCES; kind++) {
    if (taken[kind] > chip->has[kind]) return false;
  }
  return true;
}

/* Fills in the template and whatever was left to the driver; returns whether the vNPU fits. */
bool plan_vnpu(struct chip *chip, const char *template, struct vnpu *vnpu) {
  vnpu->template = NULL;
  for (int i = 0; i < chip->template_count; i++) {
    if (is(chip->templates[i].name, template)) vnpu->template = &chip->templates[i];
  }
  if (vnpu->template == NULL || chip->now.vnpu_count == MAX_VNPUS) return false;
  if (!choose_id(chip, vnpu) || !choose_group(chip, vnpu)) return false;
  chip->now.vnpus[chip->now.vnpu_count++] = *vnpu;
  bool fits = within_limits(chip);
  chip->now.vnpu_count--;
  return fits;
}

static void add(struct chip *chip, struct vnpu vnpu) {
  chip->now.vnpus[chip->now.vnpu_count++] = vnpu;
  touch_node(vnpu.id);
}

bool create_command(struct chip *chip, struct words *words) {
  struct vnpu vnpu = {.id = (uint32_t)number(words, 10, 0, INT_MAX)};
  const char *template = word(words), *group = word(words);
  vnpu.group = is(group, "") ? ANY : (uint32_t)parse(words, group, 10, -1, INT_MAX);
  if (!complete(words) || !plan_vnpu(chip, template, &vnpu)) return false;
  add(chip, vnpu);
  return true;
}

bool destroy_command(struct chip *chip, struct words *words) {
  struct vnpu *vnpu = find_vnpu(chip, (uint32_t)number(words, 10, 0, INT_MAX));
  if (!complete(words) || vnpu == NULL) return false;
  touch_node(vnpu->id);
  *vnpu = chip->now.vnpus[--chip->now.vnpu_count];
  return true;
}

bool use_command(struct chip *chip, struct words *words, bool used) {
  struct vnpu *vnpu = find_vnpu(chip, (uint32_t)number(words, 10, 0, INT_MAX));
  if (!complete(words) || vnpu == NULL) return false;
  vnpu->used = used;
  return true;
}

/* Ignores the limits, so that a test can fill the list in the driver's answer. */
bool count_command(struct chip *chip, struct words *words) {
  uint32_t count = (uint32_t)number(words, 10, 0, chip->template_count > 0 ? MAX_VNPUS : 0);
  if (!complete(words)) return false;
  touch_nodes(chip);
  chip->now.vnpu_count = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t group = chip->family == F310P ? i / 2 : ANY;
    add(chip, (struct vnpu){.id = first_id(chip) + i, .group = group, .template = chip->templates});
  }
  return true;
}

static bool read_amounts(struct words *words, int amounts[RESOURCES]) {
  for (int kind = 0; kind < RESOURCES; kind++) amounts[kind] = (int)number(words, 10, 0, 1024);
  return complete(words);
}

bool size_command(struct chip *chip, struct words *words) { return read_amounts(words, chip->has); }

bool template_command(struct chip *chip, struct words *words) {
  struct template template = {0};
  snprintf(template.name, sizeof template.name, "%s", word(words));
  if (!read_amounts(words, template.takes) || chip->template_count == MAX_TEMPLATES) return false;
  chip->templates[chip->template_count++] = template;
  return true;
}

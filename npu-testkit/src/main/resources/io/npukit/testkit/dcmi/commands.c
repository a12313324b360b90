/* The commands of libdcmi.control. docs/driver.md lists them. */
#include <arpa/inet.h>
#include <stdio.h>
#include <string.h>

#include "simulator.h"

struct chip *chip_with(long long physical) {
  for (int i = 0; i < sim.chip_count; i++) {
    if (sim.chips[i].physical == physical) return &sim.chips[i];
  }
  return NULL;
}

static bool add_chip(struct words *words) {
  static const char *const families[] = {"310", "310B", "310P", "910", "A2", "A3", "950"};
  struct chip chip = {.logic = -1, .index = -1, .family = FUTURE};
  chip.physical = (int)number(words, 10, 0, 255);
  chip.card = (int)number(words, 10, 0, INT_MAX);
  const char *family = word(words);
  for (int i = 0; i < FUTURE; i++) {
    if (is(family, families[i])) chip.family = (enum family)i;
  }
  chip.board = (int)number(words, 16, 0, INT_MAX);
  chip.pci_device = (int)number(words, 16, 0, 0xFFFF);
  chip.pci_bus = (int)number(words, 16, 0, 0xFF);
  chip.has_mcu = is(word(words), "mcu");
  snprintf(chip.name, sizeof chip.name, "%s", word(words));
  snprintf(chip.product, sizeof chip.product, "%s", remainder_of(words));
  if (!words->valid || sim.chip_count == MAX_CHIPS || chip_with(chip.physical)) return false;
  sim.chips[sim.chip_count++] = chip;
  return true;
}

static bool change_fault(struct chip *chip, struct words *words, int assertion) {
  struct condition *now = &chip->now;
  struct fault fault = {(uint32_t)number(words, 16, 0, UINT32_MAX), 2};
  int at = 0;
  while (at < now->fault_count && now->faults[at].code != fault.code) at++;
  if (assertion == RECOVERED && at < now->fault_count) fault = now->faults[at];
  bool quiet = false;
  for (const char *option = word(words); !is(option, ""); option = word(words)) {
    if (is(option, "quiet")) {
      quiet = true;
    } else {
      fault.severity = (int)parse(words, option, 10, 0, 255);
    }
  }
  if (!words->valid || (assertion == RAISED && at == MAX_FAULTS)) return false;
  if (assertion == RAISED) {
    if (at == now->fault_count) now->fault_count++;
    now->faults[at] = fault;
  } else if (assertion == RECOVERED && at < now->fault_count) {
    now->faults[at] = now->faults[--now->fault_count];
  }
  if (!quiet) queue_event(chip, fault, assertion);
  return true;
}

static enum address_kind read_address(struct words *words, uint8_t *address) {
  const char *text = word(words);
  if (inet_pton(AF_INET, text, address) == 1) return IPV4_ADDRESS;
  if (inet_pton(AF_INET6, text, address) == 1) return IPV6_ADDRESS;
  words->valid = is(text, "none");
  return NO_ADDRESS;
}

static bool change_chip(const char *verb, struct words *words) {
  struct chip *chip = chip_with(number(words, 10, 0, 255));
  if (chip == NULL || !words->valid) return false;
  if (is(verb, "raise")) return change_fault(chip, words, RAISED);
  if (is(verb, "recover")) return change_fault(chip, words, RECOVERED);
  if (is(verb, "once")) return change_fault(chip, words, ONE_OFF);
  if (is(verb, "name")) return snprintf(chip->name, sizeof chip->name, "%s", remainder_of(words)) >= 0;
  if (is(verb, "size")) return size_command(chip, words);
  if (is(verb, "template")) return template_command(chip, words);
  if (is(verb, "vnpus")) return count_command(chip, words);
  if (is(verb, "create")) return create_command(chip, words);
  if (is(verb, "destroy")) return destroy_command(chip, words);
  if (is(verb, "use") || is(verb, "unuse")) return use_command(chip, words, is(verb, "use"));
  if (is(verb, "hotreset")) return hot_reset_command(chip, words);
  if (is(verb, "detach") || is(verb, "attach")) return detach_command(chip, words, is(verb, "detach"));
  if (is(verb, "boottime")) return boot_time_command(chip, words);
  if (is(verb, "survive")) return survive_command(chip, words);
  if (is(verb, "processes")) return processes_command(chip, words);
  if (is(verb, "process")) return process_command(chip, words);
  struct condition next = chip->now;
  if (is(verb, "lose") || is(verb, "return")) {
    next.lost = is(verb, "lose");
  } else if (is(verb, "booting") || is(verb, "booted")) {
    next.booting = is(verb, "booting");
  } else if (is(verb, "remove") || is(verb, "insert")) {
    next.removed = is(verb, "remove");
  } else if (is(verb, "link")) {
    const char *state = word(words);
    next.link_down = is(state, "down");
    words->valid = next.link_down || is(state, "up");
  } else if (is(verb, "address")) {
    next.address_kind = read_address(words, next.address);
  } else if (is(verb, "superpod")) {
    next.has_own_super_pod = true;
    next.super_pod.sdid = (uint32_t)number(words, 10, 0, UINT32_MAX);
    next.super_pod.super_pod_id = (uint32_t)number(words, 10, -1, UINT32_MAX);
    next.super_pod.server_index = (uint32_t)number(words, 10, -1, UINT32_MAX);
  } else {
    return false;
  }
  if (!complete(words)) return false;
  chip->now = next;
  return true;
}

/* A rule for a function also covers each of its uses, which are named FUNCTION:USE. */
static bool covers(const struct rule *rule, const char *function, int physical) {
  size_t length = strlen(rule->function);
  bool named = strncmp(rule->function, function, length) == 0 &&
               (function[length] == '\0' || function[length] == ':');
  return (is(rule->function, "all") || named) &&
         (rule->physical == EVERY_CHIP || rule->physical == physical);
}

const struct rule *find_rule(enum rule_kind kind, const char *function, int physical) {
  for (int i = sim.rule_count - 1; i >= 0; i--) {
    if (sim.rules[i].kind == kind && covers(&sim.rules[i], function, physical)) return &sim.rules[i];
  }
  return NULL;
}

static bool read_rule(struct words *words, struct rule *rule) {
  snprintf(rule->function, sizeof rule->function, "%s", word(words));
  const char *chip = word(words);
  rule->physical = is(chip, "all") ? EVERY_CHIP : (int)parse(words, chip, 10, 0, 255);
  if (rule->kind != HANG) rule->value = number(words, 0, INT_MIN, UINT32_MAX);
  return complete(words) && (is(rule->function, "all") || strncmp(rule->function, "dcmi", 4) == 0) &&
         (rule->physical == EVERY_CHIP || chip_with(rule->physical));
}

static bool add_rule(struct words *words, enum rule_kind kind) {
  struct rule rule = {.kind = kind};
  if (!read_rule(words, &rule) || sim.rule_count == MAX_RULES) return false;
  sim.rules[sim.rule_count++] = rule;
  return true;
}

static bool remove_rules(struct words *words, bool hangs) {
  struct rule pattern = {.kind = HANG};
  if (!read_rule(words, &pattern)) return false;
  int kept = 0;
  for (int i = 0; i < sim.rule_count; i++) {
    struct rule rule = sim.rules[i];
    if ((rule.kind == HANG) != hangs || !covers(&pattern, rule.function, rule.physical)) {
      sim.rules[kept++] = rule;
    }
  }
  sim.rule_count = kept;
  return true;
}

bool apply_command(char *line) {
  struct words words = {line, true};
  const char *verb = word(&words);
  if (is(verb, "") || verb[0] == '#') return true;
  if (is(verb, "chip")) return add_chip(&words);
  if (is(verb, "hang")) return add_rule(&words, HANG);
  if (is(verb, "fail")) return add_rule(&words, FAIL);
  if (is(verb, "answer")) return add_rule(&words, ANSWER);
  if (is(verb, "release")) return remove_rules(&words, true);
  if (is(verb, "restore")) return remove_rules(&words, false);
  if (is(verb, "nodes")) return place_nodes(&words);
  if (is(verb, "grow")) {
    sim.growth = (size_t)number(&words, 10, 0, 1 << 20);
  } else if (is(verb, "driver")) {
    snprintf(sim.driver_version, sizeof sim.driver_version, "%s", word(&words));
    sim.unloaded = is(sim.driver_version, "none");
  } else if (is(verb, "trace")) {
    sim.tracing = true;
  } else if (is(verb, "reset")) {
    sim.rule_count = 0;
    for (int i = 0; i < sim.chip_count; i++) {
      touch_nodes(&sim.chips[i]);
      memset(&sim.chips[i].now, 0, sizeof(struct condition));
    }
  } else if (is(verb, "forget")) {
    for (int i = 0; i < sim.chip_count; i++) {
      touch_nodes(&sim.chips[i]);
      sim.chips[i].now.vnpu_count = 0;
    }
  } else if (is(verb, "finish")) {
    sim.rule_count = 0;
    sim.finished = true;
  } else {
    return change_chip(verb, &words);
  }
  return complete(&words);
}

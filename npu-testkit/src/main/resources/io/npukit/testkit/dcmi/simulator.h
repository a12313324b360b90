/* What the simulated library's files share. Every field and function needs sim.lock unless noted. */
#ifndef NPUKIT_SIMULATOR_H
#define NPUKIT_SIMULATOR_H

#include <limits.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

#include "abi.h"

#define EXPORT __attribute__((visibility("default")))

enum { MAX_CHIPS = 64, MAX_FAULTS = 128, MAX_PROCESSES = 64, MAX_VNPUS = 32, MAX_RULES = 256 };
enum { EVERY_CHIP = -1 };

enum family { F310, F310B, F310P, F910, FA2, FA3, F950, FUTURE };

struct fault {
  uint32_t code;
  int severity;
};

enum address_kind { DEFAULT_ADDRESS, NO_ADDRESS, IPV4_ADDRESS, IPV6_ADDRESS };

/* Everything that a trigger changes. All zero is a healthy, idle chip. */
struct condition {
  bool lost, booting, removed, link_down;
  int processes, vnpus, fault_count;
  struct fault faults[MAX_FAULTS];
  enum address_kind address_kind;
  uint8_t address[16];
  bool has_own_super_pod;
  struct spod_info super_pod;
};

struct chip {
  int physical, card, board, pci_device, pci_bus;
  bool has_mcu;
  enum family family;
  char name[64], product[64];
  struct condition now;
  /* As of the last dcmi_init. A chip that was absent has logic -1, one that was booting index -1. */
  int logic, index;
};

enum rule_kind { HANG, FAIL, ANSWER };

struct rule {
  enum rule_kind kind;
  char function[64];
  int physical;
  long long value;
};

struct simulator {
  pthread_mutex_t lock;
  pthread_cond_t changed;
  char control_path[PATH_MAX];
  struct chip chips[MAX_CHIPS];
  int chip_count;
  struct rule rules[MAX_RULES];
  int rule_count;
  int card_ids[MAX_CHIPS];
  int card_count;
  bool initialised, tracing, finished;
  size_t growth;
  event_callback callback;
  struct event_filter filter;
};

extern struct simulator sim;

/* control.c */
void catch_up(void);
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* commands.c */
bool apply_command(char *line);
const struct rule *find_rule(enum rule_kind kind, const char *function, int physical);

/* events.c */
void start_watcher(void);
void queue_event(const struct chip *chip, struct fault fault, int assertion);

/* calls.c: begin() takes the lock and end() releases it; each exported function uses one pair. */
struct call {
  const char *function;
  struct chip *chip;
  int code;
};
struct call begin(const char *function);
struct call begin_card(const char *function, int card);
struct call begin_chip(const char *function, int card, int index);
struct call begin_logic(const char *function, unsigned logic);
struct call begin_init(const char *function);
int end(const struct call *call);
int end_init(const struct call *call);
bool proceed_if(struct call *call, bool condition, int otherwise);
bool reachable(struct call *call);
long long answer(const struct call *call, long long truth);
void clear_output(const struct call *call, void *buffer, size_t size);
int chips_in_card(int card);
bool in_family(const struct call *call, enum family first, enum family last);

/* network.c */
void describe_super_pod(struct call *call, struct spod_info *info, unsigned size);

#endif

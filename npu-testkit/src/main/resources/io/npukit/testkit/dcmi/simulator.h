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
enum { EVERY_CHIP = -1, MAX_TEMPLATES = 8, FIRST_VNPU = 100, IDS_PER_CHIP = 16 };

/* In a request, the driver's choice of ID or group. In a vNPU, no group. */
#define ANY UINT32_MAX

enum family { F310, F310B, F310P, F910, FA2, FA3, F950, FUTURE };

struct fault {
  uint32_t code;
  int severity;
};

enum resource { CORES, AI_CPUS, GIGABYTES, MEDIA_ENGINES, RESOURCES };

struct template {
  char name[16];
  int takes[RESOURCES];
};

struct vnpu {
  uint32_t id, group;
  const struct template *template;
  bool used;
};

enum address_kind { DEFAULT_ADDRESS, NO_ADDRESS, IPV4_ADDRESS, IPV6_ADDRESS };

/* Everything that a trigger changes. All zero is a healthy, idle chip. */
struct condition {
  bool lost, booting, removed, link_down;
  int processes, vnpu_count, fault_count, survivor_count;
  struct proc_mem_info process[MAX_PROCESSES];
  struct vnpu vnpus[MAX_VNPUS];
  struct fault faults[MAX_FAULTS];
  uint32_t survivors[MAX_FAULTS];
  bool detached, never_boots;
  long long boot_millis, reset_at, ready_at;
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
  int has[RESOURCES], template_count;
  struct template templates[MAX_TEMPLATES];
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
  bool initialised, tracing, finished, unloaded;
  char driver_version[64];
  size_t growth;
  event_callback callback;
  struct event_filter filter;
};

extern struct simulator sim;

/* control.c */
void catch_up(void);
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* words.c */
/* The unread rest of a line, and whether everything read so far made sense. */
struct words {
  char *rest;
  bool valid;
};
bool is(const char *a, const char *b);
const char *remainder_of(struct words *words);
const char *word(struct words *words);
long long parse(struct words *words, const char *text, int base, long long low, long long high);
long long number(struct words *words, int base, long long low, long long high);
bool complete(struct words *words);

/* commands.c */
struct chip *chip_with(long long physical);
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
bool available_on(struct call *call, enum family first, enum family last);
long long answer(const struct call *call, long long truth);
long long answer_for(const struct call *call, const char *output, long long truth);
void clear_output(const struct call *call, void *buffer, size_t size);
int chips_in_card(int card);
bool in_family(const struct call *call, enum family first, enum family last);

/* changes.c: a call that changes the hardware uses this pair in place of begin_chip() and end(). */
struct call begin_change(const char *function, int card, int index);
int end_change(const struct call *call);
bool record(struct call *call, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* partitions.c */
struct vnpu *find_vnpu(struct chip *chip, uint32_t id);
bool plan_vnpu(struct chip *chip, const char *template, struct vnpu *vnpu);
bool size_command(struct chip *chip, struct words *words);
bool template_command(struct chip *chip, struct words *words);
bool count_command(struct chip *chip, struct words *words);
bool create_command(struct chip *chip, struct words *words);
bool destroy_command(struct chip *chip, struct words *words);
bool use_command(struct chip *chip, struct words *words, bool used);

/* vnpus.c */
void describe_totals(struct call *call, struct soc_total_resource *total, unsigned size);
void describe_vnpu(struct call *call, struct vdev_query *query, unsigned size);
void describe_vnpu_usage(struct call *call, struct vdev_query *query, unsigned size);

/* nodes.c */
bool place_nodes(struct words *words);
void touch_node(uint32_t id);
void touch_nodes(const struct chip *chip);
void update_nodes(void);

/* resets.c */
bool a2_has_hccs(int board);
bool is_booting(const struct chip *chip);
bool hot_reset_command(struct chip *chip, struct words *words);
bool detach_command(struct chip *chip, struct words *words, bool detached);
bool boot_time_command(struct chip *chip, struct words *words);
bool survive_command(struct chip *chip, struct words *words);

/* network.c */
void describe_super_pod(struct call *call, struct spod_info *info, unsigned size);

/* sensors.c */
int percent(const struct chip *chip, int base);

/* memory.c */
bool processes_command(struct chip *chip, struct words *words);
bool process_command(struct chip *chip, struct words *words);

/* links.c */
void describe_hccs_64(struct call *call, struct hccs_statistic_info_u64 *info, unsigned size);
void describe_hccs_32(struct call *call, struct hccs_statistic_info *info, unsigned size);
void describe_sio(struct call *call, struct sio_crc_err_statistic_info *info, unsigned size);

#endif

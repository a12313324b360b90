/* What surrounds every call: finding the chip, hanging, failing, and watching for overlaps. */
#include <malloc.h>
#include <string.h>

#include "simulator.h"

static int running, running_inits;

static void lock(void) {
  pthread_mutex_lock(&sim.lock);
  catch_up();
}

static int physical_of(const struct call *call) {
  return call->chip == NULL ? EVERY_CHIP : call->chip->physical;
}

static struct call enter(const char *function, struct chip *chip) {
  struct call call = {function, chip, 0};
  int physical = physical_of(&call);
  if (running_inits > 0 && running > 0) report("violation: %s began, and an init overlaps a call", function);
  running++;
  if (sim.tracing) report("call %s %d", function, physical);
  if (find_rule(HANG, function, physical)) {
    start_watcher();
    report("hang %s %d", function, physical);
    while (find_rule(HANG, function, physical)) pthread_cond_wait(&sim.changed, &sim.lock);
    report("resume %s %d", function, physical);
  }
  const struct rule *failure = find_rule(FAIL, function, physical);
  if (failure != NULL) call.code = (int)failure->value;
  proceed_if(&call, !sim.unloaded, INTERNAL_ERROR);
  /* A 950 answers only to dcmiv2_*, and nothing else does. */
  bool is_950 = sim.chip_count > 0 && sim.chips[0].family == F950;
  proceed_if(&call, is_950 == (strncmp(function, "dcmiv2_", 7) == 0), UNSUPPORTED);
  return call;
}

static struct chip *chip_at(int card, int index) {
  for (int i = 0; index >= 0 && i < sim.chip_count; i++) {
    if (sim.chips[i].card == card && sim.chips[i].index == index) return &sim.chips[i];
  }
  return NULL;
}

int chips_in_card(int card) {
  int count = 0;
  while (chip_at(card, count) != NULL) count++;
  return count;
}

bool in_family(const struct call *call, enum family first, enum family last) {
  return call->chip != NULL && call->chip->family >= first && call->chip->family <= last;
}

struct call begin(const char *function) {
  lock();
  struct call call = enter(function, NULL);
  proceed_if(&call, sim.initialised, INTERNAL_ERROR);
  return call;
}

struct call begin_chip(const char *function, int card, int index) {
  lock();
  struct call call = enter(function, chip_at(card, index));
  const struct chip *first = chip_at(card, 0);
  bool is_mcu = first != NULL && first->has_mcu && index == chips_in_card(card);
  proceed_if(&call, call.chip != NULL, is_mcu ? UNSUPPORTED : BAD_ARGUMENT);
  return call;
}

struct call begin_card(const char *function, int card) { return begin_chip(function, card, 0); }

struct call begin_logic(const char *function, unsigned logic) {
  lock();
  struct chip *chip = NULL;
  for (int i = 0; i < sim.chip_count; i++) {
    if (sim.chips[i].logic >= 0 && (unsigned)sim.chips[i].logic == logic) chip = &sim.chips[i];
  }
  struct call call = enter(function, chip);
  proceed_if(&call, chip != NULL, NO_SUCH_DEVICE);
  return call;
}

struct call begin_init(const char *function) {
  lock();
  running_inits++;
  return enter(function, NULL);
}

int end(const struct call *call) {
  running--;
  pthread_mutex_unlock(&sim.lock);
  return call->code;
}

int end_init(const struct call *call) {
  running_inits--;
  return end(call);
}

/* Returns whether the call is still good; the first failed condition sets its return code. */
bool proceed_if(struct call *call, bool condition, int otherwise) {
  if (call->code == 0 && !condition) call->code = otherwise;
  return call->code == 0;
}

/* For calls that have to talk to the chip, and not only to the card table. */
bool reachable(struct call *call) {
  if (call->code != 0) return false;
  const struct condition *now = &call->chip->now;
  return proceed_if(call, !now->lost && !now->removed && !is_booting(call->chip), NOT_READY);
}

bool available_on(struct call *call, enum family first, enum family last) {
  return proceed_if(call, in_family(call, first, last), UNSUPPORTED) && reachable(call);
}

long long answer(const struct call *call, long long truth) {
  const struct rule *rule = find_rule(ANSWER, call->function, physical_of(call));
  return rule == NULL ? truth : rule->value;
}

/* For a second output, which only a rule for FUNCTION:OUTPUT changes. */
long long answer_for(const struct call *call, const char *output, long long truth) {
  const struct rule *rule = find_rule(ANSWER, output, physical_of(call));
  return rule != NULL && is(rule->function, output) ? rule->value : truth;
}

/* After "grow", plays a newer driver whose outputs are larger. The buffer must come from malloc. */
void clear_output(const struct call *call, void *buffer, size_t size) {
  if (sim.growth > 0 && malloc_usable_size(buffer) < size + sim.growth) {
    report("violation: %s has no spare room in its buffer", call->function);
  } else {
    size += sim.growth;
  }
  memset(buffer, 0, size);
}

/* The one native thread: it sleeps on inotify, wakes hung calls and delivers fault events. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <time.h>
#include <unistd.h>

#include "simulator.h"

enum { MATCH_ID = 1, MINIMUM_SEVERITY = 2, MATCH_NODE_TYPE = 4, NODE_TYPE = 0x40 };
enum { POLL_MILLIS_WITHOUT_INOTIFY = 2 };

struct queued {
  struct fault_event fault;
  struct queued *next;
};

static struct queued *head, **tail = &head;
static int notifications = -1, serial;
static bool started;

static bool wanted(struct fault fault) {
  uint64_t flags = sim.filter.filter_flag;
  return (!(flags & MATCH_ID) || fault.code == sim.filter.event_id) &&
         (!(flags & MINIMUM_SEVERITY) || fault.severity >= sim.filter.severity) &&
         (!(flags & MATCH_NODE_TYPE) || sim.filter.node_type == NODE_TYPE);
}

void queue_event(const struct chip *chip, struct fault fault, int assertion) {
  if (sim.callback == NULL || chip->logic < 0 || !wanted(fault)) return;
  struct queued *entry = calloc(1, sizeof *entry);
  if (entry == NULL) abort();
  entry->fault.event_id = fault.code;
  entry->fault.deviceid = (uint16_t)chip->logic;
  entry->fault.node_type = NODE_TYPE;
  entry->fault.severity = (uint8_t)fault.severity;
  entry->fault.assertion = (uint8_t)assertion;
  entry->fault.event_serial_num = entry->fault.notify_serial_num = ++serial;
  entry->fault.alarm_raised_time = (uint64_t)time(NULL) * 1000;
  snprintf(entry->fault.event_name, sizeof entry->fault.event_name, "simulated %08X", fault.code);
  *tail = entry;
  tail = &entry->next;
}

static void deliver(struct queued *entry, event_callback callback) {
  /* One buffer serves every event, and is spoilt in between, so that keeping the pointer fails. */
  static struct event buffer;
  while (entry != NULL) {
    buffer.type = 0;
    buffer.fault = entry->fault;
    callback(&buffer);
    memset(&buffer, 0xEE, sizeof buffer);
    struct queued *next = entry->next;
    free(entry);
    entry = next;
  }
}

static void *watch(void *unused) {
  for (;;) {
    pthread_mutex_lock(&sim.lock);
    catch_up();
    struct queued *batch = head;
    head = NULL;
    tail = &head;
    event_callback callback = sim.callback;
    bool finished = sim.finished;
    pthread_mutex_unlock(&sim.lock);
    deliver(batch, callback);
    if (finished) break;
    char ignored[4096];
    if (notifications < 0 || read(notifications, ignored, sizeof ignored) < 0) {
      poll(NULL, 0, POLL_MILLIS_WITHOUT_INOTIFY);
    }
  }
  if (notifications >= 0) close(notifications);
  return unused;
}

void start_watcher(void) {
  if (started) return;
  started = true;
  notifications = inotify_init1(IN_CLOEXEC);
  if (notifications >= 0 && inotify_add_watch(notifications, sim.control_path, IN_MODIFY) < 0) {
    close(notifications);
    notifications = -1;
  }
  if (notifications < 0) report("no inotify, so polling");
  pthread_t thread;
  if (pthread_create(&thread, NULL, watch, NULL) != 0) abort();
  pthread_detach(thread);
}

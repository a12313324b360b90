/* Uses the simulated 910-8 without Java, and triggers it from a shell. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "abi.h"

int dcmi_init(void);
int dcmi_get_card_list(int *, int *, int);
int dcmi_get_device_logic_id(int *, int, int);
int dcmi_get_device_phyid_from_logicid(unsigned, unsigned *);
int dcmi_get_device_health(int, int, unsigned *);
int dcmi_subscribe_fault_event(int, int, struct event_filter, event_callback);

static sem_t delivered;

static void shell(const char *command) {
  if (system(command) != 0) exit(1);
}

static void on_event(struct event *event) {
  printf("first event %x on logic %d, severity %d, assertion %d\n", event->fault.event_id,
         event->fault.deviceid, event->fault.severity, event->fault.assertion);
  sem_post(&delivered);
}

static void *ask_health(void *unused) {
  unsigned health;
  dcmi_get_device_health(11, 0, &health);
  return unused;
}

int main(int argc, char **argv) {
  int count, cards[64], logic;
  unsigned physical, health;
  if (argc != 2 || chdir(argv[1]) != 0) return 1;
  sem_init(&delivered, 0, 0);

  printf("list before init %d\n", dcmi_get_card_list(&count, cards, 64));
  printf("init %d\n", dcmi_init());
  dcmi_get_card_list(&count, cards, 64);
  printf("cards %d, from %d to %d\n", count, cards[0], cards[count - 1]);
  dcmi_get_device_logic_id(&logic, 11, 0);
  dcmi_get_device_phyid_from_logicid(logic, &physical);
  dcmi_get_device_health(11, 0, &health);
  printf("card 11 is logic %d, physical %u, health %u\n", logic, physical, health);

  struct event_filter at_least_major = {.filter_flag = 2, .severity = 2};
  int first = dcmi_subscribe_fault_event(-1, -1, at_least_major, on_event);
  int second = dcmi_subscribe_fault_event(-1, -1, at_least_major, on_event);
  printf("subscribe %d, again %d\n", first, second);
  shell("echo rise 5 80C98008 >> libdcmi.control; echo raise 5 80A18008 1 >> libdcmi.control");
  shell("echo raise 5 80C98008 3 >> libdcmi.control");
  sem_wait(&delivered);

  pthread_t asker;
  shell("echo hang dcmi_get_device_health 3 >> libdcmi.control");
  pthread_create(&asker, NULL, ask_health, NULL);
  shell("until grep -q '^hang' libdcmi.report; do sleep 0.01; done");
  printf("overlapping init %d\n", dcmi_init());
  shell("echo release all all >> libdcmi.control");
  return pthread_join(asker, NULL);
}

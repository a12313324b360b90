/* Keeps /dev/vdavinciN in step with the vNPUs. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "simulator.h"

enum { NODE_IDS = FIRST_VNPU + IDS_PER_CHIP * 255 + MAX_VNPUS };

static char folder[512];
static unsigned major_number; /* 0 makes plain files. */
static bool stale[NODE_IDS], any_stale;

void touch_node(uint32_t id) { stale[id] = any_stale = true; }

void touch_nodes(const struct chip *chip) {
  for (int i = 0; i < chip->now.vnpu_count; i++) touch_node(chip->now.vnpus[i].id);
}

bool place_nodes(struct words *words) {
  unsigned chosen = (unsigned)number(words, 10, 0, 4095);
  const char *path = remainder_of(words);
  if (!words->valid || path[0] != '/') return false;
  major_number = chosen;
  snprintf(folder, sizeof folder, "%s", path);
  for (int i = 0; i < sim.chip_count; i++) touch_nodes(&sim.chips[i]);
  return true;
}

static void update_node(uint32_t id) {
  bool exists = false;
  for (int i = 0; i < sim.chip_count; i++) exists |= find_vnpu(&sim.chips[i], id) != NULL;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/vdavinci%u", folder, id);
  mode_t mode = (major_number == 0 ? S_IFREG : S_IFCHR) | 0666;
  bool done = exists ? mknod(path, mode, makedev(major_number, id)) == 0 || errno == EEXIST
                     : unlink(path) == 0 || errno == ENOENT;
  if (!done) report("violation: cannot update %s: %m", path);
}

/* Runs after a batch of commands, so a process that replays the past disturbs no node. */
void update_nodes(void) {
  if (!any_stale || sim.finished || folder[0] == '\0') return;
  for (uint32_t id = 0; id < NODE_IDS; id++) {
    if (stale[id]) update_node(id);
    stale[id] = false;
  }
  any_stale = false;
}

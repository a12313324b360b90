/* The calls that list, create and destroy vNPUs. As in the driver, what is not reported is all ones. */
#include <stdio.h>
#include <string.h>

#include "simulator.h"

enum { EVERY_VNPU = 65535 };

static bool can_split(struct call *call) { return available_on(call, F310P, FA3); }

static void blank(const struct call *call, void *output, size_t size) {
  clear_output(call, output, size);
  memset(output, 0xFF, size);
}

void describe_totals(struct call *call, struct soc_total_resource *total, unsigned size) {
  if (can_split(call) && proceed_if(call, size == sizeof *total, BAD_ARGUMENT)) {
    const struct condition *now = &call->chip->now;
    blank(call, total, sizeof *total);
    for (int i = 0; i < now->vnpu_count; i++) total->vdev_id[i] = now->vnpus[i].id;
    total->vdev_num = (uint32_t)answer(call, now->vnpu_count);
    total->aic = (float)call->chip->has[CORES];
  }
}

void describe_vnpu(struct call *call, struct vdev_query *query, unsigned size) {
  if (!can_split(call) || !proceed_if(call, size == sizeof *query, BAD_ARGUMENT)) return;
  const struct vnpu *vnpu = find_vnpu(call->chip, query->vdev_id);
  if (proceed_if(call, vnpu != NULL, BAD_ARGUMENT)) {
    blank(call, query, sizeof *query);
    query->vdev_id = vnpu->id;
    strcpy(query->info.name, vnpu->template->name);
    query->info.is_container_used = (uint32_t)answer(call, vnpu->used);
    query->info.vfid = (vnpu->id - FIRST_VNPU) % IDS_PER_CHIP + 1;
    query->info.container_id = vnpu->used;
    query->info.base.vfg_id = vnpu->group;
    query->info.computing.aic = (float)vnpu->template->takes[CORES];
  }
}

void describe_vnpu_usage(struct call *call, struct vdev_query *query, unsigned size) {
  if (!available_on(call, F310P, F310P) || !proceed_if(call, size == sizeof *query, BAD_ARGUMENT)) return;
  const struct vnpu *vnpu = find_vnpu(call->chip, query->vdev_id);
  if (proceed_if(call, vnpu != NULL, BAD_ARGUMENT)) {
    struct computing_resource *usage = &query->info.computing;
    blank(call, query, sizeof *query);
    query->vdev_id = vnpu->id;
    usage->vdev_aicore_utilization = (uint32_t)answer(call, vnpu->id % 97);
    usage->vdev_memory_total = (uint64_t)vnpu->template->takes[GIGABYTES] << 20;
    usage->vdev_memory_free = usage->vdev_memory_total - 1000 * vnpu->id;
  }
}

EXPORT int dcmi_create_vdevice(int card, int index, const struct create_vdev_res *request,
                               struct create_vdev_out *out) {
  struct call call = begin_change(__func__, card, index);
  struct vnpu vnpu = {.id = request->vdev_id, .group = request->vfg_id};
  char template[sizeof request->template_name + 1] = "";
  memcpy(template, request->template_name, sizeof request->template_name);
  if (can_split(&call) && proceed_if(&call, plan_vnpu(call.chip, template, &vnpu), BAD_ARGUMENT) &&
      record(&call, "create %d %u %s %d", call.chip->physical, vnpu.id, template, (int)vnpu.group)) {
    blank(&call, out, sizeof *out);
    out->vdev_id = (uint32_t)answer(&call, vnpu.id);
    out->vfg_id = vnpu.group;
  }
  return end_change(&call);
}

static void destroy(struct call *call, uint32_t id) {
  const struct vnpu *vnpu = find_vnpu(call->chip, id);
  if (proceed_if(call, vnpu != NULL, NO_SUCH_DEVICE) && proceed_if(call, !vnpu->used, BAD_ARGUMENT)) {
    record(call, "destroy %d %u", call->chip->physical, id);
  }
}

EXPORT int dcmi_set_destroy_vdevice(int card, int index, unsigned id) {
  struct call call = begin_change(__func__, card, index);
  if (id == EVERY_VNPU) report("violation: asked to destroy every vNPU of a chip");
  if (can_split(&call) && proceed_if(&call, id != EVERY_VNPU, BAD_ARGUMENT)) destroy(&call, id);
  return end_change(&call);
}

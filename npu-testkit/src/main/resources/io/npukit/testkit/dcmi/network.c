/* The RoCE port, and the chip's place in a super pod. */
#include <arpa/inet.h>
#include <string.h>

#include "simulator.h"

enum { NETWORK_UNREACHABLE = 3, ROCE_PORT = 1, SUPER_POD_ID = 7, SERVER_INDEX = 3 };

static bool has_roce(struct call *call) {
  bool is_300i_a2 = in_family(call, FA2, FA2) && (call->chip->board == 0x28 || call->chip->board == 0x29);
  return proceed_if(call, in_family(call, F910, FA3) && !is_300i_a2, UNSUPPORTED);
}

EXPORT int dcmi_get_device_network_health(int card, int index, int *result) {
  struct call call = begin_chip(__func__, card, index);
  if (has_roce(&call) && reachable(&call)) {
    *result = (int)answer(&call, call.chip->now.link_down ? NETWORK_UNREACHABLE : 0);
  }
  return end(&call);
}

static bool has_address(const struct condition *now, int type) {
  if (type == IPV6) return now->address_kind == IPV6_ADDRESS;
  return now->address_kind == DEFAULT_ADDRESS || now->address_kind == IPV4_ADDRESS;
}

EXPORT int dcmi_get_device_ip(int card, int index, int port_type, int port, struct ip_addr *ip,
                              struct ip_addr *mask) {
  struct call call = begin_chip(__func__, card, index);
  if (proceed_if(&call, ip != NULL && mask != NULL && port_type == ROCE_PORT && port == 0, BAD_ARGUMENT) &&
      proceed_if(&call, ip->ip_type == IPV4 || ip->ip_type == IPV6, BAD_ARGUMENT) &&
      has_roce(&call) && reachable(&call) &&
      proceed_if(&call, has_address(&call.chip->now, ip->ip_type), NOT_CONFIGURED)) {
    int type = ip->ip_type;
    clear_output(&call, ip, sizeof *ip);
    clear_output(&call, mask, sizeof *mask);
    ip->ip_type = mask->ip_type = type;
    memset(mask->address, 0xFF, type == IPV4 ? 3 : 8);
    if (call.chip->now.address_kind == DEFAULT_ADDRESS) {
      uint32_t address = htonl(0xC0A800C8u /* 192.168.0.200 */ + (uint32_t)call.chip->physical);
      memcpy(ip->address, &address, sizeof address);
    } else {
      memcpy(ip->address, call.chip->now.address, type == IPV4 ? 4 : sizeof ip->address);
    }
  }
  return end(&call);
}

void describe_super_pod(struct call *call, struct spod_info *info, unsigned size) {
  if (proceed_if(call, in_family(call, FA3, FA3), UNSUPPORTED) &&
      proceed_if(call, size == sizeof *info, BAD_ARGUMENT) && reachable(call)) {
    uint32_t chip = (uint32_t)call->chip->physical;
    clear_output(call, info, sizeof *info);
    if (call->chip->now.has_own_super_pod) {
      *info = call->chip->now.super_pod;
    } else {
      info->sdid = SERVER_INDEX << 22 | chip / 2 << 18 | chip % 2 << 16 | chip;
      info->super_pod_id = SUPER_POD_ID;
      info->server_index = SERVER_INDEX;
    }
    info->super_pod_size = 384;
  }
}

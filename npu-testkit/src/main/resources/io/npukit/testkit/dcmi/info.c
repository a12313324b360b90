/* The generic query, which serves many commands. */
#include "simulator.h"

#define COMMAND(main, sub) ((long long)(main) << 32 | (sub))

EXPORT int dcmi_get_device_info(int card, int index, int command, unsigned subcommand, void *buffer,
                                unsigned *size) {
  struct call call;
  switch (COMMAND((unsigned)command, subcommand)) {
    case COMMAND(12, 1):
      call = begin_chip(__func__, card, index);
      describe_super_pod(&call, buffer, *size);
      break;
    case COMMAND(16, 3):
      call = begin_chip("dcmi_get_device_info:hccs-32", card, index);
      describe_hccs_32(&call, buffer, *size);
      break;
    case COMMAND(16, 5):
      call = begin_chip("dcmi_get_device_info:hccs-64", card, index);
      describe_hccs_64(&call, buffer, *size);
      break;
    case COMMAND(52, 0):
      call = begin_chip("dcmi_get_device_info:vnpu", card, index);
      describe_vnpu(&call, buffer, *size);
      break;
    case COMMAND(52, 1):
      call = begin_chip(__func__, card, index);
      describe_totals(&call, buffer, *size);
      break;
    case COMMAND(52, 5):
      call = begin_chip("dcmi_get_device_info:vnpu-usage", card, index);
      describe_vnpu_usage(&call, buffer, *size);
      break;
    case COMMAND(56, 0):
      call = begin_chip("dcmi_get_device_info:sio", card, index);
      describe_sio(&call, buffer, *size);
      break;
    default:
      call = begin_chip(__func__, card, index);
      proceed_if(&call, false, UNSUPPORTED);
  }
  return end(&call);
}

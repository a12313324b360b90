package io.npukit.dcmi;

import com.sun.jna.Callback;
import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.Structure.FieldOrder;

/**
 * DCMI's C types. Each struct is a view of memory that the caller owns. The classes and fields are
 * public only for JNA's reflection.
 */
final class Structs {
  private Structs() {}

  /** {@code dcmi_chip_info_v2}. The older {@code dcmi_chip_info} is the same without npuName. */
  @FieldOrder({"chipType", "chipName", "chipVersion", "aiCoreCount", "npuName"})
  public static final class ChipInfo extends Structure {
    public byte[] chipType = new byte[32];
    public byte[] chipName = new byte[32];
    public byte[] chipVersion = new byte[32];
    public int aiCoreCount;
    public byte[] npuName = new byte[32];

    ChipInfo(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_board_info}. */
  @FieldOrder({"boardId", "pcbId", "bomId", "slotId"})
  public static final class BoardInfo extends Structure {
    public int boardId;
    public int pcbId;
    public int bomId;
    public int slotId;

    BoardInfo(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_pcie_info_all}. */
  @FieldOrder({
    "vendorId",
    "subVendorId",
    "deviceId",
    "subDeviceId",
    "domain",
    "bus",
    "device",
    "function",
    "reserved"
  })
  public static final class PcieInfo extends Structure {
    public int vendorId;
    public int subVendorId;
    public int deviceId;
    public int subDeviceId;
    public int domain;
    public int bus;
    public int device;
    public int function;
    public byte[] reserved = new byte[32];

    PcieInfo(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_soc_total_resource}. Of its three inner structs only the core counts are named. */
  @FieldOrder({
    "vnpuCount",
    "vnpuIds",
    "groupCount",
    "groupBitmap",
    "base",
    "aiCores",
    "vectorCores",
    "computing",
    "media"
  })
  public static final class TotalResource extends Structure {
    public int vnpuCount;
    public int[] vnpuIds = new int[32];
    public int groupCount;
    public int groupBitmap;
    public long[] base = new long[8];
    public float aiCores;
    public float vectorCores;
    public long[] computing = new long[11];
    public int[] media = new int[14];

    TotalResource(Pointer memory) {
      super(memory);
    }
  }

  /**
   * {@code dcmi_vdev_query_stru}, with its {@code dcmi_vdev_query_info} laid out in place. The ID
   * is an input. The driver puts the group into {@code baseGroup} and never fills {@code group}.
   */
  @FieldOrder({
    "vnpuId",
    "padding",
    "name",
    "status",
    "containerUsed",
    "functionId",
    "group",
    "containerId",
    "tokens",
    "baseGroup",
    "baseRest",
    "computing",
    "media"
  })
  public static final class VnpuQuery extends Structure {
    public int vnpuId;
    public int padding;
    public byte[] name = new byte[16];
    public int status;
    public int containerUsed;
    public int functionId;
    public int group;
    public long containerId;
    public long[] tokens = new long[3];
    public int baseGroup;
    public byte[] baseRest = new byte[36];
    public long[] computing = new long[12];
    public int[] media = new int[14];

    VnpuQuery(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_create_vdev_res_stru}. */
  @FieldOrder({"vnpuId", "group", "template", "reserved"})
  public static final class VnpuRequest extends Structure {
    public int vnpuId;
    public int group;
    public byte[] template = new byte[32];
    public byte[] reserved = new byte[64];

    VnpuRequest(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_create_vdev_out}. */
  @FieldOrder({"vnpuId", "bus", "device", "function", "group", "reserved"})
  public static final class CreatedVnpu extends Structure {
    public int vnpuId;
    public int bus;
    public int device;
    public int function;
    public int group;
    public byte[] reserved = new byte[32];

    CreatedVnpu(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_hbm_info}. */
  @FieldOrder({"megabytes", "megahertz", "usedMegabytes", "temperature", "bandwidthPercent"})
  public static final class HbmInfo extends Structure {
    public long megabytes;
    public int megahertz;
    public long usedMegabytes;
    public int temperature;
    public int bandwidthPercent;

    HbmInfo(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_ip_addr}. The type is an input: 0 asks for IPv4, 1 for IPv6. */
  @FieldOrder({"address", "type"})
  public static final class IpAddress extends Structure {
    public byte[] address = new byte[16];
    public int type;

    IpAddress(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_spod_info}. */
  @FieldOrder({"superDeviceId", "superPodSize", "superPodId", "serverIndex", "reserved"})
  public static final class SuperPod extends Structure {
    public int superDeviceId;
    public int superPodSize;
    public int superPodId;
    public int serverIndex;
    public int[] reserved = new int[8];

    SuperPod(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_event_filter}, which travels by value. All zero lets every event through. */
  @FieldOrder({"flags", "eventId", "severity", "nodeType", "reserved"})
  public static final class EventFilter extends Structure implements Structure.ByValue {
    public long flags;
    public int eventId;
    public byte severity;
    public byte nodeType;
    public byte[] reserved = new byte[32];
  }

  /** {@code dcmi_event}, with its {@code dcmi_dms_fault_event} laid out in place. */
  @FieldOrder({
    "type",
    "padding",
    "eventId",
    "logicId",
    "nodeType",
    "nodeId",
    "subNodeType",
    "subNodeId",
    "severity",
    "assertion",
    "eventSerial",
    "notifySerial",
    "raisedMillis",
    "name",
    "additionalInfo",
    "reserved"
  })
  public static final class Event extends Structure {
    public int type;
    public int padding;
    public int eventId;
    public short logicId;
    public byte nodeType;
    public byte nodeId;
    public byte subNodeType;
    public byte subNodeId;
    public byte severity;
    public byte assertion;
    public int eventSerial;
    public int notifySerial;
    public long raisedMillis;
    public byte[] name = new byte[256];
    public byte[] additionalInfo = new byte[32];
    public byte[] reserved = new byte[32];

    Event(Pointer memory) {
      super(memory);
    }
  }

  /** {@code dcmi_fault_event_callback}. */
  public interface EventCallback extends Callback {
    void invoke(Pointer event);
  }
}

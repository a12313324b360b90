package io.npukit.dcmi;

/**
 * The sizes and field offsets, in bytes and under their C names, of the structs that telemetry
 * polls. Reading by offset avoids the reflection that {@link Structs} costs on every call.
 */
final class Layouts {
  private Layouts() {}

  static final class ChipInfoV2 {
    static final int BYTES = 132;
    static final int CHIP_TYPE = 0;
    static final int CHIP_NAME = 32;
    static final int CHIP_VER = 64;

    private ChipInfoV2() {}
  }

  static final class DieId {
    static final int BYTES = 20;
    static final int SOC_DIE = 0;

    private DieId() {}
  }

  static final class ElabelInfo {
    static final int BYTES = 1280;
    static final int SERIAL_NUMBER = 1024;

    private ElabelInfo() {}
  }

  static final class MultiUtilizationInfo {
    static final int BYTES = 48;
    static final int AIC_UTIL = 0;
    static final int AIV_UTIL = 4;
    static final int AICORE_UTIL = 8;
    static final int NPU_UTIL = 12;

    private MultiUtilizationInfo() {}
  }

  static final class GetMemoryInfo {
    static final int BYTES = 112;
    static final int MEMORY_SIZE = 0;
    static final int MEMORY_AVAILABLE = 8;

    private GetMemoryInfo() {}
  }

  static final class MemoryInfo {
    static final int BYTES = 16;
    static final int MEMORY_SIZE = 0;
    static final int UTILIZA = 12;

    private MemoryInfo() {}
  }

  static final class HbmInfo {
    static final int BYTES = 32;
    static final int MEMORY_SIZE = 0;
    static final int MEMORY_USAGE = 16;
    static final int TEMP = 24;
    static final int BANDWITH_UTIL_RATE = 28;

    private HbmInfo() {}
  }

  static final class EccInfo {
    static final int BYTES = 36;
    static final int ENABLE_FLAG = 0;
    static final int SINGLE_BIT_ERROR_CNT = 4;
    static final int DOUBLE_BIT_ERROR_CNT = 8;
    static final int TOTAL_SINGLE_BIT_ERROR_CNT = 12;
    static final int TOTAL_DOUBLE_BIT_ERROR_CNT = 16;
    static final int SINGLE_BIT_ISOLATED_PAGES_CNT = 20;
    static final int DOUBLE_BIT_ISOLATED_PAGES_CNT = 24;

    private EccInfo() {}
  }

  static final class ProcMemInfo {
    static final int BYTES = 16;
    static final int PROC_ID = 0;
    static final int PROC_MEM_USAGE = 8;

    private ProcMemInfo() {}
  }

  static final class VdevQuery {
    static final int BYTES = 264;
    static final int VDEV_ID = 0;
    static final int AIC = 112;
    static final int VDEV_AICORE_UTILIZATION = 172;
    static final int VDEV_MEMORY_TOTAL = 176;
    static final int VDEV_MEMORY_FREE = 184;

    private VdevQuery() {}
  }

  static final class HccsStatisticInfo {
    static final int BYTES = 512;
    static final int TX_CNT = 0;
    static final int RX_CNT = 64;
    static final int CRC_ERR_CNT = 128;

    private HccsStatisticInfo() {}
  }

  static final class HccsStatisticInfoU64 {
    static final int BYTES = 1024;
    static final int TX_CNT = 0;
    static final int RX_CNT = 128;
    static final int CRC_ERR_CNT = 256;

    private HccsStatisticInfoU64() {}
  }

  static final class HccsBandwidthInfo {
    static final int BYTES = 280;
    static final int PROFILING_TIME = 0;
    static final int TOTAL_TXBW = 8;
    static final int TOTAL_RXBW = 16;
    static final int TX_BANDWIDTH = 24;
    static final int RX_BANDWIDTH = 152;

    private HccsBandwidthInfo() {}
  }

  static final class PcieLinkBandwidthInfo {
    static final int BYTES = 88;
    static final int PROFILING_TIME = 0;
    static final int TX_P_BW = 4;
    static final int TX_NP_BW = 16;
    static final int TX_CPL_BW = 28;
    static final int RX_P_BW = 52;
    static final int RX_NP_BW = 64;
    static final int RX_CPL_BW = 76;

    private PcieLinkBandwidthInfo() {}
  }

  static final class SioCrcErrStatisticInfo {
    static final int BYTES = 12;
    static final int TX_ERROR_COUNT = 0;
    static final int RX_ERROR_COUNT = 2;

    private SioCrcErrStatisticInfo() {}
  }
}

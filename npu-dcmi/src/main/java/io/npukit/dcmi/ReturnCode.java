package io.npukit.dcmi;

/** What a DCMI function returned. Everything but 0 is a failure, whether it is listed or not. */
public record ReturnCode(int value) {
  static final ReturnCode BAD_ARGUMENT = new ReturnCode(-8001);
  static final ReturnCode NOT_PERMITTED = new ReturnCode(-8002);
  static final ReturnCode INTERNAL_ERROR = new ReturnCode(-8005);
  static final ReturnCode NO_SUCH_DEVICE = new ReturnCode(-8008);
  static final ReturnCode NOT_READY = new ReturnCode(-8012);
  static final ReturnCode NOT_IN_CONTAINER = new ReturnCode(-8013);
  static final ReturnCode RESET_CANCELLED = new ReturnCode(-8016);
  static final ReturnCode NOT_CONFIGURED = new ReturnCode(-8023);
  static final ReturnCode UNSUPPORTED = new ReturnCode(-8255);

  /** Returns the code's meaning in a few words. */
  private String meaning() {
    return switch (value) {
      case 0 -> "success";
      case -8001 -> "bad argument, or unknown card or chip";
      case -8002 -> "not permitted";
      case -8003 -> "memory operation failed";
      case -8004 -> "checked copy failed";
      case -8005 -> "internal error";
      case -8006 -> "timeout";
      case -8007 -> "invalid device ID";
      case -8008 -> "no such device";
      case -8009 -> "ioctl failed";
      case -8010 -> "send failed";
      case -8011 -> "receive failed";
      case -8012 -> "not ready: booting, resetting or lost";
      case -8013 -> "unavailable in a container, or device busy";
      case -8014 -> "file operation failed";
      case -8015 -> "reset failed";
      case -8016 -> "reset cancelled";
      case -8017 -> "upgrade under way";
      case -8020 -> "resource in use";
      case -8022 -> "partitions inconsistent";
      case -8023 -> "no such configuration";
      case -8255 -> "unsupported";
      default -> "undocumented code";
    };
  }

  /** Returns whether the process lacks a privilege or is confined; that is no fault of the chip. */
  public boolean isNotPermitted() {
    return value == NOT_PERMITTED.value || value == NOT_IN_CONTAINER.value;
  }

  /** Returns whether the chip is gone. One that is booting or being reset looks the same. */
  public boolean isChipLost() {
    return value == NOT_READY.value || value == NO_SUCH_DEVICE.value;
  }

  /** Returns the number and its meaning, such as {@code -8002 (not permitted)}. */
  @Override
  public String toString() {
    return value + " (" + meaning() + ")";
  }
}

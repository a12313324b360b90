package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;

/**
 * A recorded decision to change a node's driver, or to reboot it.
 *
 * @param driver what the node will have afterwards
 * @param chips how many must answer afterwards
 * @param bootId the boot that a reboot is to end, once one is needed
 * @param rebootRequest what {@link Names#APPROVE_REBOOT} must say to allow that reboot
 */
public record Operation(
    String id,
    Purpose purpose,
    Driver driver,
    int chips,
    Reach reach,
    String bootId,
    String rebootRequest) {
  /** Why the node is worked on. */
  public enum Purpose {
    @SerializedName("Upgrade")
    UPGRADE,
    /** An admin has asked for the same version again. */
    @SerializedName("Reinstall")
    REINSTALL,
    @SerializedName("Recovery")
    RECOVERY
  }

  /** How far the operation has affected the node. */
  public enum Reach {
    /** The node serves as before. */
    @SerializedName("None")
    NONE,
    /** The node is cordoned, and can be given back as it is. */
    @SerializedName("Cordoned")
    CORDONED,
    /** An install or a reboot was ordered. Only a validation gives the node back. */
    @SerializedName("Changed")
    CHANGED
  }

  /** Returns this operation with another reach. */
  public Operation reaching(Reach next) {
    return new Operation(id, purpose, driver, chips, next, bootId, rebootRequest);
  }

  /** Returns this operation with a request to end a boot. */
  public Operation requestingReboot(String boot, String request) {
    return new Operation(id, purpose, driver, chips, reach, boot, request);
  }
}

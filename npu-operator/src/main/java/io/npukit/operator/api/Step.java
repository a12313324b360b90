package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;

/** Where a node is in its life. An operation runs from {@link #PREPARING} on, in this order. */
public enum Step {
  /** No agent has reported yet. */
  @SerializedName("Pending")
  PENDING,
  /** The node has no pool. */
  @SerializedName("Unmanaged")
  UNMANAGED,
  /** The driver does not work yet, and is given time. */
  @SerializedName("WaitingForDriver")
  WAITING_FOR_DRIVER,
  /** The driver is absent, wrong or not working, and the operator may do nothing about it. */
  @SerializedName("Blocked")
  BLOCKED,
  /** The wanted driver works. */
  @SerializedName("Ready")
  READY,
  /** Packages are fetched and checked, while the node serves. */
  @SerializedName("Preparing")
  PREPARING,
  /** The node waits for its turn, and serves. */
  @SerializedName("Queued")
  QUEUED,
  /** The node is cordoned, and its NPU pods end. */
  @SerializedName("Draining")
  DRAINING,
  /** The plugin and the exporter leave the node. */
  @SerializedName("Releasing")
  RELEASING,
  @SerializedName("Installing")
  INSTALLING,
  /** A reboot waits for an approval, a window or the budget. */
  @SerializedName("AwaitingReboot")
  AWAITING_REBOOT,
  @SerializedName("Rebooting")
  REBOOTING,
  /** The agent, then a pod of its own, must see the version and every chip. */
  @SerializedName("Validating")
  VALIDATING,
  @SerializedName("Uncordoning")
  UNCORDONING,
  /** The operation has stopped, until an admin retries or changes the version. */
  @SerializedName("Failed")
  FAILED
}
